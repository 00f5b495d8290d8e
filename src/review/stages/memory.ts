import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod';
import { findMarked, readOwnComments } from '../../github/marked.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { clip } from '../../text/words.ts';
import { commitId, isBlocking, type Opinion, opinionSchema, type ReviewFinding } from '../result.ts';

export const COMMENT_KIND = 'review';

/** @limit The model's findings as a review's comment keeps them for the next push, compressed | The mildest are dropped and counted, and the next push is reviewed whole. */
const MAX_PACKED_BYTES = 14_000;
const MAX_UNPACKED_BYTES = 1024 * 1024;
const SHORT_TEXT_LENGTH = 80;

/** What our comment remembers. The marker carries the format's version. */
const memorySchema = z.object({
  head: commitId,
  /** The digest of what the comment is about; empty once the pull request is known to have changed. */
  judged: z.string().optional(),
  /** The analysis that the comment shows. */
  run: z.int(),
  attempt: z.int(),
  at: z.int(),
  /** Override labels up to this event were set before the comment was about this digest. */
  labelled: z.int(),
  /** Model runs that count against the cap of this pull request. */
  charged: z.int(),
  opinion: z.string().optional(),
  /** When the model gave that opinion. */
  asked: z.int().optional(),
  /** `request_changes` was on at some time, so there may be a request to withdraw. */
  mayHaveRequested: z.boolean().optional(),
});

export type Memory = z.output<typeof memorySchema>;

/** Our comment on a pull request. */
export async function readComment(
  github: GitHubReader,
  number: number,
): Promise<{ id: number; memory: Memory } | undefined> {
  const comment = findMarked(await readOwnComments(github, number), COMMENT_KIND);
  const memory = memorySchema.safeParse(comment?.mark.data).data;
  return comment && memory && { id: Number(comment.id), memory };
}

function* everSmaller(opinion: Opinion): Generator<Opinion> {
  const { findings, dormant, unlisted } = opinion;
  yield opinion;
  const blocks = findings.filter((finding) => isBlocking(finding)).length;
  for (let kept = findings.length - 1; kept >= blocks; kept--) {
    yield {
      ...opinion,
      judged: undefined,
      findings: findings.slice(0, kept),
      unlisted: unlisted + findings.length - kept,
    };
  }
  // The start of a quote still finds its place.
  const shorten = (finding: ReviewFinding): ReviewFinding => ({
    ...finding,
    message: clip(finding.message, SHORT_TEXT_LENGTH),
    quote: finding.quote?.slice(0, SHORT_TEXT_LENGTH),
    causes: finding.causes && [],
    fix: undefined,
  });
  const [standing, sleeping] = [findings.slice(0, blocks).map(shorten), dormant?.map(shorten) ?? []];
  for (let kept = blocks + sleeping.length; kept >= Math.min(blocks, 1); kept--) {
    const rest = {
      dormant: sleeping.slice(0, Math.max(0, kept - blocks)),
      unlisted: unlisted + findings.length - Math.min(kept, blocks),
    };
    yield { ...opinion, judged: undefined, findings: standing.slice(0, kept), ...rest };
  }
}

/** Drops advice, and then the words of the blocks, until the opinion fits a marker. It never drops the gravest. */
export function packOpinion(opinion: Opinion): string | undefined {
  const lean = { ...opinion, unexamined: opinion.unexamined.slice(0, 1) };
  for (const smaller of everSmaller(lean)) {
    const json = JSON.stringify(smaller, (key, value: unknown) => (key === 'excerpt' ? undefined : value));
    const packed = deflateRawSync(json).toString('base64');
    if (packed.length <= MAX_PACKED_BYTES) return packed;
  }
  return undefined;
}

/** One that cannot be read costs a new opinion, and nothing else. */
export function unpackOpinion(packed: string): Opinion | undefined {
  try {
    const json = inflateRawSync(Buffer.from(packed, 'base64'), { maxOutputLength: MAX_UNPACKED_BYTES }).toString();
    return opinionSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** For an answer that may hold a secret: where its findings are, and nothing that the model wrote. */
export function withoutWords(opinion: Opinion): Opinion {
  const findings = opinion.findings.map((finding) => ({
    ...finding,
    message: 'The details are withheld.',
    fix: undefined,
  }));
  return { ...opinion, summaries: [], findings };
}
