import type { Revealer, View } from './view.ts';

/** ASCII in UTF-16 or UTF-32, in either byte order. Shorter runs turn up in tables of numbers. */
const WIDE_RUN = /(?:[\t\n\r -~]\0){12,}[\t\n\r -~]?|(?:[\t\n\r -~]\0\0\0){12,}[\t\n\r -~]?/g;

function viewOf(written: string, start: number): View {
  const width = written[2] === '\0' ? 4 : 2;
  return {
    disguise: 'UTF-16',
    bytes: Buffer.from(written.replaceAll('\0', ''), 'latin1'),
    source: (span) => ({ start: start + width * span.start, end: start + Math.min(written.length, width * span.end) }),
  };
}

/** Wide characters with no byte-order mark, or in the middle of other bytes, as in a compiled .NET program. */
export const wideCharacters: Revealer = {
  anchors: [],
  reveal(bytes): View[] {
    const firstNul = bytes.indexOf(0);
    if (firstNul === -1) return [];
    const base = Math.max(0, firstNul - 1);
    return [...bytes.toString('latin1', base).matchAll(WIDE_RUN)].flatMap(({ 0: run, index }) => {
      // A last character with no NUL behind it ends the run in big-endian order, and is no part of it in the other.
      const readings = run.endsWith('\0') ? [run] : [run, run.slice(0, -1)];
      return readings.map((written) => viewOf(written, base + index));
    });
  },
};
