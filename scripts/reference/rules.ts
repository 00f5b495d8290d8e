import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allRules } from '../../src/scan/catalog.ts';
import type { Rule } from '../../src/scan/rule.ts';
import { PREFIXED, PUBLISHABLE } from '../../src/scan/rules/secret/shapes/index.ts';
import { NAMED } from '../../src/scan/rules/secret/shapes/named.ts';
import { VENDOR_PAGES } from '../../src/scan/vendor-pages.ts';
import type { TriedExample } from './examples/example.ts';
import { EXAMPLES } from './examples/index.ts';
import { code } from './source.ts';

const isOnline = (id: string): boolean => 'onGitHub' in EXAMPLES[id];

const LANGUAGES = `Orders are recognised in English, Arabic, Bengali, Chinese, Dutch, French, German, Hindi, Indonesian, Italian, Japanese,
Korean, Persian, Polish, Portuguese, Russian, Spanish, Thai, Turkish, Ukrainian, Urdu and Vietnamese.`;

const WORKFLOWS = 'Each example shows the trigger of a workflow, and its one job.';
const WORKFLOW_FILE = '.github/workflows/ci.yml';

/** A rule stands in the first section that fits it. */
const SECTIONS: [title: string, about: string, fits: (id: string) => boolean][] = [
  ['Prompt injection', LANGUAGES, (id) => id.startsWith('injection/')],
  ['Patches', '', (id) => id.startsWith('patch/')],
  ['Secrets', 'Placeholders, digests and references to variables pass.', (id) => id.startsWith('secret/')],
  ['The policy', '', (id) => id.startsWith('policy/')],
  ['Workflows', WORKFLOWS, (id) => id.startsWith('workflow/')],
  ['Installed files', 'These examples are edits to what `sallyport init` wrote.', (id) => !isOnline(id)],
  ['Settings on GitHub', 'Only `sallyport check --online` applies these rules.', isOnline],
];
const SHAPES = [
  ['Credentials with their issuer’s mark', 'These block wherever they stand.', PREFIXED],
  ['Credentials without a mark', 'These block when they are assigned to a name that says the vendor.', NAMED],
  ['Publishable keys', 'These are made for browsers and apps, so they only warn.', PUBLISHABLE],
] as const;
const PLACES: Record<string, string> = {
  issue: 'an issue',
  reply: 'a reply',
  memory: 'memory',
  patch: 'a patch',
  symlink: "a link's target",
};
const SHAPES_INTRODUCTION = `# Secret shapes

Sallyport knows these vendors' credentials by their shape. [Rules](rules.md#secrets) covers passwords and private keys, and
you can [add shapes of your own](scan.md#your-own-secrets).
`;

const shapeRule = (name: string): Rule => allRules().find(({ summary }) => summary.endsWith(`: ${name}.`)) as Rule;
const placeOf = (place: string): string => PLACES[place] ?? code(place);
const linesOnlyIn = (text: string, other: string): string =>
  text
    .split('\n')
    .filter((line) => !other.split('\n').includes(line))
    .join('\n');

/** Without the lines that every workflow of one job has. */
const withoutFrame = (text: string): string =>
  text.includes('\njobs:\n  job:\n') ? text.replace(/^(?:jobs:\n {2}job:\n| {4})/gm, '') : text;

export function rulesWithoutShape(): Rule[] {
  const shaped = new Set(SHAPES.flatMap(([, , shapes]) => Object.keys(shapes).map(shapeRule)));
  return allRules().filter((rule) => !shaped.has(rule));
}

/** Inline if it is one line with no backtick, and as a block otherwise. */
function quoted(text: string, language = 'text'): string {
  if (!/[\n`]/.test(text)) return ` ${code(text.trim())}`;
  return [`\`\`\`${language}`, ...text.split('\n'), '```'].map((line) => `\n  ${line}`).join('');
}

function diff(found: string[], passes: string[]): string[] {
  const [first, ...rest] = found;
  if (first === undefined) return passes.map((line) => `+${line}`);
  const at = passes.indexOf(first);
  if (at < 0) return [`-${first}`, ...diff(rest, passes)];
  return [...diff([], passes.slice(0, at)), ` ${first}`, ...diff(rest, passes.slice(at + 1))];
}

function contextOf({ in: place, found, given = {}, secret }: TriedExample): string[] {
  const others = Object.entries(given).map(([other, text]) =>
    other === place
      ? `Before:${quoted(linesOnlyIn(text, found ?? '') || text)}`
      : `Given ${placeOf(other)}:${quoted(withoutFrame(text))}`,
  );
  return secret ? [`Given the secret${quoted(secret)}`, ...others] : others;
}

function sidesOf({ in: place, found, passes, warns }: TriedExample): string[] {
  const verdict = warns ? 'Warns' : 'Blocks';
  const passing = passes ? `Passes:${quoted(passes)}` : 'Passes if the file is left alone.';
  if (found === null) return [`${verdict} if ${placeOf(place)} is missing.`, passing];
  const label = `${verdict} in ${placeOf(place)}:`;
  if (!passes || !(found + passes).includes('\n')) return [label + quoted(found), passing];
  // A diff of two patches would be unreadable.
  if (place === 'patch')
    return [label + quoted(linesOnlyIn(found, passes)), `Passes:${quoted(linesOnlyIn(passes, found))}`];
  const both = `${verdict} (\`-\`) and passes (\`+\`)${place === WORKFLOW_FILE ? '' : ` in ${placeOf(place)}`}:`;
  const [before, after] = [found, passes].map((text) => withoutFrame(text).split('\n'));
  return [both + quoted(diff(before, after).join('\n'), 'diff')];
}

function entry({ id, summary, remedy }: Rule): string {
  const example = EXAMPLES[id];
  const items =
    'onGitHub' in example
      ? [`Blocks: ${example.onGitHub.found}`, `Passes: ${example.onGitHub.passes}`]
      : [...contextOf(example), ...sidesOf(example)];
  // Such a summary only repeats the id.
  const meaning = summary.startsWith('A credential is exposed: ') ? '' : `: ${summary.replaceAll('<', '\\<')}`;
  // Directly before its example, this rule's summary reads as the address of an order, and the page would be blocked.
  const buffer = id === 'injection/planted-order' ? ` ${remedy}` : '';
  return `**${code(id)}**${meaning}${buffer}\n\n${items.map((item) => `- ${item}\n`).join('')}`;
}

export function rulesPage(): string {
  const sectionOf = ({ id }: Rule) => SECTIONS.find(([, , fits]) => fits(id));
  const sections = SECTIONS.flatMap((section) => {
    const [title, about] = section;
    const rules = rulesWithoutShape().filter((rule) => sectionOf(rule) === section);
    return [`## ${title}\n${about && `\n${about}\n`}`, ...rules.map(entry)];
  });
  return [readFileSync(join(import.meta.dirname, 'rules-introduction.md'), 'utf8'), ...sections].join('\n');
}

export function secretShapesPage(): string {
  const sections = SHAPES.map(([title, when, forms]) => {
    const ids = Object.keys(forms).map((name) => {
      const id = code(shapeRule(name).id);
      return VENDOR_PAGES[name] ? `[${id}](<${VENDOR_PAGES[name]}>)` : id;
    });
    const sorted = ids.sort((one, other) => (one.replace('[', '') < other.replace('[', '') ? -1 : 1));
    return `## ${title}\n\n${when}\n\n${sorted.join(',\n')}\n`;
  });
  return [SHAPES_INTRODUCTION, ...sections].join('\n');
}
