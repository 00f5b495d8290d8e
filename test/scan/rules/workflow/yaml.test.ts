import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { BrokenYaml, type Node, parseYaml } from '../../../../src/workflow/yaml.ts';
import { x } from '../../../support/workflows.ts';

const plain = ({ text, items, fields }: Node): unknown =>
  items.length > 0
    ? items.map(plain)
    : fields.size > 0
      ? Object.fromEntries([...fields].map(([key, value]) => [key, plain(value)]))
      : text;

test('reads what another library writes', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab \n"\'\\#:-[]{},&*|>é') });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.array(tie('value'), { minLength: 1 }),
      fc.dictionary(fc.constantFrom('a', 'b', 'c d'), tie('value'), { minKeys: 1, noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(value, fc.constantFrom('block' as const, 'flow' as const), (root, collectionStyle) => {
      expect(plain(parseYaml(stringify({ root }, { collectionStyle, blockQuote: false })))).toEqual({ root });
    }),
  );
});

test('knows the line of each value, row and expression', () => {
  const root = parseYaml(`a:\nb: |\n  one\n  ${x('c')}\nd: >\n\n  ${x('e')}\nf: "one\n  ${x('g')}"\n`, 11);
  expect([...root.fields.values()].map(({ line }) => line)).toEqual([11, 12, 15, 18]);
  expect(['b', 'd', 'f'].map((key) => root.get(key).lineOfExpression(0))).toEqual([14, 17, 19]);
  expect(root.get('b').lineOfRow(1)).toBe(14);
});

test('lets brackets close under their key, up to a limit', () => {
  const root = parseYaml('a: [\n  1,\n]\nb:\n  c: {\n    d: [\n      2\n    ]\n  }\ne: |\n  }\n');
  expect(plain(root)).toEqual({ a: ['1'], b: { c: { d: ['2'] } }, e: '}\n' });
  const lists = (count: number) => Array.from({ length: count }, (_, at) => `k${at}: [\n]\n`).join('');
  expect(parseYaml(lists(100)).fields.size).toBe(100);
  expect(() => parseYaml(lists(101))).toThrow('closing brackets');
});

test('reads past a control character, which starts no comment', () => {
  expect(parseYaml('run: echo \x1b#rest').get('run').text).toBe('echo \x1b#rest');
});

test('takes a tab within a line for white space, and keeps one within a value', () => {
  const root = parseYaml('on:\t[a,\tb]\nc:\n  d: \t{\te: "f\tg\\\th" }\ni: |\n  j\tk\nl: m\tn\t# o\n');
  expect(plain(root)).toEqual({ on: ['a', 'b'], c: { d: { e: 'f\tg\th' } }, i: 'j\tk\n', l: 'm\tn' });
});

test.each([
  ['a: 1\nb: "open\nc: 2', 'at line 3'],
  ['a: 1\na: 2', 'is repeated at line 2'],
  ['a: &a [*a]', 'no finished anchor'],
  ['a: 1\n---\nb: 2', 'a second document'],
])('refuses %j', (text, reason) => {
  expect(() => parseYaml(text)).toThrow(BrokenYaml);
  expect(() => parseYaml(text)).toThrow(reason);
});

test('stops at the limit of nesting', () => {
  const nested = (depth: number) => `${'['.repeat(depth)}a${']'.repeat(depth)}`;
  expect(parseYaml(nested(64)).scalars()).toHaveLength(1);
  expect(() => parseYaml(nested(100_000))).toThrow('nested more than 64 deep');
});
