import * as z from 'zod';

const exception = z
  .strictObject({
    /** The rule's id, or `secret/*` for every shape of secret. */
    rule: z.string().min(1),
    /** A glob of the files in which the rule is lifted. */
    path: z.string().min(1).optional(),
    /** The fingerprint of the one finding that is lifted. */
    fingerprint: z.string().min(1).toLowerCase().optional(),
    /** Why the finding is safe, for whoever reads the settings next. */
    reason: z.string().trim().min(1),
  })
  .refine(({ path, fingerprint }) => path ?? fingerprint, 'an exception needs a "path" or a "fingerprint".');

export const scanSettings = z.strictObject({
  /** Findings that are known to be safe; `sallyport allow` writes them. */
  exceptions: z.array(exception).default([]),
});
