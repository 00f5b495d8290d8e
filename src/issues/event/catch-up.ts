import type { Settings } from '../../config/schema.ts';
import { type IssueComment, sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { DAY_MS } from '../../github/time.ts';
import { hasNewWords } from '../form.ts';
import { hasLabel, LABEL, removeLabels, WAITING_LABELS } from '../labels.ts';
import { commandOf, replies, type Thread } from '../thread.ts';
import { readLastEdit } from '../vouching.ts';
import type { EventContext } from './admission.ts';
import { commanded, readOrder } from './commands.ts';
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

/** GitHub counts a comment's reactions, which saves asking who gave them. */
export function hasNoReaction({ reactions }: IssueComment): boolean {
  return reactions?.eyes === 0 && reactions.confused === 0;
}

async function isAcknowledged(github: GitHubReader, comment: IssueComment): Promise<boolean> {
  if (hasNoReaction(comment)) return false;
  const route = '/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions';
  return (await github.list(route, { comment_id: comment.id })).some(({ user }) => sameName(user?.login, github.login));
}

/** The reaction is the only record that a command was obeyed, so here it comes first and must not fail. */
async function missedCommand(
  { github, settings }: EventContext,
  thread: Thread,
  comment: IssueComment,
): Promise<Decision> {
  const command = commandOf(thread, comment);
  if (!command || (await isAcknowledged(github, comment))) return NOTHING;
  const decision = commanded(thread, settings, await readOrder(github, thread, command, comment));
  const reactions = decision.actions.filter(({ kind }) => kind === 'react');
  const others = decision.actions.filter(({ kind }) => kind !== 'react');
  return { ...decision, actions: [...reactions.map((reaction) => ({ ...reaction, optional: false })), ...others] };
}

/** Leaves out a task that has had its run or waits for one. A maintainer's reply leaves no record, so it is never repeated. */
function unlessServed(thread: Thread, decision: Decision, since: string): Decision {
  const isOwed = decision.counts && !hasRunSince(thread, since) && !hasLabel(thread.issue, LABEL.deferred);
  return isOwed ? decision : { ...decision, task: undefined, counts: undefined };
}

function missedReply(thread: Thread, settings: Settings, comment: IssueComment): Decision {
  return unlessServed(thread, commented(thread, settings, comment), comment.created_at);
}

const mayBeAnswered = (thread: Thread): boolean =>
  thread.issue.state === 'open' && hasLabel(thread.issue, ...WAITING_LABELS) && hasNewWords(thread);

async function missedEdit({ github, settings }: EventContext, thread: Thread, span: Span): Promise<Decision> {
  const noticed = noticedInBody(thread, settings);
  const edit = mayBeAnswered(thread) || !isIdle(noticed) ? await readLastEdit(github, thread.issue.number) : undefined;
  if (!edit || !isWithin(span, edit.at)) return NOTHING;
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
