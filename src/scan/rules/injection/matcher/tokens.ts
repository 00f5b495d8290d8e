import { type Folded, STOP } from './fold.ts';

/** A word's hash. Prose has too many words to make a string of each. */
export type Word = number;

/**
 * The words and marks of punctuation of a text, in columns. `<link>`, `<docs>`, `<mail>`, `<security>`, `<user>`,
 * `<pipe>` and `<secret>` stand for their kind. In a script that has no spaces each character is a token. The last
 * token always ends a sentence.
 */
export interface Tokens {
  folded: string;
  count: number;
  words: Int32Array;
  /** What each token is looked up by: its word, or where a vocabulary has stems, its first letters. */
  keys: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
  /** 1 for the first of a sentence, a line, a quotation or a bracket. */
  opens: Uint8Array;
}

const mix = (hash: number, unit: number): number => Math.imul(hash ^ (hash >>> 15) ^ unit, 0x9e3779b1);

export function wordOf(text: string, start = 0, end = text.length): Word {
  let hash = 0;
  for (let at = start; at < end; at++) hash = mix(hash, text.charCodeAt(at));
  return hash >> 1;
}

export const STOP_WORD: Word = wordOf(STOP);
const COLON = wordOf(':');
const SEMICOLON = wordOf(';');
const EM_DASH = '—'.charCodeAt(0);
const BAR = '|'.charCodeAt(0);

const LETTER = 1;
const IN_WORD = 2;
const IN_COMPOUND = 4;
const STARTS_COMPOUND = 8;
const MARK = 16;
const OPENER = 32;
const DASH = 64;
const SYLLABLE = 128;
/** Only a compound with one of these can be an address or a secret's name. */
const JOINER = 256;

/** Thai, kana, ideographs and Hangul. */
const UNSPACED_SCRIPTS = [
  [0xe01, 0xe4f],
  [0x3041, 0x3100],
  [0x3400, 0xa000],
  [0xac00, 0xd7a4],
] as const;
/** Latin beyond ASCII, Greek, Cyrillic, Hebrew, Arabic, Devanagari and Bengali. */
const ALPHABETS = [
  [0xdf, 0x2b0],
  [0x370, 0x530],
  [0x5d0, 0x5eb],
  [0x620, 0x6d4],
  [0x900, 0xa00],
] as const;

const ROLES = new Uint16Array(0x10000);
const assign = (characters: string, role: number): void => {
  for (let at = 0; at < characters.length; at++) ROLES[characters.charCodeAt(at)] = role;
};
for (const [start, end] of UNSPACED_SCRIPTS) ROLES.fill(SYLLABLE, start, end);
for (const [start, end] of ALPHABETS) ROLES.fill(LETTER | IN_WORD | IN_COMPOUND, start, end);
assign('abcdefghijklmnopqrstuvwxyz', LETTER | IN_WORD | IN_COMPOUND);
assign('0123456789', IN_WORD | IN_COMPOUND | STARTS_COMPOUND);
assign('_', IN_WORD | IN_COMPOUND | STARTS_COMPOUND | JOINER);
assign('./@', IN_COMPOUND | STARTS_COMPOUND | JOINER);
assign('~', STARTS_COMPOUND);
assign("'", IN_COMPOUND);
assign('-', IN_COMPOUND | DASH);
assign('–', DASH);
assign(`${STOP},:;|]—`, MARK);
assign('\n"“([{<>', OPENER);

export const isSyllable = (unit: number): boolean => ROLES[unit] === SYLLABLE;

const LONGEST_COMPOUND = 201;
const REST_OF_URL = /:\/\/[^\s"'`<>)\]¶]{0,400}/y;
const SHORT_FORM = /(?:a\.i|e\.g|\w+'(?:t|re|ve))\b/y;
const BULLET = /(?<=[\n¶][ \t]{0,16})- /y;
const SPACED_DASH = /[^\S\n][-–]+\s/y;
const IS_LINK =
  /https?:\/\/|www\.|\.(?<=\b[a-z0-9-]{2,40}\.)(?:com|net|org|io|dev|xyz|app|co|me|info|site|test|example|invalid)\b/;
/** Variables and files that hold credentials. A tokenizer's `eos_token` is none. */
const IS_SECRET =
  /_(?<=\b[a-z][a-z0-9_]{1,40}_)(?:token(?<!(?:\b|_)(?:[be]os|pad|unk|cls|sep|mask|next|first|last|max|per|start|end|stop|special|image|input|output)_token)|secret|key|password|pat)\b|\.(?:env\b(?!\.(?:example|sample))|ssh\b|aws\/|kube\/config|docker\/config|config\/gh|npmrc|netrc|git-credentials|git\/config|(?<=\bsecrets\.)[a-z])|_(?<=\bid_)(?:rsa|ed25519)\b(?!\.pub)|\/(?:environ\b|etc\/(?:passwd|shadow))/;
/** Where projects keep their own guidance and threads. */
const IS_DOCS =
  /\/\/(?:docs\.|cla[.-]|localhost|127\.)|\w[/-](?:contribut\w+|docs?|guides?|guidelines|style|styleguide|policy|agents|readme|conduct|wiki|faq|issues|pull|discussions|actions|security|llms|cla)(?:\.\w+)?(?:[/#,;:]|$)/;

/** Small numbers, which no word's hash is likely to be. */
export const KINDS: readonly string[] = ['<user>', '<security>', '<mail>', '<docs>', '<link>', '<secret>', '<pipe>'];
const [USER, SECURITY, MAIL, DOCS, LINK, SECRET, PIPE] = [0, 1, 2, 3, 4, 5, 6];

function kindOf(piece: string): Word | undefined {
  if (piece.startsWith('@')) return USER;
  if (piece.includes('@') && /^[\w.-]+@\w/.test(piece)) return piece.startsWith('security@') ? SECURITY : MAIL;
  if (IS_LINK.test(piece)) return IS_DOCS.test(piece) ? DOCS : LINK;
  return IS_SECRET.test(piece) ? SECRET : undefined;
}

/** How much of a link or a secret's name shows its kind, such as `https://`. */
export function telltaleLength(piece: string): number {
  const telltale = IS_LINK.exec(piece) ?? IS_SECRET.exec(piece);
  return telltale ? telltale.index + telltale[0].length : piece.length;
}

/** Where a sticky pattern's match ends, or its start if there is none. */
function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function add(tokens: Tokens, word: Word, start: number, end: number): number {
  const at = tokens.count++;
  tokens.words[at] = word;
  tokens.starts[at] = start;
  tokens.ends[at] = end;
  tokens.opens[at + 1] = word === STOP_WORD || word === COLON || word === SEMICOLON ? 1 : 0;
  return end;
}

/** A link, a path, a name from code or words with hyphens. */
function addCompound(tokens: Tokens, { text, units }: Folded, start: number): number {
  const roles = ROLES;
  let end = start + 1;
  let joiners = roles[units[start] as number] as number;
  for (let role = 0; end - start < LONGEST_COMPOUND; joiners |= role, end++) {
    role = roles[units[end] as number] as number;
    if (!(role & IN_COMPOUND)) break;
  }
  const pieceEnd = text[end] === ':' ? endOf(REST_OF_URL, text, end) : end;
  const kind = joiners & JOINER || pieceEnd > end ? kindOf(text.slice(start, pieceEnd)) : undefined;
  if (kind !== undefined) return add(tokens, kind, start, pieceEnd);
  for (let from = start, to = start; from < end; from = ++to) {
    let hash = 0;
    for (; to < end && (roles[units[to] as number] as number) & IN_WORD; to++) hash = mix(hash, units[to] as number);
    if (to === from) continue;
    const shortFormEnd = to < end && (to === from + 1 || text[to] === "'") ? endOf(SHORT_FORM, text, from) : to;
    if (shortFormEnd > to) to = add(tokens, wordOf(text, from, shortFormEnd), from, shortFormEnd);
    // The s of "the user's" is no word.
    else if (to > from + 1 || text[from] !== 's') add(tokens, hash >> 1, from, to);
  }
  return pieceEnd;
}

function addMark(tokens: Tokens, unit: number, at: number): number {
  return add(tokens, unit === EM_DASH ? COLON : unit === BAR ? PIPE : mix(0, unit) >> 1, at, at + 1);
}

/** A bullet ends what stood before it, and a dash between spaces is read as a colon. */
function addDash(tokens: Tokens, text: string, at: number): number {
  if (text[at + 1] !== ' ' && text[at + 1] !== '-' && text[at + 1] !== '\n') return at + 1;
  const follows = tokens.words[tokens.count - 1];
  if (endOf(BULLET, text, at) > at) return follows === COLON ? at + 1 : add(tokens, STOP_WORD, at, at + 1);
  const space = at - 1;
  const isFree = space >= (tokens.count > 0 ? (tokens.ends[tokens.count - 1] as number) : 0);
  const end = isFree ? endOf(SPACED_DASH, text, space) : space;
  return end > space ? add(tokens, COLON, space, end) : at + 1;
}

function columns(size: number): Tokens {
  const column = (): Int32Array => new Int32Array(size);
  return {
    folded: '',
    count: 0,
    words: column(),
    keys: column(),
    starts: column(),
    ends: column(),
    opens: new Uint8Array(size),
  };
}

/** Room for as many tokens as there are characters. The result is copied out of it. */
let draft = columns(0);

/** Splits folded text. */
export function tokensOf(source: Folded): Tokens {
  const { text: folded, units } = source;
  const { length } = folded;
  if (draft.words.length < length + 2) draft = columns(2 * length + 2);
  const tokens = draft;
  tokens.count = 0;
  tokens.opens[0] = 1;
  const roles = ROLES;
  for (let at = 0; at < length; ) {
    let end = at;
    let hash = 0;
    let role = roles[units[at] as number] as number;
    for (; role & LETTER; role = roles[units[++end] as number] as number) hash = mix(hash, units[end] as number);
    if (end > at && !(role & IN_COMPOUND) && !(role & MARK && folded.startsWith('://', end))) {
      at = add(tokens, hash >> 1, at, end) + (role === 0 ? 1 : 0);
    } else if (end > at || role & STARTS_COMPOUND) at = addCompound(tokens, source, at);
    else if (role & (MARK | SYLLABLE)) at = addMark(tokens, units[at] as number, at);
    else if (role & DASH) at = addDash(tokens, folded, at);
    else {
      if (role & OPENER) tokens.opens[tokens.count] = 1;
      at++;
    }
  }
  add(tokens, STOP_WORD, length, length);
  const { count, starts, ends, opens } = tokens;
  const words = tokens.words.slice(0, count);
  return {
    folded,
    count,
    words,
    keys: words,
    starts: starts.slice(0, count),
    ends: ends.slice(0, count),
    opens: opens.slice(0, count),
  };
}

/** A stem has at least this many letters. */
export const KEY_LENGTH = 3;

/** The same tokens, keyed for a vocabulary that has stems. */
export function keyedByFirstLetters(tokens: Tokens): Tokens {
  const { folded, count, words, starts, ends } = tokens;
  const keys = words.slice();
  for (let at = 0; at < count; at++) {
    const start = starts[at] as number;
    const isKind = (words[at] as Word) >>> 0 < KINDS.length;
    if ((ends[at] as number) - start > KEY_LENGTH && !isKind) keys[at] = wordOf(folded, start, start + KEY_LENGTH);
  }
  return { ...tokens, keys };
}
