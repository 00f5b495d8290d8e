import { deflateRawSync, inflateRawSync } from 'node:zlib';

// The runner drops a whole job output in which it finds one of its masks: a secret of the job in any of its encodings,
// however short, or a pattern such as "Bearer …" or "password=…". All of those are ASCII, so an output is written with
// one letter from U+0100 to U+01FF for each byte. Whoever encodes a text must have checked it for secrets.

const FIRST_LETTER = 0x100;
const ENCODED = /^[\u0100-\u01ff]+$/;
/** Linux starts no program with a variable of more than 128 KiB, name included. */
const MAX_VARIABLE_BYTES = 131_000;
const MAX_DECODED_BYTES = 1024 * 1024;

export const fitsInVariable = (value: string): boolean => Buffer.byteLength(value) <= MAX_VARIABLE_BYTES;

/** Compressed first, since a letter takes two bytes. */
export function encodeOutput(text: string): string {
  return Array.from(deflateRawSync(text), (byte) => String.fromCharCode(FIRST_LETTER + byte)).join('');
}

/** Any other text, such as JSON that a person gives, comes back as it is. So does a damaged one, for its reader to refuse. */
export function decodeOutput(value: string): string {
  if (!ENCODED.test(value.trim())) return value;
  const bytes = Uint8Array.from(value.trim(), (letter) => letter.charCodeAt(0) - FIRST_LETTER);
  try {
    return inflateRawSync(bytes, { maxOutputLength: MAX_DECODED_BYTES }).toString();
  } catch {
    return value;
  }
}

/** A digest that a shell step wrote with one such letter for each hexadecimal digit. Plain digits stay as they are. */
export function decodeDigest(value: string): string {
  return value.replace(/[\u0100-\u010f]/g, (letter) => (letter.charCodeAt(0) - FIRST_LETTER).toString(16));
}
