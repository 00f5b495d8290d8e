import { base64DigitsAt } from '../../base64-digits.ts';

/**
 * How private keys begin once they are decoded. A DER key is one SEQUENCE; each row gives the size of that SEQUENCE's
 * header, which depends on the key's length, and the bytes that follow it.
 */
const DER_OPENINGS: readonly (readonly [headerSize: number, hex: string])[] = [
  // PKCS #1 (RFC 8017) and DSA: version 0, then the modulus.
  [4, '020100024100'],
  [4, '020100028181'],
  [4, '0201000282'],
  // PKCS #8 (RFC 5958): version 0, then the algorithm. RSA, elliptic curves, and the Edwards curves.
  [4, '020100300d06092a864886f70d0101'],
  [3, '020100301306072a8648ce3d0201'],
  [2, '020100301306072a8648ce3d0201'],
  [3, '020100301006072a8648ce3d0201'],
  [2, '020100301006072a8648ce3d0201'],
  [2, '020100300506032b65'],
  // SEC 1 (RFC 5915): version 1, then the private number.
  [2, '0201010420'],
  [3, '0201010430'],
  [3, '0201010442'],
  // PKCS #12 (RFC 7292): version 3, then the contents.
  [4, '0201033082'],
  [2, '0201033080'],
];

const SEQUENCE = '^30(?:[0-8].|81..|82....)';
const DER_KEY = new RegExp(`${SEQUENCE}(?:${DER_OPENINGS.map(([, hex]) => hex).join('|')})`);
const KEY_STORE = new RegExp(`${SEQUENCE}020103`);
/** Rarer openings, which count only under a key's header: any other version 0 or 1, and encrypted PKCS #8. */
const ARMOURED_DER = new RegExp(
  `${SEQUENCE}(?:02010[01](?:02|04|30)|30(?:..|81..)06(?:092a864886f70d0105|0a2a864886f70d010c01))`,
);
const OPENSSH = Buffer.from('openssh-key-v1\0').toString('hex');
/** OpenSSH, ssh.com, and an OpenPGP secret-key packet in either packet format. */
const OTHER_KEY = new RegExp(`^(?:${OPENSSH}|3f6ff9eb|(?:94..|95....|c5..(?:..)?)0[3-6])`);
/** Certificates, requests and public keys; OpenSSH and OpenPGP public keys; PNG, JPEG, GIF, gzip, zip and PDF. */
const PUBLIC_DATA = new RegExp(
  `${SEQUENCE}30|^000000..(?:7373682d|6563647361)|^(?:98..|99....)04|^(?:89504e47|ffd8ff|47494638|1f8b08|504b0304|25504446)`,
);
/** The identifiers of PKCS #12's plain and encrypted key bags. A store without one holds only certificates. */
const KEY_BAGS = ['2a864886f70d010c0a0101', '2a864886f70d010c0a0102'];
const OPENING_BYTES = 32;

const inBase64 = (headerSize: number, hex: string): string => base64DigitsAt(headerSize, Buffer.from(hex, 'hex'));

export interface Opening {
  anchor: string;
  /** How many digits of the key stand before the anchor. */
  lead: number;
  encoding: 'base64' | 'hex';
}

/** What marks a key that has no header. A change that replaces a key adds none. */
export const OPENINGS: readonly Opening[] = [
  ...DER_OPENINGS.flatMap(([size, hex]): Opening[] => [
    { anchor: inBase64(size, hex), lead: Math.ceil((size * 4) / 3), encoding: 'base64' },
    { anchor: hex, lead: 2 * size, encoding: 'hex' },
  ]),
  { anchor: inBase64(0, OPENSSH), lead: 0, encoding: 'base64' },
];

const openingOf = (bytes: Buffer): string => bytes.toString('hex', 0, OPENING_BYTES);

/** Whether these bytes are a private key, or the start of one. */
export function isPrivateKey(bytes: Buffer): boolean {
  const opening = openingOf(bytes);
  if (KEY_STORE.test(opening)) return KEY_BAGS.some((bag) => bytes.includes(bag, 0, 'hex'));
  return DER_KEY.test(opening) || opening.startsWith(OPENSSH);
}

/** The size that a DER value gives for itself, where it gives one. */
export function declaredSize(bytes: Buffer): number | undefined {
  const [tag, first = 0x80] = bytes;
  if (tag !== 0x30 || first === 0x80 || first > 0x82 || bytes.length < 4) return undefined;
  return first < 0x80 ? 2 + first : 2 + (first - 0x80) + bytes.readUIntBE(2, first - 0x80);
}

/** What stands under a key's header. An encrypted or damaged key is `unknown`, as is any other random data. */
export function contentUnderHeader(bytes: Buffer): 'key' | 'public' | 'unknown' {
  const opening = openingOf(bytes);
  if (ARMOURED_DER.test(opening) || OTHER_KEY.test(opening)) return 'key';
  const isText = /^[\t\n\r -~]*$/.test(bytes.toString('latin1', 0, OPENING_BYTES));
  return isText || PUBLIC_DATA.test(opening) ? 'public' : 'unknown';
}
