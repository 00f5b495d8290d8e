import type { Revealer, View } from './view.ts';

/** ASCII in UTF-16 or UTF-32, in either byte order. Shorter runs turn up in tables of numbers. */
const WIDE_RUN = /(?:[\t\n\r -~]\0){12,}[\t\n\r -~]?|(?:[\t\n\r -~]\0\0\0){12,}[\t\n\r -~]?/g;

/** Wide characters with no byte-order mark, or in the middle of other bytes, as in a compiled .NET program. */
export const wideCharacters: Revealer = {
  anchors: [],
  reveal(bytes): View[] {
    const firstNul = bytes.indexOf(0);
    if (firstNul === -1) return [];
    const base = Math.max(0, firstNul - 1);
    return Array.from(bytes.toString('latin1', base).matchAll(WIDE_RUN), ({ 0: run, index }): View => {
      const start = base + index;
      const width = run[2] === '\0' ? 4 : 2;
      // In big-endian order the last character has no NUL behind it. In the other order such a byte is not of the run.
      const isBigEndian = bytes[start - 1] === 0;
      const written = isBigEndian || run.endsWith('\0') ? run : run.slice(0, -1);
      return {
        disguise: 'UTF-16',
        bytes: Buffer.from(written.replaceAll('\0', ''), 'latin1'),
        source: (span) => ({
          start: start + width * span.start,
          end: start + Math.min(written.length, width * span.end),
        }),
      };
    });
  },
};
