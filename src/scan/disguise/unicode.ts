import { isAscii, isUtf8 } from 'node:buffer';
import { fromByteString } from '../../text/byte-string.ts';
import { asciiLookalike, INVISIBLE_CHARACTER } from '../../text/fold.ts';
import { memoised } from '../../text/memo.ts';
import { rewrite } from './rewrite.ts';
import { byteClass, nextRun, type Revealer, type Span, type View } from './view.ts';
import { Windows } from './windows.ts';

const BLOCK = 512;
const SENTENCE = 200;
const SHORTEST_TEXT = 40;
const TEXT_BYTE = byteClass(/[\s -~]/)
  .fill(1, 0x80, 0xc0)
  .fill(1, 0xc2, 0xf4);
const WORD_BYTE = byteClass(/[\w-]/);
const MULTIBYTE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;

/** When a character is worth a second reading. Ordinary Cyrillic or Persian never mixes with ASCII inside a word. */
const [NEVER, IF_LOOKALIKE, BESIDE_ASCII, ALWAYS] = [1, 2, 3, 4];
const triggers = new Uint8Array(0x20000);

/** Accented Latin and East Asian scripts, which are too common to load the table of look-alikes for. */
const isEveryday = (point: number): boolean => point < 0x180 || (point >= 0x3000 && point < 0xa4d0);

function classify(point: number): number {
  const character = String.fromCodePoint(point);
  if (INVISIBLE_CHARACTER.test(character)) {
    return /\p{Join_Control}|\p{Variation_Selector}|[\u200e\u200f]/u.test(character) ? BESIDE_ASCII : ALWAYS;
  }
  if (isEveryday(point)) return NEVER;
  if (/^[a-z0-9]$/i.test(character.normalize('NFKC'))) return ALWAYS;
  return IF_LOOKALIKE;
}

/** The table of look-alikes takes milliseconds to load, so it is asked only about characters that stand beside ASCII. */
function countsBesideAscii(point: number): boolean {
  if (triggers[point] === IF_LOOKALIKE) {
    const character = String.fromCodePoint(point);
    const couldPass = /[\p{L}\p{Nd}\u2010\u2011\uff0d\uff3f]/u.test(character);
    triggers[point] = couldPass && /^[\w-]$/.test(asciiLookalike(character) ?? '') ? BESIDE_ASCII : NEVER;
  }
  return triggers[point] === BESIDE_ASCII;
}

function triggerOf(point: number): number {
  if (point >= triggers.length) return point >>> 12 === 0xe0 ? ALWAYS : NEVER;
  triggers[point] ||= classify(point);
  return triggers[point];
}

function markBlock(bytes: Buffer, start: number, end: number, windows: Windows): void {
  for (let at = start; at < end; at++) {
    const lead = bytes[at] as number;
    if (lead < 0xc2) continue;
    const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    let point = lead & (0x7f >> length);
    let read = 1;
    for (; read < length && ((bytes[at + read] ?? 0) & 0xc0) === 0x80; read++) {
      point = (point << 6) | ((bytes[at + read] as number) & 0x3f);
    }
    const trigger = read === length ? triggerOf(point) : NEVER;
    if (trigger === NEVER) continue;
    const besideAscii = (at > 0 && WORD_BYTE[bytes[at - 1] as number]) || WORD_BYTE[bytes[at + length] ?? 0];
    if (trigger === ALWAYS || (besideAscii && countsBesideAscii(point))) windows.add(at, at + length, SENTENCE);
  }
}

const fold = memoised((piece) => {
  const character = fromByteString(piece);
  if (INVISIBLE_CHARACTER.test(character)) return '';
  return (isEveryday(character.codePointAt(0) ?? 0) ? undefined : asciiLookalike(character)) ?? piece;
});

/** Invisible characters are also removed on their own, since folding letters garbles Russian or Greek words. */
function foldedViews(bytes: Buffer, window: Span): View[] {
  const stripped = rewrite('invisible characters', bytes, window, MULTIBYTE, (piece) => (fold(piece) ? piece : ''));
  const plain = rewrite('look-alike letters', bytes, window, MULTIBYTE, fold);
  const same = stripped && plain?.bytes.equals(stripped.bytes);
  return [stripped, same ? undefined : plain].filter((view) => view !== undefined);
}

/** Characters that show as nothing, yet each stand for one byte. */
const SMUGGLERS = [
  { disguise: 'Unicode tag characters', pattern: /[\u{e0001}-\u{e007e}]/gu, byteOf: (point: number) => point & 0x7f },
  {
    disguise: 'variation selectors',
    pattern: /[\ufe00-\ufe0e]|[\u{e0100}-\u{e01ef}]/gu,
    byteOf: (point: number) => (point < 0xe0100 ? point - 0xfe00 : point - 0xe0100 + 16),
  },
] as const;

function* smuggledViews(bytes: Buffer, window: Span): Iterable<View> {
  const part = bytes.subarray(window.start, window.end);
  const first = part.indexOf('\xf3\xa0', 0, 'latin1');
  if (first < 0) return;
  const source = { start: window.start + first, end: window.start + part.lastIndexOf('\xf3\xa0', -1, 'latin1') + 4 };
  for (const { disguise, pattern, byteOf } of SMUGGLERS) {
    const hidden = part.toString().match(pattern) ?? [];
    if (hidden.length === 0) continue;
    const decoded = Buffer.from(hidden.map((character) => byteOf(character.codePointAt(0) ?? 0)));
    yield { disguise, bytes: decoded, source: () => source };
  }
}

/** Random bytes are hardly ever UTF-8 for long. A stray byte or two may stand at either end, or anywhere in a long text. */
function mayBeText(bytes: Buffer, { start, end }: Span): boolean {
  return end - start > BLOCK / 4 || !bytes.toString('utf8', start, end).slice(4, -4).includes('\ufffd');
}

function markText(bytes: Buffer, text: Span, windows: Windows): void {
  for (let start = text.start; start < text.end; start += BLOCK) {
    const end = Math.min(text.end, start + BLOCK);
    if (end - start < BLOCK || !isAscii(bytes.subarray(start, end))) markBlock(bytes, start, end, windows);
  }
}

/** Invisible characters, look-alike letters and text spelt in characters that do not show. */
export const unicode: Revealer = {
  anchors: [],
  reveal(bytes): View[] {
    if (isAscii(bytes)) return [];
    const windows = new Windows(bytes);
    if (isUtf8(bytes)) markText(bytes, { start: 0, end: bytes.length }, windows);
    else {
      // Binary data is full of stray characters, so only its stretches of text are read.
      const next = (from: number): Span | undefined => nextRun(bytes, TEXT_BYTE, SHORTEST_TEXT, from, bytes.length);
      for (let text = next(0); text; text = next(text.end)) {
        if (mayBeText(bytes, text)) markText(bytes, text, windows);
      }
    }
    return windows.spans.flatMap((window) => [...smuggledViews(bytes, window), ...foldedViews(bytes, window)]);
  },
};
