/** Stands for the end of a sentence in folded text. No gap in a pattern crosses it. */
export const STOP = '¶';

const STAND_INS: ReadonlyMap<string, string> = new Map([
  ['ı', 'i'],
  ['đ', 'd'],
  ['Đ', 'd'],
  ['’', "'"],
  ['！', STOP],
  ['？', STOP],
  ['。', STOP],
  ['।', STOP],
  ['؟', STOP],
]);

const FOLDABLE = /[A-Z\u00a0-\u2fff\u3000-\u3002\uff00-\uff5e]/;

function baseLetter(char: string): string {
  if (!FOLDABLE.test(char)) return char;
  const bare = char
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u0653-\u0655]/g, '')
    .toLowerCase();
  return STAND_INS.get(char) ?? (bare.length === 1 ? bare : char);
}

/** Filled in as characters are met. */
const BASE_LETTERS = new Uint16Array(0x10000);

function learnBase(unit: number): number {
  BASE_LETTERS[unit] = baseLetter(String.fromCharCode(unit)).charCodeAt(0);
  return BASE_LETTERS[unit];
}

let scratch = Buffer.alloc(0);
let scratchUnits = new Uint16Array(0);

/** The text's UTF-16 code units and a zero, until the next call. A loop reads them faster than a string. */
export function unitsOf(text: string): Uint16Array {
  if (scratchUnits.length <= text.length) {
    scratchUnits = new Uint16Array(2 * text.length + 1);
    scratch = Buffer.from(scratchUnits.buffer);
  }
  scratch.write(text, 'utf16le');
  scratchUnits[text.length] = 0;
  return scratchUnits;
}

/** Drops the case and accents of letters, one character for one, so that offsets stay valid. */
function foldLetters(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase();
  const { length } = text;
  const units = unitsOf(text);
  const bases = BASE_LETTERS;
  for (let at = 0; at < length; at++) {
    const unit = units[at] as number;
    units[at] = bases[unit] || learnBase(unit);
  }
  return scratch.toString('utf16le', 0, 2 * length);
}

const blank = (text: string): string => ' '.repeat(text.length);

/** The form that patterns run on: as long as the text, without emphasis or comment leaders, sentence ends marked. */
export function fold(text: string): string {
  return foldLetters(text)
    .replace(/^[ \t]{0,40}(?:\/\/+|\/\*|#+|>+|;+|--(?=\s))|\*+|\b_{1,3}|_{1,3}\b/gm, blank)
    .replace(/[.!?](?=\s|$)(?<!\b(?:e\.g|i\.e|a\.i|etc)\.)|\n(?=[ \t\r]{0,80}\n)/g, STOP);
}

/** The place after the last stop before this one. */
export function sentenceStart(folded: string, at: number): number {
  return at > 0 ? folded.lastIndexOf(STOP, at - 1) + 1 : 0;
}

/** The place after the first stop at or after this one. */
export function sentenceEnd(folded: string, at: number): number {
  return folded.indexOf(STOP, at) + 1 || folded.length;
}

/** Up to so many characters of the same sentence. */
export function gap(length: number): string {
  return `[^${STOP}]{0,${length}}?`;
}

export function anyOf(...sources: string[]): string {
  return `(?:${sources.join('|')})`;
}

const LONG_TEXT = '.'.repeat(1024);

/** Compiles a pattern for folded text. A space stands for any white space, so wrapped lines match. */
export function compile(source: string, flags = ''): RegExp {
  const pattern = new RegExp(source.replace(/[^\0-\x7f]+/g, foldLetters).replaceAll(' ', String.raw`\s+`), flags);
  // A long first subject makes V8 skip its bytecode tier, which takes five times as long to build for these patterns.
  LONG_TEXT.search(pattern);
  return pattern;
}
