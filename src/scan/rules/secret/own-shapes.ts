import type { AlphabetName, SecretShape } from '../../../config/secret-shapes.ts';
import { PrefixedForm } from './prefixed.ts';
import type { Finder } from './window.ts';

/** The letter of each named alphabet in a form. */
const FIELD_LETTERS: Readonly<Record<AlphabetName, string>> = {
  base62: 'a',
  base64: 'b',
  base64url: 'u',
  base58: 'A',
  base36: 'l',
  base32: 'T',
  hex: 'h',
  uppercase: 'U',
  letters: 'z',
  digits: 'd',
};

/** An organisation's own shape is one more form, so it gets every disguise and mask that a vendor's does. */
export function finderOfShape({ name, prefix, alphabet, length }: SecretShape): Finder {
  return new PrefixedForm(name, `${prefix}{${FIELD_LETTERS[alphabet]}${[length].flat().join(',')}}`, 'certain');
}
