import type { Action } from '../../gate/actions.ts';
import { shifted } from '../days.ts';
import type { History } from '../history.ts';
import { hasLabel } from '../labels.ts';
import { dataOf, ofKind } from '../markers.ts';
import { closingNotice, reopeningOnReply } from '../notices.ts';
import { byMaintainer, byReporter, commandOf, replies, type Thread } from '../thread.ts';
import { labelAsDuplicate, objectionsTo } from './duplicate.ts';
import { labelAsReleased } from './fixed.ts';
import { type Cause, oldestFirst, type Plan, upkeep } from './plan.ts';
import { answersSince, reportersLast } from './replies.ts';
import { causeOf, isExempt, type Rules, say } from './rules.ts';

type Comment = Thread['own'][number];

/** Counted from the warning, not from the closing: a reply can arrive between a sweep's last look and its write. */
function repliesAgainst(history: History, closing: Comment): Cause[] {
  const { own, comments } = history;
  if (closing.mark.kind === 'closed-unanswered') {
    const { created_at, id } = ofKind(own, 'reminder').at(-1) ?? closing;
    // The closing promises that any comment of the reporter reopens, so a bare command does too.
    const commands = comments.filter(
      (comment) => comment.id > id && byReporter(history, comment) && commandOf(history, comment)?.remark === '',
    );
    return [...commands.map(causeOf), ...answersSince(history, created_at, id)].sort(oldestFirst);
  }
  const notice = own.findLast((comment) => dataOf(comment).duplicate);
  const original = Number(closing.mark.data.of ?? (notice && dataOf(notice).duplicate));
  return objectionsTo(history, notice ?? closing, original);
}

/** The reporter's word reopens the issue. So do `/assistant not-duplicate`, and anyone's word that should have prevented the closing. */
function planReopening(history: History, closing: Comment): Plan {
  const { issue, names } = history;
  const against = repliesAgainst(history, closing);
  const withdrawals = history.comments.filter((comment) => commandOf(history, comment)?.name === 'not-duplicate');
  const isWithdrawal = ({ id }: Cause): boolean => withdrawals.some((comment) => causeOf(comment).id === id);
  const cause =
    reportersLast(history, against) ?? against.findLast((word) => word.at < closing.created_at || isWithdrawal(word));
  if (cause) {
    const key = cause.id === 'edited' ? cause.at : cause.id.replace('comment ', '');
    return { steps: [{ rule: 'reply', cause, actions: reopeningOnReply(history, key) }] };
  }
  const lastReply = replies(history).at(-1);
  const isUnheard = against.length > 0 && lastReply !== undefined && !byMaintainer(history, lastReply);
  const isUnfinished = closing.mark.kind === 'closed-duplicate' && hasLabel(issue, names.possible_duplicate);
  return upkeep(isUnfinished ? labelAsDuplicate(history) : [], isUnheard ? 'after-closing' : undefined);
}

function lock(thread: Thread, { settings, now }: Rules): Action[] {
  const { issue, events } = thread;
  const days = settings.lifecycle.lock_closed_after_days;
  if (days === 0 || !issue.closed_at || now < shifted(issue.closed_at, days)) return [];
  if (isExempt(issue, settings) || events.some(({ event }) => event === 'unlocked')) return [];
  return [
    say(thread, { kind: 'locked', key: issue.closed_at }, ({ locked }) => [locked]),
    { kind: 'lock', issue: issue.number },
  ];
}

function afterOurClosing(history: History, closing: Comment): Plan {
  if (closing.mark.kind !== 'released') return planReopening(history, closing);
  return upkeep(hasLabel(history.issue, history.names.fixed) ? labelAsReleased(history) : []);
}

/** Reopens what we closed too soon, sets the labels that a failure left, and in the end locks. */
export function planClosed(history: History, rules: Rules): Plan {
  const closing = closingNotice(history);
  const plan = closing && afterOurClosing(history, closing);
  return plan?.steps.some(({ actions }) => actions.length > 0) ? plan : upkeep(lock(history, rules), plan?.doubt);
}
