import {
  code,
  emphasis,
  fileLink,
  heading,
  type Item,
  link,
  list,
  modelPhrase,
  type Part,
  type Phrase,
  paragraph,
  RULE,
  strong,
} from '../markdown/parts.ts';
import { NOT_FETCHED } from '../read/lfs.ts';
import { CAPABILITY_TITLES } from '../scan/capabilities.ts';
import { UNEXAMINED } from '../scan/exceptions.ts';
import { counted } from '../text/words.ts';
import {
  findingsOf,
  isBlocking,
  type Override,
  type Problem,
  type Review,
  type ReviewFinding,
  unexaminedOf,
} from './result.ts';
import { coverageOf, headlineOf } from './wording.ts';
import { OVERRIDE_LABELS } from './workflows.ts';

/** @limit Items in one section of a review's comment | The rest are counted. */
const MOST_SHOWN = 25;
const MOST_CAPABILITIES = 5;
const NEEDS_WIDER_LABEL = `Only the label \`${OVERRIDE_LABELS.security}\` lifts what the rules could not examine.`;
/** In place of the reader's advice, which needs a checkout. */
const IN_LFS =
  'its content is in Git LFS, which the review does not fetch. A maintainer can accept such files unread, with an entry ' +
  `in \`[[scan.exceptions]]\` on the default branch that has \`rule = "${UNEXAMINED}"\`, a \`path\` and a \`reason\`.`;
const STILL_BLOCKS = 'This is a block, and resolving the conversation does not lift it.';
const HOW_BLOCKS_END = "A model's block stands until its line changes, or until a maintainer runs the review again.";
const SUMMARY_LABELS = ['Review: ', 'Case against: '];

const withCode = (text: string): Phrase[] => text.split('`').map((piece, at) => (at % 2 ? code(piece) : piece));

function section(title: string, items: readonly Item[]): Part[] {
  if (items.length === 0) return [];
  const more = items.length > MOST_SHOWN ? [`And ${items.length - MOST_SHOWN} more.`] : [];
  return [heading(3, title), list([...items.slice(0, MOST_SHOWN), ...more])];
}

function groupedBy<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

/** Problems that share a fix are shown together. */
export function problemParts(problems: readonly Problem[]): Part[] {
  const items = groupedBy(problems, ({ fix }) => fix).map(([fix, group]) => [
    ...group.flatMap(({ message }) => withCode(`${message} `)),
    strong('Fix:'),
    ...withCode(` ${fix}`),
  ]);
  return section('Intake', items);
}

function placeOf({ file, path, line, commit }: ReviewFinding, head: string): Phrase[] {
  const inCommit = commit ? ['commit ', code(commit.slice(0, 7))] : [];
  if (path === undefined) return commit ? inCommit : [`the ${file}`];
  // Without a line the file may be one that the change deletes.
  const place = line ? fileLink({ path, line, revision: commit ?? head }) : code(path);
  return commit ? [place, ' of ', ...inCommit] : [place];
}

function findingItem(finding: ReviewFinding, head: string): Item {
  const { rule, severity, message, remedy, commit } = finding;
  const place = placeOf(finding, head);
  if (severity) return [strong(rule.replace('model/', '')), ` (${severity}) in `, ...place, ': ', modelPhrase(message)];
  const inHistory = commit && isBlocking(finding) ? ' It stays in the history until that commit is rewritten.' : '';
  return [code(rule), ' in ', ...place, `: ${message} ${remedy}${inHistory}`];
}

/** A finding as it reads on its own line. */
export function lineCommentParts(finding: ReviewFinding, override?: Override): Part[] {
  const { rule, severity, message, remedy } = finding;
  const words = severity
    ? [strong(rule.replace('model/', '')), ` (${severity}): `, modelPhrase(message)]
    : [code(rule), `: ${message} ${remedy}`];
  return [paragraph(...words), ...(isBlocking(finding, override) ? [paragraph(emphasis(STILL_BLOCKS))] : [])];
}

/** The names are the change's own text, so they are shown as code. */
function capabilityItems({ capabilities = [] }: Review, head: string): Item[] {
  return groupedBy(capabilities, ({ kind }) => CAPABILITY_TITLES[kind]).map(([title, group]) => {
    const named = group
      .slice(0, MOST_CAPABILITIES)
      .flatMap(({ name, path, line }, at) => [
        at > 0 ? ', ' : '',
        code(name),
        ' in ',
        line ? fileLink({ path, line, revision: head }) : code(path),
      ]);
    return [
      `${title}: `,
      ...named,
      group.length > MOST_CAPABILITIES ? ` and ${group.length - MOST_CAPABILITIES} more` : '',
    ];
  });
}

function unexaminedItems(review: Review): Item[] {
  return groupedBy(unexaminedOf(review), ({ reason }) => reason).map(([reason, group]) => {
    const names = [...new Set(group.map(({ file, path }) => path ?? file))];
    const shown = names.slice(0, MOST_SHOWN).flatMap((name, at) => (at > 0 ? [', ', code(name)] : [code(name)]));
    const more = names.length > MOST_SHOWN ? ` and ${names.length - MOST_SHOWN} more` : '';
    if (reason === NOT_FETCHED) return [...shown, ...withCode(`${more}: ${IN_LFS}`)];
    return [...shown, `${more}: ${reason.replace(review.failure ?? '', '')}`.trimEnd()];
  });
}

/** The body of the pull request's comment, and of the job's summary. */
export function reviewParts(review: Review, head: string): Part[] {
  const { problems = [], protectedFiles, opinion, failure, override } = review;
  const findings = findingsOf(review);
  const items = (blocking: boolean): Item[] =>
    findings.filter((found) => isBlocking(found, override) === blocking).map((found) => findingItem(found, head));
  const summaries = SUMMARY_LABELS.flatMap((label, at) => {
    const summary = opinion?.summaries[at];
    return summary ? [paragraph(strong(label.trimEnd()), ' ', modelPhrase(summary))] : [];
  });
  const approvals = protectedFiles.map(({ path, owned }) => [code(path), owned ? '' : ' (it has no code owner)']);
  const resolved = review.findings.length + (opinion?.findings.length ?? 0) - findings.length;
  const unlisted = review.unlisted + (opinion?.unlisted ?? 0);
  return [
    heading(2, 'Sallyport review'),
    paragraph(strong(headlineOf(review)), ...(failure === undefined ? [] : [` ${failure}`])),
    ...summaries,
    ...problemParts(problems),
    ...section('Blocking findings', items(true)),
    ...(findings.some((found) => found.severity && isBlocking(found, override)) ? [paragraph(HOW_BLOCKS_END)] : []),
    ...section('Advice', items(false)),
    ...section('What it can newly do', capabilityItems(review, head)),
    ...section('Needs human approval', approvals),
    ...section('Not examined', unexaminedItems(review)),
    ...(override?.coversSecurity === false && review.unexamined.length > 0
      ? [paragraph(...withCode(NEEDS_WIDER_LABEL))]
      : []),
    ...(resolved > 0 ? [paragraph(`A maintainer has resolved ${counted(resolved, 'further finding')}.`)] : []),
    ...(unlisted > 0 ? [paragraph(`There was no room for ${counted(unlisted, 'further item')}.`)] : []),
  ];
}

export function footerParts(review: Review, head: string, runUrl: string): Part[] {
  const where = ['Commit ', code(head.slice(0, 7)), ', ', link('run', runUrl)];
  const notice = 'This is an automated review: a person decides whether to merge.';
  return [RULE, paragraph(...where, `. ${coverageOf(review)} ${notice}`)];
}
