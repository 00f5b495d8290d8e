import * as z from 'zod';
import { REPOSITORY_NAME } from '../text/repository.ts';

export const gateSettings = z.strictObject({
  // The maximum is how many times of edits a comment's marker has room for.
  /** How many writes an hour the gate makes to one issue, pull request or commit. */
  max_per_target_per_hour: z.int().min(1).max(100).default(30),
  /** How many writes an hour the gate makes to the repository; the default is GitHub's own limit on creating content. */
  max_per_hour: z.int().min(1).default(500),
});

export type GateSettings = z.output<typeof gateSettings>;

export const auditSettings = z
  .strictObject({
    /** Where ledgers are kept for good: nowhere (`none`), or in a private repository (`repo`). */
    sink: z.enum(['none', 'repo']).default('none'),
    /** That repository, as OWNER/NAME. */
    sink_repo: z.string().regex(REPOSITORY_NAME, 'write it as OWNER/NAME.').optional(),
    /** The login that answers for the gate's writes; by default the repository's owner. */
    accountable: z
      .string()
      .regex(/^[\w-]{1,64}$/, 'write one GitHub login, without the @.')
      .optional(),
  })
  .refine(({ sink, sink_repo }) => sink === 'none' || sink_repo, 'sink = "repo" needs a "sink_repo".');
