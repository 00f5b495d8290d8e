// Apart from the schema, because the library's public types may not reach zod's.
export const ALPHABET_NAMES = [
  'base62',
  'base64',
  'base64url',
  'base58',
  'base36',
  'base32',
  'hex',
  'uppercase',
  'letters',
  'digits',
] as const;
export type AlphabetName = (typeof ALPHABET_NAMES)[number];

/** One `[[scan.secrets]]` entry: the shape of an organisation's own credential. */
export interface SecretShape {
  name: string;
  prefix: string;
  alphabet: AlphabetName;
  /** How many characters follow the prefix: a number, or the least and the most. */
  length: number | readonly [number, number];
}
