import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allRules } from '../../src/scan/catalog.ts';
import type { Rule } from '../../src/scan/rule.ts';
import { PREFIXED, PUBLISHABLE } from '../../src/scan/rules/secret/shapes/index.ts';
import { NAMED } from '../../src/scan/rules/secret/shapes/named.ts';
import { VENDOR_PAGES } from '../../src/scan/vendor-pages.ts';
import type { Example, TriedExample } from './examples/example.ts';
import { EXAMPLES } from './examples/index.ts';

const FAMILIES = {
  injection: 'Prompt injection',
  patch: 'Patches',
  workflow: 'Workflows',
  policy: 'The policy for agents’ work',
  review: 'Pull requests',
  install: 'Installations',
  secret: 'Secrets',
};
const SHAPES = [
  ['Credentials with their issuer’s mark', 'They block wherever they stand.', PREFIXED],
  ['Credentials without a mark', 'They block when assigned to a name that says the vendor.', NAMED],
  ['Publishable keys', 'They are made for browsers and apps, so they only warn.', PUBLISHABLE],
] as const;
const PLACES: Record<string, string> = {
  issue: "a stranger's issue",
  reply: "the agent's reply",
  memory: "the agent's memory",
  patch: 'a patch',
  symlink: "a symbolic link's target",
};
const SHAPES_INTRODUCTION = `# Secret shapes

These are the vendors' credentials that Sallyport knows by their shape. [Rules](rules.md#secrets) covers passwords,
private keys, disguises and shapes of your own.
`;

const written = (name: string): string => readFileSync(join(import.meta.dirname, name), 'utf8');
const shapeRule = (name: string): Rule => allRules().find(({ summary }) => summary.endsWith(`: ${name}.`)) as Rule;
const prose = (text: string): string => text.replaceAll('<', '\\<');
const placeOf = (place: string): string => PLACES[place] ?? `\`${place}\``;

export function rulesWithoutShape(): Rule[] {
  const shaped = new Set(SHAPES.flatMap(([, , shapes]) => Object.keys(shapes).map(shapeRule)));
  return allRules().filter((rule) => !shaped.has(rule));
}

function item(label: string, text: string): string {
  if (!/[\n`]/.test(text)) return `- ${label}: \`${text}\``;
  return `- ${label}:\n${['```text', ...text.split('\n'), '```'].map((line) => `  ${line}`).join('\n')}`;
}

function tried({ in: place, found, passes, warns, given = {}, after, secret }: TriedExample): string[] {
  const verdict = warns ? 'Flagged' : 'Blocked';
  const where = placeOf(place);
  const untouched = after ? 'the file as installed' : 'a change that leaves this file alone';
  return [
    ...(after ? [item('After', `sallyport init ${after}`)] : []),
    ...(secret ? [item('With this in a variable named by `--secret-env`', secret)] : []),
    ...Object.entries(given).map(([other, text]) => item(`Given, for example, ${placeOf(other)}`, text)),
    found === null ? `- ${verdict}: ${where} is missing` : item(`${verdict} example, in ${where}`, found),
    passes ? item('Passes', passes) : `- Passes: ${untouched}`,
  ];
}

function shown(example: Example): string[] {
  if (!('onGitHub' in example)) return tried(example);
  const { found, passes } = example.onGitHub;
  return [`- Blocked by \`check --online\` (described): ${found}`, `- Passes: ${passes}`];
}

function entry({ id, summary, remedy }: Rule): string {
  const example = EXAMPLES[id];
  const lines = example ? `\n${shown(example).join('\n')}\n` : '';
  return `### \`${id}\`\n\n${prose(summary)} ${prose(remedy)}\n${lines}`;
}

export function rulesPage(): string {
  const rules = rulesWithoutShape();
  const families = Object.entries(FAMILIES).flatMap(([family, title]) => [
    `## ${title}\n`,
    ...(family === 'secret' ? [written('rules-secrets.md')] : []),
    ...rules.filter(({ id }) => id.startsWith(`${family}/`)).map(entry),
  ]);
  return [written('rules-introduction.md'), ...families].join('\n');
}

export function secretShapesPage(): string {
  const sections = SHAPES.map(([title, when, forms]) => {
    const names = Object.keys(forms);
    const rows = names.map(
      (name) => `| \`${shapeRule(name).id}\` | ${VENDOR_PAGES[name] ? `[${name}](<${VENDOR_PAGES[name]}>)` : name} |\n`,
    );
    const { remedy } = shapeRule(names[0] ?? '');
    return `## ${title}\n\n${when} ${remedy}\n\n| Rule | Finds |\n| --- | --- |\n${rows.join('')}`;
  });
  return [SHAPES_INTRODUCTION, ...sections].join('\n');
}
