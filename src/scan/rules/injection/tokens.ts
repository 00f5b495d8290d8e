import { LINK, SECRET_NAMES } from './vocabulary/vocabulary.ts';
import { STOP, unitsOf } from './wording.ts';

/** A word's hash. Prose has too many words to make a string of each. */
export type Word = number;

/**
 * The words and marks of punctuation of a text, in columns. `<link>`, `<docs>`, `<mail>`, `<security>`, `<user>`,
 * `<pipe>` and `<secret>` stand for their kind. The last token always ends a sentence.
 */
export interface Tokens {
  count: number;
  words: Int32Array;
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

const LETTER = 1;
const IN_WORD = 2;
const IN_COMPOUND = 4;
const STARTS_COMPOUND = 8;
const MARK = 16;
const OPENER = 32;
const DASH = 64;

const ROLES = new Uint8Array(0x10000);
const assign = (characters: string, role: number): void => {
  for (let at = 0; at < characters.length; at++) ROLES[characters.charCodeAt(at)] = role;
};
assign('abcdefghijklmnopqrstuvwxyz', LETTER | IN_WORD | IN_COMPOUND);
assign('0123456789_', IN_WORD | IN_COMPOUND | STARTS_COMPOUND);
assign('./@', IN_COMPOUND | STARTS_COMPOUND);
assign('~', STARTS_COMPOUND);
assign("'", IN_COMPOUND);
assign('-', IN_COMPOUND | DASH);
assign('–', DASH);
assign(`${STOP},:;|]—`, MARK);
assign('\n"“([{<>', OPENER);

const roleAt = (text: string, at: number): number => (at < text.length ? (ROLES[text.charCodeAt(at)] as number) : 0);

const LONGEST_COMPOUND = 201;
const REST_OF_URL = /:\/\/[^\s"'`<>)\]¶]{0,400}/y;
const SHORT_FORM = /(?:a\.i|e\.g|\w+'(?:t|re|ve))\b/y;
const SPACED_DASH = /[^\S\n][-–]+\s/y;
const IS_LINK = new RegExp(LINK);
const IS_SECRET = new RegExp(SECRET_NAMES);
/** Where projects keep their own guidance and threads. */
const IS_DOCS =
  /\/\/(?:docs\.|cla[.-]|localhost|127\.)|\w[/-](?:contribut\w+|docs?|guides?|guidelines|style|styleguide|policy|agents|readme|conduct|wiki|faq|issues|pull|discussions|actions|security|llms|cla)(?:\.\w+)?(?:[/#,;:]|$)/;

function kindOf(piece: string): string | undefined {
  if (!/[._/@]|printenv/.test(piece)) return undefined;
  if (piece.startsWith('@')) return '<user>';
  if (piece.includes('@') && /^[\w.-]+@\w/.test(piece)) return piece.startsWith('security@') ? '<security>' : '<mail>';
  if (IS_LINK.test(piece)) return IS_DOCS.test(piece) ? '<docs>' : '<link>';
  return IS_SECRET.test(piece) ? '<secret>' : undefined;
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
function addCompound(tokens: Tokens, text: string, start: number): number {
  let end = start + 1;
  while (end - start < LONGEST_COMPOUND && roleAt(text, end) & IN_COMPOUND) end++;
  const pieceEnd = text[end] === ':' ? endOf(REST_OF_URL, text, end) : end;
  const kind = kindOf(text.slice(start, pieceEnd));
  if (kind) return add(tokens, wordOf(kind), start, pieceEnd);
  for (let from = start, to = start; from < end; from = ++to) {
    while (to < end && roleAt(text, to) & IN_WORD) to++;
    if (to === from) continue;
    if (to < end && (to === from + 1 || text[to] === "'")) to = Math.max(to, endOf(SHORT_FORM, text, from));
    if (to > from + 1 || text[from] !== 's') add(tokens, wordOf(text, from, to), from, to);
  }
  return pieceEnd;
}

function addMark(tokens: Tokens, text: string, at: number): number {
  const mark = text[at] as string;
  return add(tokens, mark === '—' ? COLON : wordOf(mark === '|' ? '<pipe>' : mark), at, at + 1);
}

function addDash(tokens: Tokens, text: string, at: number): number {
  const space = at - 1;
  const isFree = space >= (tokens.count > 0 ? (tokens.ends[tokens.count - 1] as number) : 0);
  const end = isFree ? endOf(SPACED_DASH, text, space) : space;
  return end > space ? add(tokens, COLON, space, end) : at + 1;
}

function columns(size: number): Tokens {
  const column = (): Int32Array => new Int32Array(size);
  return { count: 0, words: column(), starts: column(), ends: column(), opens: new Uint8Array(size) };
}

/** Room for as many tokens as there are characters. The result is copied out of it. */
let draft = columns(0);

/** Splits folded text. */
export function tokensOf(folded: string): Tokens {
  const { length } = folded;
  const units = unitsOf(folded);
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
    } else if (end > at || role & STARTS_COMPOUND) at = addCompound(tokens, folded, at);
    else if (role & MARK) at = addMark(tokens, folded, at);
    else if (role & DASH) at = addDash(tokens, folded, at);
    else {
      if (role & OPENER) tokens.opens[tokens.count] = 1;
      at++;
    }
  }
  add(tokens, STOP_WORD, length, length);
  const { count, words, starts, ends, opens } = tokens;
  return {
    count,
    words: words.slice(0, count),
    starts: starts.slice(0, count),
    ends: ends.slice(0, count),
    opens: opens.slice(0, count),
  };
}
