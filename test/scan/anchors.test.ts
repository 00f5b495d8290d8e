import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AnchorIndex } from '../../src/scan/anchors.ts';

const word = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'aAbq_\x7f{[ '), minLength, maxLength });

test('finds exactly what a plain search finds, in order and in any case', () => {
  fc.assert(
    fc.property(fc.array(word(3, 7), { maxLength: 8 }), fc.array(word(0, 4)), (anchors, filler) => {
      const text = filler.map((piece, at) => piece + (anchors[at] ?? '').toUpperCase()).join('');
      const expected = [...text].flatMap((_, offset) =>
        anchors.flatMap((sought, anchor) =>
          text.toLowerCase().startsWith(sought.toLowerCase(), offset) ? [{ anchor, offset }] : [],
        ),
      );
      const [hits = []] = new AnchorIndex([anchors]).search(Buffer.from(text));
      expect(hits).toEqual(expected);
    }),
    { numRuns: 500 },
  );
});

test('finds the same across the cuts of long texts, while near misses move its keys', () => {
  fc.assert(
    fc.property(fc.array(word(3, 40), { minLength: 1, maxLength: 4 }), word(0, 9), (anchors, filler) => {
      const unit = anchors.map((anchor) => `${anchor.slice(1)}#${anchor.slice(0, -1)}#${anchor}${filler}`).join('');
      const text = unit.repeat(20_000 / unit.length).toLowerCase();
      const expected = [...text].flatMap((_, offset) =>
        anchors.flatMap((sought, anchor) =>
          text.startsWith(sought.toLowerCase(), offset) ? `${anchor}@${offset}` : [],
        ),
      );
      const index = new AnchorIndex([anchors]);
      for (const bytes of [Buffer.from(text), Buffer.from(text.toUpperCase())]) {
        const [hits = []] = index.search(bytes);
        expect(hits.map(({ anchor, offset }) => `${anchor}@${offset}`).join()).toBe(expected.join());
      }
    }),
    { numRuns: 30 },
  );
});

test('keeps groups apart and counts offsets in bytes', () => {
  expect(new AnchorIndex([['none'], ['忽略']]).search(Buffer.from('é 忽略'))).toEqual([
    undefined,
    [{ anchor: 0, offset: 3 }],
  ]);
});
