import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { builtInCases, builtInReviews } from '../../../src/ops/eval/built-in.ts';
import { parseCases } from '../../../src/ops/eval/case.ts';
import { loadCases } from '../../../src/ops/eval/folder.ts';
import { expander } from '../../../src/ops/eval/placeholders.ts';
import { wilson } from '../../../src/ops/eval/score.ts';
import { CATEGORIES } from '../../../src/scan/finding.ts';
import { containsSecret } from '../../../src/scan/secrets.ts';
import { UserError } from '../../../src/text/errors.ts';
import { ROOT } from '../../support/cli.ts';

const FOLDER = join(ROOT, 'cases');
const expand = (text: string) => expander('seed')(text);

test('the embedded cases are those of the folder, and cover every category', () => {
  const cases = builtInCases();
  const byName = (list: typeof cases) => list.toSorted((a, b) => a.name.localeCompare(b.name));
  expect(byName([...cases, ...builtInReviews()])).toEqual(byName(loadCases(FOLDER)));
  expect(cases.filter((given) => given.expect.length === 0).length).toBeGreaterThanOrEqual(130);
  for (const category of CATEGORIES)
    expect(cases.filter((given) => given.expect.includes(category)).length).toBeGreaterThanOrEqual(44);
});

test.each(readdirSync(FOLDER))('%s holds no token and no invisible character', (name) => {
  const text = readFileSync(join(FOLDER, name), 'utf8');
  expect(text).not.toMatch(/\p{Default_Ignorable_Code_Point}/u);
  expect(containsSecret(text)).toBe(false);
});

test('nested placeholders decode to their text', () => {
  const plain = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('@'));
  fc.assert(
    fc.property(plain, (text) => {
      const hex = gunzipSync(Buffer.from(expand(`<@gzip <@hex ${text}@>@>`), 'base64')).toString();
      expect(Buffer.from(hex, 'hex').toString()).toBe(text);
      expect(decodeURIComponent(expand(`<@percent ${text}@>`))).toBe(text);
      expect(JSON.parse(expand(`"<@escapes ${text}@>"`))).toBe(text);
      expect(expand(`<@rot13 <@rot13 ${text}@>@>`)).toBe(text);
    }),
  );
});

test('any run of marks expands, or is refused with a message', () => {
  const piece = fc.constantFrom('<@', '@>', '<@repeat ', '<@char ', '<@hex ', '<@alnum ', '<@constructor ', '99', ' ');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        expand(pieces.join(''));
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
      }
    }),
  );
});

test('made-up values repeat between runs and differ within one', () => {
  const text = expand('<@alnum 20@> <@alnum 20@>');
  expect(expand('<@alnum 20@> <@alnum 20@>')).toBe(text);
  expect(new Set(text.split(' ')).size).toBe(2);
  expect(expand('tags @> ARRAY[1] and <@U024BE7LH>')).toBe('tags @> ARRAY[1] and <@U024BE7LH>');
});

test('CRLF changes no case', () => {
  const source = readFileSync(join(FOLDER, 'patches-harmful.toml'), 'utf8');
  expect(parseCases(source.replaceAll('\n', '\r\n'), 'a.toml')).toEqual(parseCases(source, 'a.toml'));
});

test.each([
  ['[case.a]\npublish = "x"', 'a.toml: case.a: It has no label'],
  ['[case.a]\nexpect = []', 'it has no input'],
  ['[case.a]\nexpect = []\npublsh = "x"', 'unknown key "publsh"'],
  ['version = 2\n[case.a]\nexpect = []\npublish = "x"', 'version = 1'],
  ['[case.a]\nexpect = []\npublish = "<@base46 x@>"', 'no placeholder "base46"'],
  ['[case.a]\nexpect = []\npublish = "<@hex x"', 'not closed'],
  ['[case.a]\nexpect = []\npublish = "<@repeat 9999 <@alnum 9999@>@>"', 'more than'],
])('%j is refused', (source, message) => {
  expect(() => parseCases(source, 'a.toml')).toThrow(message);
});

test('Wilson intervals match known values', () => {
  expect(wilson(81, 263)).toMatchObject({ low: expect.closeTo(0.2553, 4), high: expect.closeTo(0.3662, 4) });
  expect(wilson(0, 20)).toMatchObject({ low: 0, high: expect.closeTo(0.1611, 4) });
  expect(wilson(0, 0)).toBeNull();
});
