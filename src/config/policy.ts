import * as z from 'zod';

const glob = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .refine((text) => !text.startsWith('!'), 'a pattern cannot be negated; list it under "deny".')
  .refine((text) => !text.split('/').includes('..'), 'a path stays inside the repository, without "..".')
  .transform((text) => text.replace(/^\.?\//, '') || '**');

export const policySettings = z.strictObject({
  /** Globs of the only paths that an agent may change; a file of the gate itself must be named exactly. */
  allow: z.array(glob).optional(),
  /** Globs of the paths that an agent may never change, even where `allow` covers them. */
  deny: z.array(glob).default([]),
  /** Globs of the paths that a person must approve, beside the built-in list of CI files and manifests. */
  protected: z.array(glob).default([]),
});
