import type { Settings } from '../../config/schema.ts';
import { type Issue, type IssueComment, issueNumberOf } from '../../github/issues.ts';
import { ours } from '../../github/marked.ts';
import { HOUR_MS } from '../../github/time.ts';
import { isMuted } from '../form.ts';
import { addLabels, hasLabel, LABEL, removeLabels } from '../labels.ts';
import { ofKind } from '../markers.ts';
import { rotated } from '../order.ts';
import { obstacle, type Task } from '../tasks.ts';
import { byMaintainer, labelEvents, replies, type Thread, threadOf } from '../thread.ts';
import { admitRecorded, type EventContext } from './admission.ts';
import { isWithin, MISSED_WITHIN_MS, missedComments, missedEdits, type Span } from './catch-up.ts';
import { type Due, followUp, releaseReply, runsOn } from './due.ts';
import { intake } from './issue.ts';
import { authorOf, exceededLimit } from './limits.ts';
import { takeSteps } from './steps.ts';
import { byStrangers, readCommentsSince, readNewIssues, readTally } from './tally.ts';
import { readUnfinished } from './unfinished.ts';

/** A younger event may still have its own run ahead of it. */
const MISSED_AFTER_MS = HOUR_MS;
const MOST_LISTED = 1000;
/** Of the unseen issues, the unfinished ones and the waiting ones. Each costs about five requests. */
const MOST_EXAMINED = 30;

function lacksTriage(thread: Thread): boolean {
  const hasRun = ofKind(thread.own, 'analysis').length + runsOn(thread, 'triage', 'retry', 'again').length > 0;
  return !hasRun && !replies(thread).some((reply) => byMaintainer(thread, reply));
}

/** The task that an issue is still owed. */
function owed(thread: Thread, settings: Settings): Due {
  const { issue } = thread;
  const wasDeferred = hasLabel(issue, LABEL.deferred);
  if (issue.state === 'closed') return releaseReply(thread, settings);
  if (lacksTriage(thread))
    return { task: { name: 'triage', number: issue.number }, counts: wasDeferred ? 'triage' : 'retry' };
  return wasDeferred && !hasLabel(issue, LABEL.needsInfo) ? followUp(thread, settings) : {};
}

/** Strangers' recent issues without an analysis, newest first: those whose event never ran, and those whose result was lost. */
async function readMissed(
  { github }: EventContext,
  comments: readonly IssueComment[],
  span: Span,
): Promise<{ unseen: Issue[]; lost: Issue[] }> {
  const own = ours(github, comments);
  const served = new Set(ofKind(own, 'analysis', 'queued').map(issueNumberOf));
  const unanswered = (await readNewIssues(github, span.from)).filter(
    (issue) =>
      issue.state === 'open' &&
      !issue.locked &&
      !served.has(issue.number) &&
      isWithin(span, issue.created_at) &&
      !hasLabel(issue, LABEL.deferred, LABEL.failed, LABEL.invalid, LABEL.muted),
  );
  const missed = await byStrangers(github, unanswered);
  // Without a key no issue gets an analysis, and none of them is lost.
  const hasEngine = ofKind(own, 'analysis').length > 0;
  return {
    unseen: missed.filter((issue) => !hasLabel(issue, LABEL.needsTriage)),
    lost: missed.filter((issue) => hasEngine && hasLabel(issue, LABEL.needsTriage)),
  };
}

/** Gives an issue what its event would have, and defers its triage. */
async function catchUp(context: EventContext, thread: Thread): Promise<void> {
  if (labelEvents(thread, 'labeled', LABEL.needsTriage).length > 0) return;
  const isOwed = context.hasModel && lacksTriage(thread) && !isMuted(thread, context.settings.forms);
  await context.gate.apply([...addLabels(thread.issue, isOwed ? [LABEL.deferred] : []), ...intake(thread, context)]);
}

/** The task that now starts, the reason why it still waits, or nothing if none is owed any more. */
async function takeUp(context: EventContext, thread: Thread): Promise<Task | string | undefined> {
  const { gate, settings } = context;
  const { task, counts } = owed(thread, settings);
  const isDue = task && counts && !obstacle(task, thread, settings);
  const reason = isDue && (await admitRecorded(context, thread, counts));
  if (reason) return reason;
  await gate.apply(removeLabels(thread.issue, [LABEL.deferred]));
  return isDue ? task : undefined;
}

async function* admitted(context: EventContext, line: readonly Issue[]): AsyncGenerator<Task> {
  const { github, settings, log } = context;
  const refusedAuthors = new Set<string>();
  let tally = await readTally(github, settings);
  let examined = 0;
  for (const issue of line) {
    const claim = { number: issue.number, by: authorOf(issue), counts: 'triage' } as const;
    if (refusedAuthors.has(claim.by) || exceededLimit(tally, claim, settings.engine)) continue;
    if (++examined > MOST_EXAMINED) return;
    const outcome = await takeUp(context, await threadOf(github, issue));
    if (typeof outcome === 'string') {
      log(`#${issue.number} still waits. ${outcome}`);
      refusedAuthors.add(claim.by);
    } else if (outcome) {
      yield outcome;
      tally = await readTally(github, settings);
    }
  }
}

async function* lostEvents(context: EventContext, comments: readonly IssueComment[], span: Span): AsyncGenerator<Task> {
  const unfinished = await readUnfinished(context, comments, span);
  // Some only look unfinished, and must not keep the others from their turn.
  for (const issue of rotated(unfinished, new Date(span.to).toISOString()).slice(0, MOST_EXAMINED)) {
    const thread = await threadOf(context.github, issue);
    const due = thread.comments.filter(({ created_at }) => isWithin(span, created_at));
    yield* takeSteps(context, thread, [...missedComments(context, thread, due), ...missedEdits(context, thread, span)]);
  }
}

/** Makes up for lost events, and then takes up deferred and missed issues, oldest first, as far as the limits have room. */
export async function* backlog(context: EventContext): AsyncGenerator<Task> {
  const { github, hasModel } = context;
  const now = (await github.now()).getTime();
  const span = { from: now - MISSED_WITHIN_MS, to: now - MISSED_AFTER_MS };
  const comments = await readCommentsSince(github, span.from);
  const { unseen, lost } = await readMissed(context, comments, span);
  for (const issue of unseen.slice(0, MOST_EXAMINED)) await catchUp(context, await threadOf(github, issue));
  yield* lostEvents(context, comments, span);
  if (!hasModel) return;

  const query = { labels: LABEL.deferred, state: 'all', sort: 'created', direction: 'asc' } as const;
  const deferred = await github.list('/repos/{owner}/{repo}/issues', query, MOST_LISTED);
  const line = [...deferred, ...lost].filter(({ pull_request, locked }) => !pull_request && !locked);
  yield* admitted(
    context,
    line.sort((a, b) => a.number - b.number),
  );
}
