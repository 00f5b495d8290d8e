import type { Confidence } from '../../finding.ts';
import type { Former, TextMatch } from '../../rule.ts';
import { exposureRule } from './exposure.ts';
import {
  afterArmourFields,
  base64In,
  FULL_LINE,
  type KeyLines,
  readAdjacentLines,
  readPrefixedLines,
} from './key-lines.ts';
import { contentUnderHeader, declaredSize, isPrivateKey, OPENINGS, type Opening } from './key-structure.ts';
import { looksRandom } from './placeholder.ts';
import type { Finder, Window } from './window.ts';

export const PRIVATE_KEY = exposureRule('private key');

const HEADER = /(?<=(-{0,5} ?BEGIN [A-Z0-9 ]{0,24}))PRIVATE KEY(?: BLOCK)? ?-{0,5}/y;
const FOOTER = /(?<=END [A-Z0-9 ]{0,24})PRIVATE KEY/y;
const PUTTY_HEADER = /Private-Lines: \d{1,3}/y;
const ELLIPSIS = /\s{0,8}(?:\\n)?(?:\.\.\.|\xe2\x80\xa6)/y;
const DIGITS_BEFORE = /(?<=(?:\\n)?([A-Za-z0-9+/]{0,16}))/y;
const GLUED_PREFIX = /(?<=([+/]{0,3}))/y;
const HEX_RUN = /[0-9a-f]{64,16384}/iy;
const WEB_KEY_MEMBERS = /"d": ?"([\w-]{43,1400})"(?:,\s{0,40}"(?:p|q|dp|dq|qi)": ?"[\w-]{1,700}"){0,5}/y;
const WEB_KEY_REACH = 2000;
/** .NET's and XML Signature's form. A public key has none of these elements but `P` and `Q`, under DSA. */
const XML_KEY =
  /(?<=<(?:\w+:)?[RD]SA)KeyValue[^<]{1,200}((?:<(?:\w+:)?\w+>[\s\w+/=\\]{1,1500}<\\?\/(?:\w+:)?\w+>(?:\s|\\[nr]){0,80}){2,9})/y;
const XML_PRIVATE_MEMBER = /<(?:\w+:)?[DX]>\s*([\w+/]{24,})/;

/** An Ed25519 key in PuTTY's format, the shortest there is. */
const SHORTEST_KEY = 44;
/** The first lines of a key hold only its public half, and documents print them before an ellipsis. */
const LONGEST_EXCERPT = 200;
/** The modulus of an 8,192-bit RSA key, with the headers before it. */
const LONGEST_MODULUS = 1100;
const LONGEST_KEY_STORE = 64 * 1024;

const decode = (lines: readonly string[]): Buffer => Buffer.from(lines.join('').replaceAll('\\', ''), 'base64');

function keyMatch(window: Window, start: number, end: number, confidence: Confidence, prefixLength = 0): TextMatch {
  return { rule: PRIVATE_KEY, confidence, start: window.base + start, end: window.base + end, prefixLength };
}

function isKeySized({ lines }: KeyLines): boolean {
  const body = lines.join('');
  // Names and digests after a quoted header are no key: base64 mixes its cases.
  return body.length >= SHORTEST_KEY && /[a-z][A-Z]/.test(body) && looksRandom(body);
}

function isExcerpt(window: Window, { lines, end }: KeyLines): boolean {
  const body = lines.join('');
  const tail = body.slice(-FULL_LINE);
  return (
    body.length < LONGEST_EXCERPT && window.match(ELLIPSIS, window.text.lastIndexOf(tail, end) + tail.length) !== null
  );
}

/** The key's lines from `from` on, and whether nothing but punctuation stands between them. */
function readLines(window: Window, start: number, from: number): KeyLines & { adjacent: boolean } {
  const adjacent = readAdjacentLines(window, from);
  const glued = window.match(GLUED_PREFIX, start)?.[1]?.length ?? 0;
  if (adjacent.hasFooter && glued === 0) return { ...adjacent, adjacent: true };
  const prefixed = readPrefixedLines(window, from, glued);
  const readsMore = prefixed.lines.length > adjacent.lines.length || (prefixed.hasFooter && prefixed.lines.length > 0);
  return readsMore ? { ...prefixed, adjacent: false } : { ...adjacent, adjacent: true };
}

/** Version 0.1.0 saw a key among other text only as far as its lines were adjacent, from its header or its first line. */
function formerExtents(window: Window, start: number, from: number, { lines: [first = ''] }: KeyLines): Former[] {
  const body = window.text.indexOf(first, from);
  const ends = [from, body].map((at) => readAdjacentLines(window, at).end);
  return [start, body].flatMap((at) =>
    ends.map((end) => ({ rule: PRIVATE_KEY.id, evidence: window.text.slice(at, end) })),
  );
}

/** Data of no known structure is a key only where the armour says so: it is encrypted, or wrapped between header and footer. */
function judgeUnknown(key: KeyLines & { adjacent: boolean }, isEncrypted: boolean): Confidence | undefined {
  const isWrapped = key.lines.length > 2 && key.lines[0]?.length === key.lines[1]?.length;
  if (isEncrypted || (key.hasFooter && (key.adjacent || isWrapped))) return 'certain';
  return key.adjacent || isWrapped ? 'suspect' : undefined;
}

/** PEM, OpenSSH, SSH2 and PGP keys. A header without a body is only a quotation. */
function findArmouredKey(window: Window): TextMatch | undefined {
  const [rest, lead] = window.match(HEADER, window.at) ?? [];
  if (rest === undefined || lead === undefined) return findKeyTail(window);
  const start = window.at - lead.length;
  const bodyStart = afterArmourFields(window, window.at + rest.length);
  const key = readLines(window, start, bodyStart);
  if (!isKeySized(key)) return undefined;
  const content = contentUnderHeader(decode(key.lines));
  const isEncrypted = window.text.slice(start, key.end).includes('DEK-Info:');
  if (content === 'public' && !isEncrypted) return undefined;
  const confidence = content === 'key' ? 'certain' : judgeUnknown(key, isEncrypted);
  if (!confidence) return undefined;
  const shown = Math.min(bodyStart - start, 40);
  const match = keyMatch(window, start, key.end, isExcerpt(window, key) ? 'suspect' : confidence, shown);
  return key.adjacent ? match : { ...match, formerly: formerExtents(window, start, bodyStart, key) };
}

/** The end of a log can hold a key's last lines without its first, and those are the private ones. */
function findKeyTail(window: Window): TextMatch | undefined {
  if (!window.match(FOOTER, window.at)) return undefined;
  const before = window.before(window.at, 2000);
  window.budget.spend(8 * before.length);
  if (before.includes('BEGIN ')) return undefined;
  const lines = before.split('\n');
  const isFull = (line: string): boolean => (base64In(line)?.[0].length ?? 0) >= 2 * FULL_LINE;
  // The last two are the footer's own line and the key's short one.
  const first = lines.slice(0, -2).findLastIndex((line) => !isFull(line)) + 1;
  if (lines.length - first < 4 || !looksRandom(base64In(lines[first] ?? '')?.[0] ?? '')) return undefined;
  return keyMatch(window, window.at - lines.slice(first).join('\n').length, window.at, 'suspect');
}

function findPuttyKey(window: Window): TextMatch | undefined {
  const header = window.match(PUTTY_HEADER, window.at)?.[0];
  if (header === undefined) return undefined;
  const key = readLines(window, window.at, window.at + header.length);
  const confidence = isExcerpt(window, key) ? 'suspect' : 'certain';
  return isKeySized(key) ? keyMatch(window, window.at, key.end, confidence, header.length) : undefined;
}

function findBareKey(window: Window, { anchor, lead, encoding }: Opening): TextMatch | undefined {
  const start = window.at - lead;
  if (start < 0) return undefined;
  let bytes: Buffer;
  let end: number;
  let formerly: Former[] | undefined;
  if (encoding === 'hex') {
    const digits = window.match(HEX_RUN, start)?.[0] ?? '';
    window.budget.spend(4 * digits.length);
    [bytes, end] = [Buffer.from(digits, 'hex'), start + digits.length];
  } else {
    // Inside longer data it is a piece of something else, such as a PKCS #8 key that has its own opening.
    const isInsideData = (window.match(DIGITS_BEFORE, start)?.[1]?.length ?? 0) > 3;
    if (isInsideData || !window.text.startsWith(anchor, window.at)) return undefined;
    const key = readLines(window, start, start);
    [bytes, end] = [decode(key.lines), key.end];
    if (!key.adjacent) formerly = formerExtents(window, start, start, key);
  }
  const isWhole = bytes.length >= Math.min(declaredSize(bytes) ?? Number.POSITIVE_INFINITY, 0.75 * LONGEST_EXCERPT);
  const isKey = isWhole && isPrivateKey(bytes) && looksRandom(bytes.toString('base64', 16));
  return isKey ? { ...keyMatch(window, start, end, 'certain'), formerly } : undefined;
}

/** DER and PKCS #12 as bytes. The anchor stands up to `reach` bytes after the key's start. */
function findBinaryKey(window: Window, reach: number): TextMatch | undefined {
  const { bytes, path } = window.subject;
  const anchor = window.base + window.at;
  window.budget.spend(reach);
  for (let start = bytes.indexOf(0x30, Math.max(0, anchor - reach)); start >= 0 && start < anchor; ) {
    const rest = bytes.subarray(start);
    const key = rest.subarray(0, declaredSize(rest) ?? LONGEST_KEY_STORE);
    if (start + key.length > anchor && isPrivateKey(key)) {
      window.budget.spend(key.length);
      // Android's tools make this store with a published password, for debug builds only.
      const confidence = path?.endsWith('debug.keystore') ? 'suspect' : 'certain';
      return { rule: PRIVATE_KEY, confidence, start, end: start + key.length };
    }
    start = bytes.indexOf(0x30, start + 1);
  }
  return undefined;
}

/** A JSON Web Key is private when it has the member `d`. */
function findWebKey(window: Window): TextMatch | undefined {
  const [members, exponent] = window.match(WEB_KEY_MEMBERS, window.at) ?? [];
  if (members === undefined || exponent === undefined) return undefined;
  window.budget.spend(2 * WEB_KEY_REACH);
  const isKey = window.before(window.at + 2 * WEB_KEY_REACH, 3 * WEB_KEY_REACH).includes('"kty"');
  return isKey && looksRandom(exponent)
    ? keyMatch(window, window.at, window.at + members.length, 'certain', 4)
    : undefined;
}

function findXmlKey(window: Window): TextMatch | undefined {
  const [whole, members] = window.match(XML_KEY, window.at) ?? [];
  if (whole === undefined || members === undefined) return undefined;
  window.budget.spend(4 * whole.length);
  const secret = XML_PRIVATE_MEMBER.exec(members)?.[1];
  const end = window.at + whole.length;
  return secret && looksRandom(secret) ? keyMatch(window, end - members.length, end, 'certain') : undefined;
}

export const KEY_FINDERS: readonly Finder[] = [
  { anchor: 'PRIVATE KEY', find: findArmouredKey },
  { anchor: 'Private-Lines', find: findPuttyKey },
  { anchor: '"d":', find: findWebKey },
  { anchor: 'KeyValue', find: findXmlKey },
  ...OPENINGS.map(
    (opening): Finder => ({
      anchor: opening.anchor,
      find: (window) => findBareKey(window, opening),
      plainOnly: opening.encoding === 'hex',
    }),
  ),
  // An anchor has no NUL, so these are the pieces between them: RSA's exponent 65537, then the versions and curves.
  {
    anchor: '\x02\x03\x01',
    screen: (bytes, at) => bytes[at + 3] === 0 && bytes[at + 4] === 1 && bytes[at + 5] === 2,
    find: (window) => findBinaryKey(window, LONGEST_MODULUS),
    plainOnly: true,
  },
  ...['\x02\x01\x01\x04', '\x06\x03+e', '\x02\x01\x030'].map(
    (anchor): Finder => ({ anchor, find: (window) => findBinaryKey(window, 40), plainOnly: true }),
  ),
];
