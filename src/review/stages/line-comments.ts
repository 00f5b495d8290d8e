import * as z from 'zod';
import type { Action, LineComment } from '../../gate/actions.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { readOwnThreads } from '../../github/reviews.ts';
import { isAtLeast, roleOf } from '../../github/roles.ts';
import { code, paragraph, strong, suggestion } from '../../markdown/parts.ts';
import { lineCommentParts } from '../comment.ts';
import type { Thread } from '../inline/threads.ts';
import { findingsOf, type Review, stateOf } from '../result.ts';
import { headlineOf } from '../wording.ts';
import type { Memory } from './memory.ts';

const FINDING_KIND = 'finding';
const REVIEW_KIND = 'findings';

const markerSchema = z.object({
  side: z.enum(['old', 'new']),
  lines: z.int().min(1),
  code: z.string(),
  noted: z.boolean().default(false),
});

/** Our comments on a pull request's lines. Its author can resolve them too, and that settles nothing. */
export async function readThreads(github: GitHubReader, number: number): Promise<Thread[]> {
  const threads: Thread[] = [];
  for (const { path, resolvedBy, mark } of await readOwnThreads(github, number)) {
    const marker = mark.kind === FINDING_KIND ? markerSchema.safeParse(mark.data).data : undefined;
    if (!marker || mark.key === undefined) continue;
    const isResolved = isAtLeast(await roleOf(github, resolvedBy), 'write');
    threads.push({ ...marker, key: mark.key, path, isResolved, isMarked: marker.noted });
  }
  return threads;
}

function lineCommentsOf(review: Review): LineComment[] {
  const findings = findingsOf(review);
  return (review.comments ?? [])
    .map(({ fingerprints, suggestion: fix, code: digest, ...place }) => {
      const own = findings.filter(({ fingerprint, path }) => path === place.path && fingerprints.includes(fingerprint));
      const state = {
        kind: FINDING_KIND,
        data: { side: place.side, lines: place.endLine - place.line + 1, code: digest },
      };
      const parts = own.flatMap((finding) => lineCommentParts(finding, review.override));
      return { ...place, body: { state, parts: [...parts, ...(fix === undefined ? [] : [suggestion(fix)])] } };
    })
    .filter(({ body }) => body.parts.length > 0);
}

/** The review with the line comments. Without `withComments` it is only the request for changes, if there is one. */
export function reviewAction(
  review: Review,
  pull: number,
  head: string,
  { mayRequest, withComments }: { mayRequest: boolean; withComments: boolean },
): Action<'review'> {
  const requestsChanges = mayRequest && stateOf(review) === 'failure';
  const lead = requestsChanges ? [strong(headlineOf(review)), ' '] : [];
  const words = [
    'Sallyport reviewed ',
    code(head.slice(0, 7)),
    '. Its comment on this pull request has the whole result.',
  ];
  const body = { state: { kind: REVIEW_KIND }, parts: [paragraph(...lead, ...words)] };
  return {
    kind: 'review',
    pull,
    commit: head,
    body,
    comments: withComments ? lineCommentsOf(review) : [],
    requestsChanges,
  };
}

/** Takes back a request for changes once the review passes, and marks the comments whose code has changed. */
export function followUps(review: Review, pull: number, { head, mayHaveRequested }: Memory): Action[] {
  const note = [strong('Outdated:'), ' this code has changed, as of ', code(head.slice(0, 7)), '.'];
  const withdrawal = {
    kind: 'withdraw-review',
    pull,
    reviewKind: REVIEW_KIND,
    message: 'The review passes now.',
  } as const;
  return [
    ...(mayHaveRequested && stateOf(review) === 'success' ? [withdrawal] : []),
    ...(review.marks ?? []).map(
      ({ key, isChanged }): Action => ({
        kind: 'mark-line-comment',
        pull,
        commentKind: FINDING_KIND,
        key,
        note: isChanged ? note : undefined,
      }),
    ),
  ];
}
