import type { Evidence } from '../../engine/task.ts';
import { describeCapabilities } from '../../scan/capabilities.ts';
import { fileOrFolderMatcher } from '../../text/globs.ts';
import { type Excerpt, excerptsFor } from '../context/excerpts.ts';
import { guidanceFor } from '../context/guidance.ts';
import { DIFF } from '../diff.ts';
import type { Scope } from '../rereview/scope.ts';
import type { ReviewFinding } from '../result.ts';
import { widened } from '../rows.ts';
import { COMMITS } from '../rules.ts';
import { namesOf } from '../subject.ts';
import type { Dossier } from './dossier.ts';

/** @limit Specs that a review shows to the model | The model can read the others. */
const MOST_SPECS = 3;
/** @limit Changed files that a review lists for the model by name | The rest are counted. Every diff is still shown. */
const MOST_LISTED_FILES = 300;
const MOST_CAPABILITIES = 20;
/** A re-review gets this share of the context's budget. */
const NARROW_SHARE = 1 / 8;
/** What the engine adds to each piece of evidence, generously. */
const FRAME_BYTES = 250;

const PROTECTED = 'A protected file: it decides what is built, run or trusted. Give it the security lens.';
const RELATED = 'For context: code that the change uses, that calls it or that tests it.';

export interface Request {
  evidence: Evidence[];
  /** The maintainers' instructions for the paths in it. */
  instructions: string[];
  /** For each file of which it shows unchanged lines, the changed line that led there. */
  causes: Map<string, Excerpt['cause']>;
}

const sizeOf = (evidence: readonly Evidence[]): number =>
  evidence.reduce((sum, { text }) => sum + Buffer.byteLength(text) + FRAME_BYTES, 0);

/** A member of an archive is named after it, with a `!`. */
const isAmong = (paths: ReadonlySet<string>, path: string): boolean =>
  paths.has(path) || [...paths].some((own) => path.startsWith(`${own}!`));

/** Such as "4-9, 17". */
function asRanges(lines: readonly number[]): string {
  const starts = lines.flatMap((line, at) => (lines[at - 1] === line - 1 ? [] : at));
  const ranges = starts.map((start, at) => [...new Set([lines[start], lines[(starts[at + 1] ?? lines.length) - 1]])]);
  return ranges.map((range) => range.join('-')).join(', ');
}

function listOfFiles({ outline, files, diff }: Dossier, { paths, since }: Scope): Evidence {
  const judged = new Set(files);
  const touched = new Set(outline.touched.map(({ path }) => path));
  const lines = outline.touched.map((file) => {
    const rows = diff.rowsIn(file.path);
    const count = (marker: string): number => rows.filter((row) => row.marker === marker).length;
    const news = since?.news.get(file.path);
    const notes = [
      !judged.has(file) && 'excluded by the settings',
      judged.has(file) && !paths.has(file.path) && 'judged before',
      news && `new since the last review: ${news === 'all' ? 'all of it' : `lines ${asRanges(news)}`}`,
    ];
    return [`${file.status} ${JSON.stringify(file.path)} +${count('+')} -${count('-')}`, ...notes]
      .filter(Boolean)
      .join(', ');
  });
  const undone = [...(since?.news.keys() ?? [])].filter((path) => !touched.has(path));
  const all = [...undone.map((path) => `no longer changed: ${JSON.stringify(path)}`), ...lines];
  const more = all.length > MOST_LISTED_FILES ? [`and ${all.length - MOST_LISTED_FILES} more`] : [];
  return { name: 'all changed files', text: [...all.slice(0, MOST_LISTED_FILES), ...more].join('\n'), shared: true };
}

/** Of the whole change, also in a re-review: what one push adds may matter because of what another did. */
function listOfCapabilities({ byRules, files }: Dossier): Evidence[] {
  const judged = new Set(files.map(({ path }) => path));
  const lines = describeCapabilities(
    (byRules.capabilities ?? []).filter(({ path }) => isAmong(judged, path)),
    MOST_CAPABILITIES,
  );
  const about = 'Leads: our analysis found these in the change and not in the code before it.';
  return lines.length > 0
    ? [{ name: 'what the change can newly do', text: lines.join('\n'), about, shared: true }]
    : [];
}

function listOfFindings(findings: readonly ReviewFinding[]): Evidence[] {
  const lines = findings.map(({ rule, severity, path, file, quote, message, isResolved }) =>
    JSON.stringify({ lens: rule.replace('model/', ''), severity, in: path ?? file, quote, message, isResolved }),
  );
  return lines.length > 0 ? [{ name: 'earlier findings', text: lines.join('\n'), shared: true }] : [];
}

/** The evidence for one scope. What changes least from run to run comes first, so that a provider can cache it. */
export async function requestFor(dossier: Dossier, scope: Scope, earlier: readonly ReviewFinding[]): Promise<Request> {
  const { subject, outline, intake, diff, byRules, sources, isExcluded } = dossier;
  const { review: settings, engine } = subject.settings;
  const names = outline.touched.filter(({ path }) => scope.paths.has(path)).flatMap(namesOf);
  const authored = dossier.authored
    .filter(({ path }) => path === undefined || isAmong(scope.paths, path))
    .map((item) => (item.file === COMMITS && scope.since ? { ...item, text: scope.since.messages } : item));
  const fixed: Evidence[] = [
    ...(await guidanceFor(subject, names, sources, isExcluded)),
    ...intake.specs
      .filter(({ path }) => !isExcluded(path))
      .slice(0, MOST_SPECS)
      .map(({ path, text }) => ({ name: path, text, about: 'A spec that the author names.', shared: true })),
    listOfFiles(dossier, scope),
    ...listOfCapabilities(dossier),
    ...listOfFindings(earlier),
  ];

  // Context never costs a change that fits one request a second one.
  const room = engine.part_bytes - sizeOf([...fixed, ...authored]);
  const allowed = settings.max_context_bytes * (scope.since ? NARROW_SHARE : 1);
  const excerpts = await excerptsFor(scope.touches, {
    sources,
    isExcluded,
    budgetBytes: room > 0 ? Math.min(allowed, room) : allowed,
    isNarrow: scope.since !== undefined || room <= 0,
    shownRows: (path) => (scope.paths.has(path) ? diff.rowsIn(path) : []),
  });
  const protectedPaths = new Set(byRules.protectedFiles.map(({ path }) => path));
  const inContext = authored.map((item) => {
    const { name, text, about } = item;
    const lines = item.diff && diff.piecesOf(name).length === 1 ? excerpts.get(name)?.lines : undefined;
    return {
      ...item,
      text: lines ? `${text.split('\n', 1)[0]}\n${widened(diff.rowsIn(name), lines)}` : text,
      about: [protectedPaths.has(name) && PROTECTED, about].filter(Boolean).join(' ') || undefined,
    };
  });
  const related = [...excerpts]
    .filter(([path]) => !scope.paths.has(path))
    .map(([path, { lines }]) => ({
      name: path,
      path,
      file: DIFF,
      diff: true,
      about: RELATED,
      text: widened([], lines),
    }));
  return {
    evidence: [...fixed, ...inContext, ...related],
    instructions: settings.instructions
      .filter(({ path }) => names.some(fileOrFolderMatcher([path])))
      .map(({ path, text }) => `For \`${path}\`: ${text}`),
    causes: new Map([...excerpts].map(([path, { cause }]) => [path, cause])),
  };
}
