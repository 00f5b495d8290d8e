import { toByteString } from '../../text/byte-string.ts';
import { memoised } from '../../text/memo.ts';
import { rewrite } from './rewrite.ts';
import { isInLongWord, type Revealer, type View } from './view.ts';
import { Windows } from './windows.ts';

/** Of HTML's two thousand names, only these spell part of a token or break one up. */
const TOKEN_ENTITIES = {
  ...{ lowbar: '_', underbar: '_', period: '.', colon: ':', sol: '/', commat: '@', hyphen: '-', dash: '-' },
  ...{ plus: '+', equals: '=', shy: '', zwj: '', zwnj: '', zerowidthspace: '' },
};
const ENTITIES = new Map(
  Object.entries({ ...TOKEN_ENTITIES, amp: '&', quot: '"', apos: "'", lt: '<', gt: '>', nbsp: ' ' }),
);
const [SLASH, COLON] = [0x2f, 0x3a];
const SHORTEST_KEY_WITH_SLASH = 32;
const HEX = '[0-9a-fA-F]';

const ESCAPE = new RegExp(
  [
    `%${HEX}{2}`,
    String.raw`\\u[dD][89abAB]${HEX}{2}\\u[dD][c-fC-F]${HEX}{2}`,
    String.raw`[\\%]u${HEX}{4}`,
    String.raw`\\(?:u\{${HEX}{1,8}\}|U${HEX}{8}|x${HEX}{2}|[0-3][0-7]{2}|[nrt/_.-])`,
    `&(?:#[xX]${HEX}{1,8}|#[0-9]{1,8}|[a-zA-Z]{2,16});`,
  ].join('|'),
  'g',
);

const WHITESPACE: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

function fromCodePoints(points: number[], piece: string): string {
  if (points.some((point) => point > 0x10ffff)) return piece;
  const text = String.fromCodePoint(...points);
  return text < '\x80' ? text : toByteString(text);
}

function decodeEntity(piece: string): string {
  const name = piece.slice(1, -1).toLowerCase();
  if (name.startsWith('#')) return fromCodePoints([Number(`0${name.slice(1)}`)], piece);
  return ENTITIES.get(name) ?? piece;
}

const decode = memoised((piece): string => {
  if (piece.startsWith('&')) return decodeEntity(piece);
  const kind = piece.charAt(1);
  if (piece.length === 2) return WHITESPACE[kind] ?? kind;
  if (kind === 'u' || kind === 'U') {
    const points = (piece.match(/[0-9a-f]+/gi) ?? []).map((digits) => Number.parseInt(digits, 16));
    return fromCodePoints(points, piece);
  }
  const octal = piece.startsWith('\\') && kind !== 'x';
  return String.fromCharCode(octal ? Number.parseInt(piece.slice(1), 8) : Number.parseInt(piece.slice(-2), 16));
});

const withEach = (prefix: string, endings: string): string[] => [...endings].map((ending) => prefix + ending);

/** Percent, backslash and entity escapes. */
export const escapes: Revealer = {
  anchors: [
    ...['%2', '%3', '%4', '%5', '%6', '%7'].flatMap((prefix) => withEach(prefix, '0123456789abcdef')),
    ...['%u0', '%e2%', '%d0%', '%f3%', ':\\/\\/'],
    ...withEach('\\u', '02df{'),
    ...withEach('\\x', '234567'),
    ...withEach('\\1', '0123456'),
    ...withEach('&#', 'x0123456789'),
    ...Object.keys(TOKEN_ENTITIES).map((name) => `&${name};`),
    // Markdown writers escape the underscore after a token's prefix.
    ...[...'abcdefghijklmnopqrstuvwxyz'].map((letter) => `${letter}\\_`),
    // PHP and Java write a slash in JSON so, also in the middle of a key.
    ...[...'abcdefghijklmnopqrstuvwxyz0123456789'].map((before) => `${before}\\/`),
  ],
  reveal(bytes, hits): View[] {
    const windows = new Windows(bytes);
    for (const { offset } of hits) {
      // Regular expressions are full of escaped slashes, between short words.
      const isSlash = bytes[offset + 2] === SLASH && bytes[offset] !== COLON;
      if (!isSlash || isInLongWord(bytes, offset, SHORTEST_KEY_WITH_SLASH)) windows.add(offset, offset + 3);
    }
    return windows.spans.flatMap((window) => {
      // Nothing needs an escaped letter, and only a URL needs escaped spaces: both keep words from a reader.
      let concealing = false;
      const view = rewrite('escapes', bytes, window, ESCAPE, (piece) => {
        const decoded = decode(piece);
        concealing ||= piece === '%20' || /^[a-z]$/i.test(decoded);
        return decoded;
      });
      return view ? { ...view, ordinary: !concealing } : [];
    });
  },
};
