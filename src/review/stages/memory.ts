import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod';
import { findMarked, readOwnComments } from '../../github/marked.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { commitId, type Opinion, opinionSchema } from '../result.ts';

export const COMMENT_KIND = 'review';

/** What a marker has room for, beside the other fields and the gate's own. */
const MAX_PACKED_LENGTH = 2500;
const MAX_UNPACKED_BYTES = 1024 * 1024;
const MOST_KEPT = 40;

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

/** Drops the mildest findings until the opinion fits a marker. It never drops the gravest. */
export function packOpinion(opinion: Opinion): string | undefined {
  const findings = opinion.findings.map((finding) => ({ ...finding, excerpt: undefined }));
  for (let kept = Math.min(findings.length, MOST_KEPT); kept >= Math.min(findings.length, 1); kept--) {
    const unlisted = opinion.unlisted + findings.length - kept;
    const shorter = {
      ...opinion,
      findings: findings.slice(0, kept),
      unexamined: opinion.unexamined.slice(0, 1),
      unlisted,
    };
    const packed = deflateRawSync(JSON.stringify(shorter)).toString('base64');
    if (packed.length <= MAX_PACKED_LENGTH) return packed;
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
  const findings = opinion.findings.map((finding) => ({ ...finding, message: 'The details are withheld.' }));
  return { ...opinion, summaries: [], findings };
}
