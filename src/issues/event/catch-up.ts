import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import { type IssueComment, sameName } from '../../github/issues.ts';
import { DAY_MS } from '../../github/time.ts';
import type { Command } from '../command.ts';
import { hasNewWords } from '../form.ts';
import { hasLabel, LABEL, removeLabels, WAITING_LABELS } from '../labels.ts';
import { wasModeratedSince } from '../notices.ts';
import { byMaintainer, byUs, commandOf, labelEvents, replies, type Thread } from '../thread.ts';
import { readLastEdit } from '../vouching.ts';
import type { EventContext } from './admission.ts';
import { commanded, hasNoReaction, reaction, readOrder } from './commands.ts';
import { commented, isWaitingSince } from './comment.ts';
import { type Decision, isIdle, NOTHING, type Step } from './decision.ts';
import { followUp, hasRunSince } from './due.ts';
import { noticedInBody } from './issue.ts';

/** How long a lost event is made up for. */
export const MISSED_WITHIN_MS = 3 * DAY_MS;

/** The times in which an event may have been lost. What is later still has its own run ahead. */
export interface Span {
  from: number;
  to: number;
}

export const isWithin = ({ from, to }: Span, time: string): boolean =>
  Date.parse(time) > from && Date.parse(time) <= to;

/** An edit starts no run, so a comment that was edited into a command is not a lost one. */
export const looksUnheard = (comment: IssueComment): boolean =>
  hasNoReaction(comment) && comment.updated_at === comment.created_at;

/** Whoever sees no reaction writes the command again. */
function isRepeated(thread: Thread, { name }: Command, { id, user, body }: IssueComment): boolean {
  const repeats = thread.comments.filter(
    (later) => later.id > id && later.user?.login === user?.login && commandOf(thread, later)?.name === name,
  );
  return repeats.some((later) => name !== 'ask' || later.body?.trim() === body?.trim());
}

/** A person has set or removed the action's label since. */
function isOverruled(thread: Thread, action: Action, since: string): boolean {
  const names = action.kind === 'add-labels' ? action.labels : action.kind === 'remove-label' ? [action.label] : [];
  return names
    .flatMap((name) => [...labelEvents(thread, 'labeled', name), ...labelEvents(thread, 'unlabeled', name)])
    .some((event) => event.created_at > since && !byUs(thread, event));
}

/** Without its reaction the command would be obeyed again by every run, so here no task starts unless that is set. */
async function missedCommand(
  { github, settings }: EventContext,
  thread: Thread,
  comment: IssueComment,
): Promise<Decision> {
  const current = thread.comments.find(({ id }) => id === comment.id);
  const command = current && looksUnheard(current) && commandOf(thread, current);
  if (!command) return NOTHING;
  const decision = commanded(thread, settings, await readOrder(github, thread, command, comment));
  const isSettled =
    thread.own.some(({ mark }) => mark.key === String(comment.id)) ||
    isRepeated(thread, command, comment) ||
    decision.actions.some((action) => isOverruled(thread, action, comment.created_at));
  const { actions, ...rest }: Decision = isSettled ? { actions: [reaction(thread, comment, 'eyes')] } : decision;
  return { ...rest, actions: actions.map((action) => ({ ...action, optional: false })) };
}

/**
 * Leaves out a task that has had its run or waits for one, and one that would come back every hour since nothing records
 * it: a maintainer's reply, and a reply after a release on a maintainer's own issue.
 */
function unlessServed(thread: Thread, decision: Decision, since: string): Decision {
  const { issue } = thread;
  const leavesRecord = decision.counts && !(decision.counts === 'release-reply' && byMaintainer(thread, issue));
  const isOwed = leavesRecord && !hasRunSince(thread, since) && !hasLabel(issue, LABEL.deferred);
  return isOwed ? decision : { ...decision, task: undefined, counts: undefined };
}

/** A `possible-duplicate` that a person set closes nothing, and may be older than the assistant. So it stays. */
function missedReply(thread: Thread, settings: Settings, comment: IssueComment): Decision {
  const decision = commented(thread, settings, comment);
  const label = LABEL.possibleDuplicate;
  const stays = thread.issue.state === 'open' && !byUs(thread, labelEvents(thread, 'labeled', label).at(-1));
  const actions = decision.actions.filter((action) => !(stays && 'label' in action && action.label === label));
  return unlessServed(thread, { ...decision, actions }, comment.created_at);
}

const mayBeAnswered = (thread: Thread): boolean =>
  thread.issue.state === 'open' && hasLabel(thread.issue, ...WAITING_LABELS) && hasNewWords(thread);

async function missedEdit({ github, settings }: EventContext, thread: Thread, span: Span): Promise<Decision> {
  const edit = await readLastEdit(github, thread.issue.number);
  if (!edit || !isWithin(span, edit.at)) return NOTHING;
  const noticed = {
    ...noticedInBody(thread, settings),
    ...(wasModeratedSince(thread, edit.at) && { withoutTask: [] }),
  };
  const isReporters = edit.by !== undefined && sameName(thread.issue.user?.login, edit.by);
  if (!isReporters || !mayBeAnswered(thread) || !isWaitingSince(thread, edit.at)) return noticed;
  const actions = [...noticed.actions, ...removeLabels(thread.issue, WAITING_LABELS)];
  return unlessServed(thread, { ...noticed, actions, ...followUp(thread, settings) }, edit.at);
}

/** The steps that do what these comments' events would have done. After an event that did run, they do nothing. */
export function missedComments(context: EventContext, thread: Thread, comments: readonly IssueComment[]): Step[] {
  const ordinary = replies(thread);
  return comments.flatMap((comment): Step[] => {
    if (commandOf(thread, comment)) return [{ isCatchUp: true, decide: (now) => missedCommand(context, now, comment) }];
    const decide = (now: Thread): Decision => missedReply(now, context.settings, comment);
    return ordinary.includes(comment) ? [{ isCatchUp: true, decide }] : [];
  });
}

/** The same for the last edit of the issue's body. */
export function missedEdits(context: EventContext, thread: Thread, span: Span): Step[] {
  const isWorthALook = mayBeAnswered(thread) || !isIdle(noticedInBody(thread, context.settings));
  return isWorthALook ? [{ isCatchUp: true, decide: (now) => missedEdit(context, now, span) }] : [];
}
