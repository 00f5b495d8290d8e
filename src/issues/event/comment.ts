import type { Settings } from '../../config/schema.ts';
import type { IssueComment } from '../../github/issues.ts';
import { asksToOptOut } from '../command.ts';
import { addLabels, hasLabel, LABEL, removeLabels, WAITING_LABELS } from '../labels.ts';
import { dataOf } from '../markers.ts';
import { closingNotice, isSecretWarning, reopeningOnReply, warnOfSecret, wasModeratedSince } from '../notices.ts';
import { byMaintainer, byReporter, labelEvents, type Thread } from '../thread.ts';
import { type Decision, NOTHING } from './decision.ts';
import { followUp, lastAnswer, releaseReply } from './due.ts';
import { injectionLabel } from './issue.ts';

function onClosedIssue(thread: Thread, settings: Settings, comment: IssueComment): Decision {
  const notice = closingNotice(thread);
  if (!notice || comment.id < notice.id || !byReporter(thread, comment)) return NOTHING;
  if (notice.mark.kind === 'released') return { actions: [], ...releaseReply(thread, settings) };
  return { actions: reopeningOnReply(thread, comment), ...followUp(thread, settings) };
}

/** Whether the issue was already waiting at that time, so that what the reporter then wrote is an answer. */
export function isWaitingSince(thread: Thread, time: string): boolean {
  const label = WAITING_LABELS.find((name) => hasLabel(thread.issue, name));
  return label !== undefined && !labelEvents(thread, 'labeled', label).some(({ created_at }) => created_at > time);
}

function onOpenIssue(thread: Thread, settings: Settings, comment: IssueComment): Decision {
  const { issue, own } = thread;
  if (byReporter(thread, comment)) {
    const isAskedLater = own.some((question) => question.id > comment.id && dataOf(question).questions);
    if (isAskedLater || !isWaitingSince(thread, comment.created_at)) return NOTHING;
    return { actions: removeLabels(issue, WAITING_LABELS), ...followUp(thread, settings) };
  }
  if (!byMaintainer(thread, comment) || byMaintainer(thread, issue)) return NOTHING;
  const actions = removeLabels(issue, notChangedSince(thread, comment, [LABEL.stale]));
  if (hasLabel(issue, LABEL.needsInfo)) return { actions };
  return { actions, task: { name: 'maintainer-reply', number: issue.number, comment: Number(comment.id) } };
}

/** A comment's run can come late, and must not undo what happened meanwhile. */
function notChangedSince(thread: Thread, { created_at: time }: IssueComment, names: string[]): string[] {
  const undoing = (name: string): 'labeled' | 'unlabeled' => (hasLabel(thread.issue, name) ? 'labeled' : 'unlabeled');
  return names.filter((name) => !labelEvents(thread, undoing(name), name).some(({ created_at }) => created_at > time));
}

/** What a comment leads to by its words alone, whatever the issue waits for. */
export function noticedIn(thread: Thread, comment: IssueComment): Decision {
  const { issue, own } = thread;
  const text = comment.body ?? '';
  const later = own.filter(({ id }) => id > comment.id);
  const author = byReporter(thread, comment) ? undefined : comment.user?.login;
  const isTold = later.some(isSecretWarning) || wasModeratedSince(thread, comment.created_at);
  const withoutTask = isTold ? [] : warnOfSecret(thread, text, author);
  const isOpen = issue.state === 'open';
  const isObjection = isOpen && !later.some((notice) => dataOf(notice).duplicate);
  const added = [
    ...(isOpen && !byMaintainer(thread, comment) && !hasLabel(issue, LABEL.injection) ? injectionLabel(text) : []),
    ...(byReporter(thread, comment) && asksToOptOut(text) ? [LABEL.muted] : []),
  ];
  const actions = [
    ...removeLabels(issue, notChangedSince(thread, comment, isObjection ? [LABEL.possibleDuplicate] : [])),
    ...addLabels(issue, notChangedSince(thread, comment, added)),
  ];
  return { actions, withoutTask };
}

/** A comment that is no command. */
export function commented(thread: Thread, settings: Settings, comment: IssueComment): Decision {
  // Of several answers in quick succession the last one acts, so that together they cost one run.
  const isOvertaken = byReporter(thread, comment) && lastAnswer(thread, comment) !== undefined;
  const respond = thread.issue.state === 'open' ? onOpenIssue : onClosedIssue;
  const decision = isOvertaken ? NOTHING : respond(thread, settings, comment);
  const { actions, withoutTask: warning = [] } = noticedIn(thread, comment);
  // Only a follow-up's comment would carry the warning.
  const [now, withoutTask] = decision.task?.name === 'follow-up' ? [[], warning] : [warning, []];
  return { ...decision, actions: [...actions, ...decision.actions, ...now], withoutTask };
}
