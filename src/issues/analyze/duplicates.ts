import * as z from 'zod';
import type { Engine } from '../../engine/engine.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { KnownSecret } from '../../scan/known-secrets.ts';
import type { Answer } from '../answers.ts';
import type { Thread } from '../thread.ts';
import { readSureOriginal } from '../vouching.ts';
import type { Similar } from './candidates.ts';
import { issueText } from './evidence.ts';
import { CONFIRM_DUPLICATE } from './instructions.ts';

const confirmation = z.strictObject({ same_problem: z.boolean() });

/** The model can have no view on an issue that it was not shown. */
export function amongCandidates(answer: Answer, candidates: readonly Similar[]): Answer {
  const wasShown = (named: { number: number; repository?: string | null }): boolean =>
    candidates.some(
      ({ number, repository }) => number === named.number && repository === (named.repository ?? undefined),
    );
  return { ...answer, duplicates: answer.duplicates?.filter(wasShown), related: answer.related?.filter(wasShown) };
}

/**
 * Leaves at most one duplicate sure. The first question saw many issues, any of which may have steered it, so a second
 * one sees just these two. If that fails, the candidate is merely related.
 */
export async function confirmDuplicate(
  github: GitHubReader,
  engine: Engine,
  { issue, names }: Thread,
  answer: Answer,
  secrets: readonly KnownSecret[] | undefined,
): Promise<Answer> {
  const original = await readSureOriginal(github, answer.duplicates ?? [], issue.number, names);
  const evidence = original && [
    issueText(original, 'the older issue', 'its reporter', secrets),
    issueText(issue, 'the new issue', 'its reporter', secrets),
  ];
  const reply = evidence && (await engine.ask({ instructions: CONFIRM_DUPLICATE, evidence, schema: confirmation }));
  const confirmed = reply?.answer?.same_problem ? original?.number : undefined;
  return {
    ...answer,
    duplicates: answer.duplicates?.map((candidate) => ({
      ...candidate,
      confidence: candidate.number === confirmed ? 'high' : 'medium',
    })),
  };
}
