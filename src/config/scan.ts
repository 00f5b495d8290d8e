import * as z from 'zod';
import { ALPHABET_NAMES } from './secret-shapes.ts';

/** The decoders pass over anything shorter, and ordinary words could match it. */
const SHORTEST_SECRET = 16;
const count = z.int().min(8).max(4096);

const exception = z
  .strictObject({
    /** The rule's id, `secret/*` for every shape of secret, or `unexamined` to accept a file that cannot be read. */
    rule: z.string().min(1),
    /** A glob of the files in which the rule is lifted. */
    path: z.string().min(1).optional(),
    /** The fingerprint of the one finding that is lifted. */
    fingerprint: z.string().min(1).toLowerCase().optional(),
    /** Why the finding is safe, for whoever reads the settings next. */
    reason: z.string().trim().min(1),
  })
  .refine(({ path, fingerprint }) => path ?? fingerprint, 'an exception needs a "path" or a "fingerprint".');

const secretShape = z
  .strictObject({
    /** What findings call it. "Acme token" gives the rule `secret/acme-token`. */
    name: z
      .string()
      .trim()
      .regex(/^[A-Za-z\d][\w .-]{0,63}$/, 'a name has up to 64 letters, digits, spaces, dots or hyphens.'),
    /** The text that every such credential starts with, in its exact letter case. */
    prefix: z
      .string()
      .regex(/^[\w.:~$+/=@-]{3,32}$/, 'a prefix has 3 to 32 letters, digits or signs among _.:~$+/=@-.'),
    /** The characters that follow the prefix. */
    alphabet: z.enum(ALPHABET_NAMES),
    /** How many characters follow the prefix, as a number or as `[least, most]`. */
    length: z.union([
      count,
      z.tuple([count, count]).refine(([least, most]) => least <= most, 'the least comes first.'),
    ]),
  })
  .refine(
    ({ prefix, length }) => prefix.length + Math.min(...[length].flat()) >= SHORTEST_SECRET,
    `a credential has at least ${SHORTEST_SECRET} characters, with its prefix.`,
  );

export const scanSettings = z.strictObject({
  /** Findings that are known to be safe; `sallyport allow` writes them. */
  exceptions: z.array(exception).default([]),
  /** The shapes of your organisation's own credentials, which are then found, masked and refused like a vendor's. */
  secrets: z.array(secretShape).default([]),
});
