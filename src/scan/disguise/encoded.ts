import { Radix } from './radix.ts';
import { byteClass, nextRun, type Revealer, type Span, type View } from './view.ts';

const SHORTEST_RUN = 16;
const SHORTEST_HEX_RUN = 24;
const LONGEST_WRAP = 80;
const LONGEST_RETRIED = 4096;

const LETTERS_AND_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const base64 = new Radix('base64', 6, [`${LETTERS_AND_DIGITS}+/`, `${LETTERS_AND_DIGITS}-_`]);
const hex = new Radix('hex', 4, ['0123456789abcdef', '0123456789ABCDEF']);

const DIGIT = byteClass(/[\w+/-]/);
const CAPITAL = byteClass(/[A-Z]/);
const SMALL = byteClass(/[a-z]/);
const HEX_DIGIT = byteClass(/[0-9a-f]/i);
/** What may stand around a line break inside wrapped data: indentation, quoting, comment marks, continuations. */
const WRAPPING = byteClass(/[\s>#*"',\\]/);

/** The digits that go on after a line break at `from`. */
function continuation(bytes: Buffer, from: number): Span | undefined {
  let start = from;
  let breaks = 0;
  for (; start < from + LONGEST_WRAP && start < bytes.length && WRAPPING[bytes[start] as number]; start++) {
    if (bytes[start] === 0x0a) breaks++;
  }
  let end = start;
  while (breaks === 1 && end < bytes.length && DIGIT[bytes[end] as number]) end++;
  return end > start ? { start, end } : undefined;
}

/** Encoded text has several capitals among small letters; most long names, paths and digests have not. */
function isMixedCase(bytes: Buffer, { start, end }: Span): boolean {
  let capitals = 0;
  let small = 0;
  for (let at = start; at < end && (capitals < 4 || small < 2); at++) {
    capitals += CAPITAL[bytes[at] as number] as number;
    small += SMALL[bytes[at] as number] as number;
  }
  return capitals >= 4 && small >= 2;
}

function revealRun(bytes: Buffer, run: Span, views: View[]): void {
  if (isMixedCase(bytes, run)) base64.reveal(bytes, run, views);
  const digits = nextRun(bytes, HEX_DIGIT, SHORTEST_RUN, run.start, run.end);
  if (!digits) return;
  const before = views.length;
  hex.reveal(bytes, { start: digits.start, end: run.end }, views);
  // The letters of a word after the digits would spoil the end of a token.
  if (views.length > before && digits.end < run.end) hex.reveal(bytes, digits, views);
}

/** Runs of base64 or hex, wrapped or not. */
export const encodedRuns: Revealer = {
  anchors: [],
  reveal(bytes): View[] {
    const views: View[] = [];
    for (let from = 0; ; ) {
      const first = nextRun(bytes, DIGIT, SHORTEST_RUN, from, bytes.length);
      if (!first) return views;
      let previous = first;
      let last = first;
      for (let next = continuation(bytes, last.end); next; next = continuation(bytes, last.end)) {
        previous = last;
        last = next;
        if (last.end - last.start < SHORTEST_RUN) break;
      }
      revealRun(bytes, { start: first.start, end: last.end }, views);
      // The last line may be prose after the data, which would spoil the end of a token.
      if (last !== first && last.end - first.start < LONGEST_RETRIED) {
        revealRun(bytes, { start: first.start, end: previous.end }, views);
      }
      from = last.end;
    }
  },
};

const BYTE_LIST = /(?:(?:0x)?[0-9a-f]{2}(?![0-9a-f])[\s,:]{0,24}){12,}/gi;
const LIST_BYTE = byteClass(/[0-9a-fx\s,:]/i);
/** The codes of letters whose second digit is a letter too: any token has some, and decimal numbers have none. */
const TELLING_CODES = ['4', '6']
  .flatMap((high) => [...'abcdef'].map((low) => high + low))
  .concat('2d', '2e', '3d', '5a', '5f', '7a');

/** Hex with its bytes set apart, as dumps and array literals write it. */
export const hexLists: Revealer = {
  anchors: TELLING_CODES.flatMap((code) => [` ${code} `, `:${code}:`, `0x${code}`]),
  reveal(bytes, hits): View[] {
    const views: View[] = [];
    let end = 0;
    for (const { offset } of hits) {
      if (offset < end) continue;
      let start = offset;
      while (start > end && LIST_BYTE[bytes[start - 1] as number]) start--;
      for (end = offset; LIST_BYTE[bytes[end] ?? 0]; ) end++;
      if (end - start < SHORTEST_HEX_RUN) continue;
      for (const { 0: list, index } of bytes.toString('latin1', start, end).matchAll(BYTE_LIST)) {
        const digits = Buffer.from(list.replace(/0x/gi, ''));
        hex.reveal(digits, { start: 0, end: digits.length }, views, {
          start: start + index,
          end: start + index + list.length,
        });
      }
    }
    return views;
  },
};
