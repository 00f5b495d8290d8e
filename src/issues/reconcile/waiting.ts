import type { Action } from '../../gate/actions.ts';
import type { IssueComment } from '../../github/issues.ts';
import { isBot } from '../../github/roles.ts';
import { dateOf, latestOf, shifted } from '../days.ts';
import { type History, rewritesOf } from '../history.ts';
import { addLabels, hasLabel, removeLabels, waitingLabels } from '../labels.ts';
import { dataOf, ofKind } from '../markers.ts';
import { asksReporter, takesOn } from '../text/intent.ts';
import {
  byMaintainer,
  byReporter,
  byTeam,
  byUs,
  commandOf,
  labelEvents,
  lastReopening,
  removalsByOthers,
  replies,
  type Thread,
} from '../thread.ts';
import { type Doubt, NOTHING, type Plan, upkeep } from './plan.ts';
import { answersSince, reportersLast } from './replies.ts';
import { causeOf, isExempt, isTakenOn, LOOKBACK_DAYS, type Rules, say } from './rules.ts';

const DATE = /^\d{4}-\d\d-\d\d$/;
/** A reminder may come this late even where nothing shows that sweeps were running when it fell due. */
const LATE_REMINDER_DAYS = 3;
/** A maintainer who tidies the title or the body this soon after a question is still asking it. */
const TIDYING_DAYS = 1 / 24;

interface Wait {
  /** When the issue was said to wait: by its label, by the command, or by a question of ours. */
  askedAt: string;
  /** The same, or a later question or nudge from a maintainer. */
  start: string;
  reminders: Thread['own'];
}

const teamReplies = (thread: Thread): IssueComment[] => replies(thread).filter((reply) => byTeam(thread, reply));
const lastOrderToWait = (thread: Thread): string =>
  latestOf(thread.comments.filter((comment) => commandOf(thread, comment)?.name === 'waiting'));
const ownQuestions = ({ own }: Thread): Thread['own'] => own.filter((comment) => dataOf(comment).questions);

/** The day that a reminder named, if it named one. */
const closingDateOf = (reminder?: Thread['own'][number]): string | undefined =>
  DATE.exec(String(reminder?.mark.data.closes))?.[0];

function waitOf(thread: Thread): Wait {
  const { issue, own, names } = thread;
  const labelled = labelEvents(thread, 'labeled', names.needs_info);
  const askedAt = latestOf([issue, ...labelled, ...ownQuestions(thread), { created_at: lastOrderToWait(thread) }]);
  const start = latestOf([{ created_at: askedAt }, ...teamReplies(thread), ...removalsByOthers(thread, names.stale)]);
  return { askedAt, start, reminders: ofKind(own, 'reminder').filter(({ created_at }) => created_at > start) };
}

/**
 * The wait was overdue before any sweep saw it. Sweeps keep no state, so the first sight is the first reminder, or else
 * the present: a sweep that had seen the wait in time would have reminded by now.
 */
function isInherited({ start, reminders }: Wait, { settings, now, installedAt }: Rules): boolean {
  const { remind_after_days, close_after_days } = settings.lifecycle;
  const [first] = reminders;
  const named = closingDateOf(reminders.at(-1));
  // Whatever held the closing back for so long, the reminder no longer stands for it.
  if (named && dateOf(now, -close_after_days) > named) return true;
  const dueOn = dateOf(start, remind_after_days);
  if (!first && installedAt && dateOf(installedAt) > dueOn) return true;
  const lateDays = remind_after_days + LATE_REMINDER_DAYS;
  return (
    dateOf(first?.created_at ?? now) >
    dateOf(start, first || installedAt ? Math.max(close_after_days, lateDays) : lateDays)
  );
}

/** An act that was no answer, such as a new title, a ticked box or a command, still shows that someone is there. */
function wasTouchedSince(history: History, { askedAt, start }: Wait): boolean {
  const edits = [
    ...rewritesOf(history),
    ...history.comments
      .filter((comment) => byReporter(history, comment) || (byTeam(history, comment) && !commandOf(history, comment)))
      .map(({ updated_at, user }) => ({ at: updated_at, by: user?.login })),
  ];
  const tidiedBy = shifted(start, TIDYING_DAYS);
  return edits.some(({ at, by = '' }) => (byTeam(history, { user: { login: by } }) ? at > tidiedBy : at > askedAt));
}

/** A maintainer has said that the problem is real, or has written something since the question that is no question. */
function hasTeamsWord(thread: Thread, { askedAt }: Wait): boolean {
  const orderedAt = lastOrderToWait(thread);
  const said = teamReplies(thread).filter(({ created_at }) => created_at > orderedAt);
  return said.some(
    ({ body, created_at }) => takesOn(body) || (created_at > askedAt && !asksReporter(body, thread.issue.user?.login)),
  );
}

/** The label came after the last question had been answered. */
function wasAnsweredBeforeLabel(thread: Thread): boolean {
  const orders = thread.comments.filter((comment) => commandOf(thread, comment)?.name === 'waiting');
  const lastWord = Math.max(
    0,
    ...[...teamReplies(thread), ...ownQuestions(thread), ...orders].map(({ id }) => Number(id)),
  );
  return lastWord > 0 && replies(thread).some(({ id }) => id > lastWord);
}

/** Why silence is no reason to close this issue, if it is not. */
function doubtAbout(history: History, wait: Wait, rules: Rules): Doubt | undefined {
  const { issue } = history;
  if (!issue.user || issue.user.login === 'ghost' || isBot(issue.user)) return 'no-reporter';
  const isCaredFor =
    byMaintainer(history, issue) ||
    isExempt(issue, rules.settings) ||
    isTakenOn(history) ||
    wasTouchedSince(history, wait) ||
    wasAnsweredBeforeLabel(history) ||
    hasTeamsWord(history, wait);
  if (isCaredFor) return 'cared-for';
  return isInherited(wait, rules) ? 'inherited' : undefined;
}

/** A person with write access has labelled it or commented on it. */
function isSeen(thread: Thread): boolean {
  const labellers = thread.events.filter(({ event }) => event === 'labeled').map(({ actor }) => ({ user: actor }));
  return [...thread.comments, ...labellers].some((act) => byMaintainer(thread, act));
}

/** Other bots use the label `stale` too, and theirs is none of our business. */
function withdrawStale(thread: Thread, doubt?: Doubt): Plan {
  const { issue, own, names } = thread;
  const labelling = labelEvents(thread, 'labeled', names.stale).at(-1);
  const isOurs = byUs(thread, labelling) && ofKind(own, 'reminder').length > 0;
  const actions = isOurs ? removeLabels(issue, [names.stale]) : [];
  const nudge = teamReplies(thread).findLast(({ created_at }) => labelling && created_at >= labelling.created_at);
  return nudge ? { steps: [{ rule: 'reply', cause: causeOf(nudge), actions }], doubt } : upkeep(actions, doubt);
}

/** Reminds, and closes no sooner than on the day that the reminder named. */
function remindOrClose(thread: Thread, { start, reminders }: Wait, { settings, now }: Rules): Action[] {
  const { issue, names } = thread;
  const { remind_after_days, close_after_days, close_unanswered } = settings.lifecycle;
  const mayClose = close_unanswered && isSeen(thread);
  const reminder = reminders.at(-1);
  const named = closingDateOf(reminder);
  const stale = addLabels(issue, [names.stale]);
  if (!reminder || (mayClose && !named)) {
    const closes = mayClose ? dateOf(now, close_after_days - remind_after_days) : undefined;
    const data = { closes, unseen: isSeen(thread) ? undefined : true };
    const mark = { kind: 'reminder', key: closes ? start : `${start} open`, data } as const;
    return [
      say(thread, mark, (words) => [closes ? `${words.reminder} ${words.closesOn(closes)}` : words.reminder]),
      ...stale,
    ];
  }
  const today = dateOf(now);
  if (!mayClose || !named || today < named || today < dateOf(start, close_after_days)) return stale;
  return [
    say(thread, { kind: 'closed-unanswered', key: start }, ({ unanswered }) => [unanswered]),
    { kind: 'close', issue: issue.number, reason: 'not_planned' },
  ];
}

/** For an open issue. Anyone's answer ends its wait, and only the silence of everyone closes it. */
export function planWaiting(history: History, rules: Rules): Plan {
  const { issue, names } = history;
  if (!hasLabel(issue, names.needs_info)) return hasLabel(issue, names.stale) ? withdrawStale(history) : NOTHING;
  const wait = waitOf(history);
  const lastOrder = history.comments.findLast((comment) => commandOf(history, comment)?.name === 'waiting');
  const lastQuestion = Math.max(Number(lastOrder?.id ?? 0), Number(ownQuestions(history).at(-1)?.id ?? 0));
  const answers = answersSince(history, wait.askedAt, lastQuestion);
  const reopenedAt = lastReopening(history);
  const endedAt = answers.at(-1)?.at ?? (reopenedAt > wait.askedAt ? reopenedAt : undefined);
  if (endedAt) {
    // The label of a wait that ended long before our time may have been left on purpose.
    if (endedAt < shifted(rules.now, -LOOKBACK_DAYS) && isInherited(wait, rules)) return upkeep([], 'inherited');
    const cause = reportersLast(history, answers) ?? answers.at(-1);
    const actions = removeLabels(issue, waitingLabels(names));
    return cause ? { steps: [{ rule: 'reply', cause, actions }] } : upkeep(actions);
  }
  if (dateOf(rules.now) < dateOf(wait.start, rules.settings.lifecycle.remind_after_days)) {
    return wait.reminders.length > 0 ? NOTHING : withdrawStale(history);
  }
  const doubt = doubtAbout(history, wait, rules);
  return doubt ? withdrawStale(history, doubt) : upkeep(remindOrClose(history, wait, rules));
}
