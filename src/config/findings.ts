import * as z from 'zod';
import { SETTINGS_FOLDER, type TrustedFiles } from './source.ts';
import { parseToml } from './toml.ts';

export const FINDINGS_PATH = `${SETTINGS_FOLDER}/findings.toml`;

const text = z.string().trim().min(1);

/** As GitHub writes an alert's path. Only the empty one is the whole repository, so that no slip widens an entry. */
const path = z
  .string()
  .trim()
  .refine((given) => !/[*?\\]/.test(given), 'write one file or folder, with forward slashes and no wildcards.')
  .refine((given) => !/^[./]+$/.test(given), 'leave it out to accept the rule in the whole repository.')
  .transform((given) => given.replace(/^\.?\//, '').replace(/\/$/, ''));

const acceptance = z.strictObject({
  /** The name of the code-scanning tool, such as CodeQL. */
  tool: text,
  /** The id of the tool's rule. */
  rule: text,
  /** The file or folder in which the rule's alerts are accepted; the whole repository if it is left out. */
  path: path.default(''),
  /** The reason that GitHub records for the dismissal. */
  reason: z.enum(['false positive', "won't fix", 'used in tests']),
  /** Why the alerts are accepted, as the dismissal's comment. */
  comment: text.max(200),
});

export type Acceptance = z.output<typeof acceptance>;

export const findingsFile = z.strictObject({ accept: z.array(acceptance).default([]) });

/** The code-scanning alerts that the repository accepts; none if it has no such file. */
export async function loadAcceptances(files: TrustedFiles): Promise<Acceptance[]> {
  return parseToml(findingsFile, (await files(FINDINGS_PATH)) ?? '', FINDINGS_PATH).accept;
}
