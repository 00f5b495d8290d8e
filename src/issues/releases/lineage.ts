// Follows a merged pull request through commit messages: to its cherry-picks, its reverts and its relandings.
import type { Commit } from './commits.ts';
import type { Change, Fix } from './merges.ts';

/** In the middle of a subject, "rollback" is more often a feature's name. */
const REVERTING = /\brevert(?:s|ed|ing)?\b|(?<=^|[:\]] |ly )(?:back(?:s|ed|ing)? ?out|roll(?:s|ed|ing)? ?back)\b/gi;
const RESTORING = /\b(?:re-?(?:apply|land)(?:s|ed|ing)?|unrevert)\b/gi;
const REVERT_TRAILER = /\bThis (?:partially )?reverts\b|^Reverts \S*#\d+/im;
const PICKED_FROM = /cherry[ -]picked from(?: commit)? ([\da-f]{7,64})/gi;
/** What backport bots put before a title, such as `[1.9.x]` or `[Backport stable]`. */
const BRANCH_PREFIX = /^\[[^\]]*(?:\d|backport|stable)[^\]]*\]:? /i;
const BACKPORT_OF = /(?:backport|cherry[ -]pick)\w*(?: of| from)?(?: PR)?:? #(\d+)/.source;
/** A line that says what it backports and where to, before any title. In a longer sentence the words may be a plan or a refusal. */
const BACKPORT_LINE = new RegExp(
  String.raw`^(?:\S+: )?${BACKPORT_OF}(?: (?:to|on|onto|into|from|by) (?:branch )?\S+)?(?:: | \(|\.?$)`,
  'i',
);
/** As in `Title (backport #2)`. */
const BACKPORT_SUFFIX = new RegExp(String.raw` \(${BACKPORT_OF}\)$`, 'i');
const HASH = /\b[\da-f]{7,64}\b/g;
/** A shorter subject, such as "fix", names a commit only in quotes. */
const SHORTEST_SUBJECT = 15;

/** A merge commit has the pull request's title on its third line. */
function subjectOf(message: string): string {
  const [first = '', , third] = message.split(/\r?\n/);
  return (first.startsWith('Merge ') && third ? third : first).trim();
}

const withoutNumbers = (subject: string): string => subject.replace(/(?: \(#\d+\))+$/, '');

/** How many times a subject undoes: `Revert "X"` once, `Revert "Revert "X""` and `Reapply "X"` twice. */
function undoingsIn(subject: string): number {
  return (subject.match(REVERTING)?.length ?? 0) + 2 * (subject.match(RESTORING)?.length ?? 0);
}

export const mayUndo = ({ message }: Commit): boolean =>
  undoingsIn(subjectOf(message)) > 0 || REVERT_TRAILER.test(message);

const isAmong = (hash: string, hashes: readonly string[]): boolean => hashes.some((known) => known.startsWith(hash));

function declaresBackport(message: string, pull: number): boolean {
  const lines = message.split(/\r?\n/).map((line) => withoutNumbers(line.trim().replace(BRANCH_PREFIX, '')));
  return lines.some((line) => Number((BACKPORT_LINE.exec(line) ?? BACKPORT_SUFFIX.exec(line))?.[1]) === pull);
}

/**
 * The commit is the whole fix on another branch. Any commit can mention the pull request, and a title can be used twice,
 * so a title needs a second sign: the number, a branch's prefix, or the author's date, which git keeps in a cherry-pick.
 */
function isCopy({ message, authoredAt }: Commit, { pull, commit }: Fix, { title, merge }: Change): boolean {
  const subject = subjectOf(message);
  const mergeSubject = subjectOf(merge.message);
  if (undoingsIn(subject) !== undoingsIn(mergeSubject)) return false;
  const isPicked = [...message.matchAll(PICKED_FROM)].some(([, hash = '']) => commit.startsWith(hash));
  const hasTitle = (text: string): boolean => [title, withoutNumbers(mergeSubject)].includes(withoutNumbers(text));
  const isSame = hasTitle(subject) && (authoredAt === merge.authoredAt || subject.includes(`(#${pull})`));
  const isRetitled = BRANCH_PREFIX.test(subject) && hasTitle(subject.replace(BRANCH_PREFIX, ''));
  return isPicked || isSame || isRetitled || declaresBackport(message, pull);
}

function isCopyOfPart({ message, authoredAt }: Commit, part: Change['commits'][number]): boolean {
  const isPicked = [...message.matchAll(PICKED_FROM)].some(([, hash = '']) => part.sha.startsWith(hash));
  return isPicked || (subjectOf(message) === subjectOf(part.message) && authoredAt === part.authoredAt);
}

/** The log holds the fix as one cherry-pick, or as one for each of its commits. */
export function holdsCopy(log: readonly Commit[], fix: Fix, change: Change): boolean {
  if (log.some((commit) => isCopy(commit, fix, change))) return true;
  const parts = change.commits.filter(({ message }) => !message.startsWith('Merge '));
  const isWhole = change.isComplete && parts.length > 0;
  return isWhole && parts.every((part) => log.some((commit) => isCopyOfPart(commit, part)));
}

/** The commit that reverted the fix, or any part of it, unless a later one brought it back. */
export function revertIn(log: readonly Commit[], fix: Fix, change: Change): Commit | undefined {
  const originals = [change.merge, ...change.commits];
  const subjects = [change.title, ...originals.map(({ message }) => withoutNumbers(subjectOf(message)))];
  const hashes = [fix.commit, ...originals.map(({ sha }) => sha)];
  const number = new RegExp(`(?:#|/pull/)${fix.pull}\\b`);
  let revert: Commit | undefined;
  for (const commit of log) {
    const { sha, message } = commit;
    const subject = subjectOf(message);
    if (sha === fix.commit || change.commits.some((part) => part.sha === sha || isCopyOfPart(commit, part))) {
      hashes.push(sha);
      continue;
    }
    if (!mayUndo(commit) || subjects.includes(withoutNumbers(subject))) {
      // A follow-up can name the pull request too, so a copy never cancels a revert.
      if (isCopy(commit, fix, change)) hashes.push(sha);
      continue;
    }
    // An earlier attempt under the same title may have been reverted just before.
    if (commit.committedAt < fix.mergedAt) continue;
    const quoted = subjects.find(
      (known) => subject.includes(`"${known}"`) || (known.length >= SHORTEST_SUBJECT && subject.includes(known)),
    );
    const named = (message.match(HASH) ?? []).filter((hash) => isAmong(hash, hashes));
    const undoesRevert =
      revert !== undefined && (message.match(HASH) ?? []).some((hash) => revert?.sha.startsWith(hash));
    if (quoted === undefined && named.length === 0 && !number.test(message) && !undoesRevert) continue;
    const undoings = Math.max(1, undoingsIn(subject) - undoingsIn(quoted ?? change.title));
    revert = undoesRevert || undoings % 2 === 0 ? undefined : commit;
    if (!revert) hashes.push(sha);
  }
  return revert;
}
