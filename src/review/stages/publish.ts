import type { Action } from '../../gate/actions.ts';
import { LimitError } from '../../gate/errors.ts';
import type { Gate } from '../../gate/gate.ts';
import { GitHubError } from '../../github/errors.ts';
import { heading, type Part, paragraph, strong } from '../../markdown/parts.ts';
import { SecretError } from '../../markdown/secrets.ts';
import { footerParts, reviewParts } from '../comment.ts';
import { intakeStateOf, type Review, spentOn, stateOf, worstOf } from '../result.ts';
import { headlineOf } from '../wording.ts';
import { STATUS_CONTEXT } from '../workflows.ts';
import type { Entry } from './artifact.ts';
import { followUps, reviewAction } from './line-comments.ts';
import { COMMENT_KIND, packOpinion, withoutWords } from './memory.ts';
import type { Publication, Verdict } from './publication.ts';
import { type Stamp, stamped } from './stamp.ts';

const STALE_OVERRIDE =
  'The override label does not count: a named owner must set it while this comment is about the pull request as it stands. To override now, remove it and add it again.';
const CHANGED = 'The pull request has changed since it was judged, and waits for its next review.';
const WITHHELD =
  'The details are withheld, because they hold what looks like a secret. Run the review locally to see them.';

function record({ ledger }: Gate, head: string, review: Review): void {
  const note = { target: `commit:${head}`, outcome: 'noted', content: JSON.stringify(review) } as const;
  if (review.problems) ledger.add({ ...note, action: `intake ${intakeStateOf(review.problems)}` });
  if (review.override) ledger.add({ ...note, action: 'override', accountable: review.override.by });
  ledger.add({ ...note, action: `review ${stateOf(review)}`, usage: spentOn(review) });
}

async function postComment(gate: Gate, head: string, { review, comment }: Verdict, runUrl: string): Promise<void> {
  if (!comment) return;
  const { number, memory, isOverrideStale } = comment;
  const post = (parts: Part[], data: typeof memory): Promise<unknown> => {
    const body = { state: { kind: COMMENT_KIND, data }, parts, footer: footerParts(review, head, runUrl) };
    return gate.apply([{ kind: 'comment', issue: number, replace: true, body }], { accountable: review.override?.by });
  };
  try {
    await post([...reviewParts(review, head), ...(isOverrideStale ? [paragraph(STALE_OVERRIDE)] : [])], memory);
  } catch (error) {
    if (!(error instanceof SecretError)) throw error;
    const parts = [heading(2, 'Sallyport review'), paragraph(strong(headlineOf(review)), ` ${WITHHELD}`)];
    await post(parts, {
      ...memory,
      opinion: review.opinion ? packOpinion(withoutWords(review.opinion)) : memory.opinion,
    });
  }
}

async function postOnLines(gate: Gate, head: string, { review, comment }: Verdict): Promise<void> {
  if (!comment) return;
  const { number, memory, mayRequest } = comment;
  const post = (withComments: boolean): Promise<unknown> => {
    const action = reviewAction(review, number, head, { mayRequest, withComments });
    const isNeeded = action.requestsChanges || action.comments.length > 0;
    return gate.apply([...(isNeeded ? [action] : []), ...followUps(review, number, memory)]);
  };
  await post(true).catch((error: unknown) => {
    if (!(error instanceof SecretError)) throw error;
    return post(false);
  });
}

/** A run that a push has overtaken posts nothing, and has cost money all the same. */
export function recordUnposted({ ledger }: Gate, entries: readonly Entry[]): void {
  for (const { head, review } of entries) {
    ledger.add({ action: 'review superseded', target: `commit:${head}`, outcome: 'noted', usage: spentOn(review) });
  }
}

/** A status belongs to a commit, so the pull requests that share one get the worst of their results. */
async function postStatus(gate: Gate, { head, verdicts }: Publication, stamp: Stamp, runUrl: string): Promise<void> {
  const worst = worstOf(verdicts, ({ review }) => stateOf(review));
  const which = verdicts.length > 1 && worst?.comment ? `Pull request ${worst.comment.number}: ` : '';
  const status: Action<'status'> = {
    kind: 'status',
    commit: head,
    context: STATUS_CONTEXT,
    state: worst ? stateOf(worst.review) : 'pending',
    description: worst ? which + headlineOf(worst.review) : CHANGED,
    url: stamped(runUrl, stamp),
  };
  await gate.apply([status], { accountable: worst?.review.override?.by });
}

/** An outage or a limit passes. A refusal, such as that of a locked conversation, does not. */
const isPassing = (error: unknown): boolean =>
  error instanceof LimitError || (error instanceof GitHubError && (error.status >= 500 || error.status === 429));

/** Posts all that it can: a comment that GitHub refuses keeps no status back. Then it throws the first failure. */
export async function publish(gate: Gate, publications: readonly Publication[], runUrl: string): Promise<void> {
  const failures: unknown[] = [];
  const keep = (error: unknown): unknown => failures.push(error);
  for (const publication of publications) {
    const { head, verdicts, stamp, outdated, fault } = publication;
    if (fault) keep(fault);
    const before = failures.length;
    for (const { number, commentId } of outdated) {
      await gate.apply([{ kind: 'comment-state', issue: number, commentId, data: { judged: '' } }]).catch(keep);
    }
    for (const verdict of verdicts) {
      record(gate, head, verdict.review);
      await postComment(gate, head, verdict, runUrl).catch(keep);
      await postOnLines(gate, head, verdict).catch(keep);
    }
    if (!stamp) continue;
    // The status goes last and says whether something is missing, so that the schedule makes up for it.
    const retry = stamp.retry ?? (stamp.judged && failures.slice(before).some(isPassing) ? 'free' : undefined);
    await postStatus(gate, publication, { ...stamp, retry }, runUrl).catch(keep);
  }
  if (failures.length > 0) throw failures[0];
}
