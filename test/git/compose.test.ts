import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Hunk } from '../../src/git/change.ts';
import { composeHunks } from '../../src/git/patch/compose.ts';
import { applyHunks, applyWhereTheyFit } from '../../src/git/patch/hunks.ts';

const LINES = 40;

function hunksOf(before: string, after: string): Hunk[] {
  return structuredPatch('a', 'a', before, after, '', '', { context: 2 }).hunks;
}

/** Each version holds some of the same numbered lines, between a first and a last one that stay. */
const version = fc
  .array(fc.nat(9), { minLength: LINES, maxLength: LINES })
  .map((dice) => `first\n${dice.map((die, at) => (die > 0 ? `line ${at}\n` : '')).join('')}last\n`);

test('composed hunks lead from the first version to the third, and number its lines', () => {
  fc.assert(
    fc.property(version, version, version, (first, second, third) => {
      const hunks = composeHunks(hunksOf(first, second), hunksOf(second, third)) as Hunk[];
      expect(applyHunks(first, hunks)).toBe(third);
      for (const { newStart, lines } of hunks) {
        const kept = lines.filter((line) => line[0] !== '-').map((line) => line.slice(1));
        expect(third.split('\n').slice(newStart - 1, newStart - 1 + kept.length)).toEqual(kept);
      }
    }),
  );
});

test('hunks that disagree on a line do not compose', () => {
  expect(composeHunks(hunksOf('a\n', 'b\n'), hunksOf('c\n', 'd\n'))).toBeUndefined();
});

test('hunks fit where other edits have moved their lines, and not where those changed them', () => {
  const hunks = hunksOf('a\nb\nc\n', 'a\nB\nc\n');
  expect(applyWhereTheyFit('x\ny\na\nb\nc\n', hunks)).toBe('x\ny\na\nB\nc\n');
  expect(applyWhereTheyFit('a\nb\nc\na\nb\nc\n', hunks)).toBeUndefined();
  expect(applyWhereTheyFit('xa\nb\nc\n', hunks)).toBeUndefined();
});
