import * as z from 'zod';
import { type Artifact, readArtifactFiles } from '../../github/artifacts.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { decodeText } from '../../text/decode.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import { parseStrictJson } from '../../text/json.ts';
import { commitId, login, overrideSchema, type Review, reviewSchema } from '../result.ts';
import { ARTIFACTS, REVIEW_FILE } from '../workflows.ts';
import { authorOf, type Candidate } from './pulls.ts';

export const ANALYSIS_SCHEMA = 'sallyport/review/v1';

/** @limit The review's artifact, packed or unpacked | The status is `error`. */
const MAX_BYTES = 16 * 1024 * 1024;

const charge = z.strictObject({ number: z.int().min(1), author: login });

const entry = z.strictObject({
  head: commitId,
  base: z.string().max(1000),
  /** Absent in a merge queue. `charged`: a model run that counts against the caps. */
  pull: charge.extend({ charged: z.boolean() }).optional(),
  /** Its identity. Absent if the run failed. */
  judged: z.strictObject({ digest: z.string().max(64), labellings: z.array(overrideSchema) }).optional(),
  review: reviewSchema,
});

const analysisSchema = z.strictObject({
  schema: z.literal(ANALYSIS_SCHEMA),
  run: z.int(),
  attempt: z.int(),
  /** When the pull requests were read, by GitHub's clock, in seconds. */
  at: z.int(),
  entries: z.array(entry),
  /** The heads whose verdict a sweep found to be out of date, whether or not it had room to analyse them. */
  changed: z.array(commitId).default([]),
  /** The charges in the last day's other artifacts, by the id of each. */
  earlier: z.array(z.strictObject({ artifact: z.int(), charges: z.array(charge) })).default([]),
});

export type Entry = z.output<typeof entry>;
export type Analysis = z.output<typeof analysisSchema>;
export type Tally = Analysis['earlier'];

export function entryFor({ head, base, pull }: Candidate, review: Review, charged = false): Entry {
  return { head, base, pull: pull && { number: pull.number, author: authorOf(pull), charged }, review };
}

export function artifactNameOf({ entries }: Analysis): string {
  if (entries.some(({ pull }) => pull?.charged)) return ARTIFACTS.paid;
  return entries.some(({ review }) => review.model?.requests) ? ARTIFACTS.uncapped : ARTIFACTS.free;
}

export function parseAnalysis(text: string): Analysis {
  try {
    return analysisSchema.parse(parseStrictJson(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UserError(`${REVIEW_FILE} is not a valid analysis: ${cause.slice(0, 300)}`);
  }
}

export async function readAnalysis(github: GitHubReader, artifact: Artifact): Promise<Analysis> {
  const file = (await readArtifactFiles(github, artifact, MAX_BYTES)).get(REVIEW_FILE);
  if (!file) throw new UserError(`The artifact ${artifact.name} holds no ${REVIEW_FILE}.`);
  return parseAnalysis(decodeText(file));
}
