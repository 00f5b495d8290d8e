import { expect, test } from 'vitest';
import { allRules } from '../../src/scan/catalog.ts';
import type { Rule } from '../../src/scan/rule.ts';
import { PREFIXED, PUBLISHABLE } from '../../src/scan/rules/secret/shapes/index.ts';
import { NAMED } from '../../src/scan/rules/secret/shapes/named.ts';
import { VENDOR_PAGES } from '../../src/scan/vendor-pages.ts';
import introduction from './rules-introduction.md?raw';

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
  ['Credentials with their issuer’s mark', 'Certain wherever they stand.', PREFIXED],
  ['Credentials without a mark', 'Certain when assigned to a name that says the vendor, in that vendor’s form.', NAMED],
  ['Publishable keys', 'Made for browsers and apps, so only suspect.', PUBLISHABLE],
] as const;

const shapeRule = (name: string) => allRules().find(({ summary }) => summary.endsWith(`: ${name}.`)) as Rule;
const cell = (text: string) => text.replace(/[|<]/g, '\\$&');

function page() {
  const shaped = new Set(SHAPES.flatMap(([, , shapes]) => Object.keys(shapes).map(shapeRule)));
  const families = Object.entries(FAMILIES).map(([family, title]) => {
    const rules = allRules().filter((rule) => rule.id.startsWith(`${family}/`) && !shaped.has(rule));
    const rows = rules.map(({ id, summary, remedy }) => `| \`${id}\` | ${cell(summary)} | ${cell(remedy)} |\n`);
    return `## ${title}\n\n| Rule | Finds | Remedy |\n| --- | --- | --- |\n${rows.join('')}`;
  });
  const shapes = SHAPES.map(([title, when, forms]) => {
    const rows = Object.keys(forms).map(
      (name) => `| \`${shapeRule(name).id}\` | ${VENDOR_PAGES[name] ? `[${name}](<${VENDOR_PAGES[name]}>)` : name} |\n`,
    );
    const { remedy } = shapeRule(Object.keys(forms)[0]);
    return `### ${title}\n\n${when} ${remedy}\n\n| Rule | Finds |\n| --- | --- |\n${rows.join('')}`;
  });
  return [introduction, ...families, ...shapes].join('\n');
}

test('every rule has an id of its own', () => {
  const ids = allRules().map(({ id }) => id);
  expect(ids.filter((id, at) => ids.indexOf(id) !== at || !/^[a-z]+\/[a-z0-9-]+$/.test(id))).toEqual([]);
});

test('docs/rules.md has an entry for every rule', async () => {
  const text = page();
  expect(allRules().filter(({ id }) => !text.includes(`\`${id}\``))).toEqual([]);
  await expect(text).toMatchFileSnapshot('../../docs/rules.md');
});
