import * as z from 'zod';
import type { Marked } from '../github/marked.ts';
import type { Comment, Part } from '../markdown/parts.ts';
import type { State } from '../markdown/state.ts';

/** What a comment of the assistant is. */
export type MarkerKind =
  | 'analysis'
  | 'follow-up'
  | 'answer'
  | 'discussion-answer'
  | 'queued'
  | 'secret'
  | 'duplicate'
  | 'reopened'
  | 'reminder'
  | 'closed-unanswered'
  | 'closed-duplicate'
  | 'fixed'
  | 'reverted'
  | 'released'
  | 'locked'
  | 'digest';

const run = z.object({
  /** Seconds since 1970. */
  at: z.number(),
  /** `triage` is a first analysis that had to wait; `retry` repeats one whose result was lost. */
  task: z.enum(['triage', 'retry', 'again', 'follow-up', 'release-reply']),
  by: z.string(),
});

/** A model run that a stranger started, other than by opening an issue or a discussion. */
export type Run = z.output<typeof run>;

/** A maintainer can edit our comments, so a damaged value reads as absent. */
const markerData = z.object({
  lang: z.string().optional().catch(undefined),
  /** The comment asks the reporter something. */
  questions: z.boolean().optional().catch(undefined),
  /** With a question: the fingerprint of the body at that time. */
  body: z.string().optional().catch(undefined),
  /** The comment is a notice that the issue duplicates this one. */
  duplicate: z.int().optional().catch(undefined),
  /** A maintainer named the original. */
  named: z.boolean().optional().catch(undefined),
  runs: z.array(run).optional().catch(undefined),
});

export type MarkerData = z.output<typeof markerData>;

export function dataOf({ mark }: Marked<object>): MarkerData {
  return markerData.parse(mark.data);
}

export function ofKind<T>(own: readonly Marked<T>[], ...kinds: MarkerKind[]): Marked<T>[] {
  return own.filter(({ mark }) => kinds.some((kind) => kind === mark.kind));
}

export function marked(kind: MarkerKind, data: State['data'], parts: readonly Part[]): Comment & { state: State } {
  return { state: { kind, data }, parts };
}
