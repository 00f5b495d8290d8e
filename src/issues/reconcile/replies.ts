import { sameName } from '../../github/issues.ts';
import { addressesAssistant } from '../command.ts';
import { shifted } from '../days.ts';
import { saysWhatItSaid } from '../form.ts';
import type { History } from '../history.ts';
import { hasLabel, removeLabels } from '../labels.ts';
import { dataOf, ofKind } from '../markers.ts';
import { closingNotice } from '../notices.ts';
import {
  byMaintainer,
  byReporter,
  byTeam,
  commandOf,
  lastAnswer,
  removalsByOthers,
  replies,
  runsOn,
} from '../thread.ts';
import { type Cause, oldestFirst, type Step } from './plan.ts';
import { causeOf, isFresh, isTrigger, openingOf, type Rules } from './rules.ts';

/**
 * What the reporter, and others outside the team, have said from this time on: new comments, edited ones, and the
 * reporter's edit of the body. Oldest first. `afterId` settles the order of comments within one second.
 */
export function answersSince(history: History, time: string, afterId: number | bigint = 0): Cause[] {
  const { issue, edit } = history;
  const comments = replies(history)
    .filter((reply) => byReporter(history, reply) || !byTeam(history, reply))
    .flatMap((reply) => {
      if (reply.created_at >= time && reply.id > afterId) return causeOf(reply);
      return reply.updated_at > reply.created_at && reply.updated_at >= time
        ? { ...causeOf(reply), at: reply.updated_at }
        : [];
    });
  const isAnswer = edit && edit.at >= time && sameName(edit.by, issue.user?.login ?? '') && !saysWhatItSaid(history);
  return [...comments, ...(isAnswer ? [{ id: 'edited' as const, ...edit }] : [])].sort(oldestFirst);
}

/** Of several answers in quick succession the last one acts, so that together they cost one run. */
export const reportersLast = ({ issue }: History, answers: readonly Cause[]): Cause | undefined =>
  answers.findLast(({ by }) => by !== undefined && sameName(issue.user?.login, by));

/** A run on a maintainer's own issue leaves no record, so only its own event can start it. */
function mayStart(history: History, cause: Cause, rules: Rules): boolean {
  if (byMaintainer(history, history.issue)) return isTrigger(history, cause);
  return isFresh(history, cause, rules) || hasLabel(history.issue, history.names.deferred);
}

/** The answer came with `/assistant again`, and the triage that this starts reads it. */
function isReadByTriage(history: History, cause: Cause): boolean {
  const comment = history.comments.find((given) => causeOf(given).id === cause.id);
  if (!comment || commandOf(history, comment)?.name !== 'again') return false;
  // On an open issue the command has had its turn by now. On a closed one it comes after the reopening.
  const isWaiting = history.issue.state === 'closed' && runsOn(history, 'again').length === 0;
  return isWaiting || runsOn(history, 'again').some(({ at }) => at * 1000 >= Date.parse(cause.at));
}

/** Due when the reporter has answered our question, rounds are left, and no maintainer has taken over. */
function followUp(history: History, rules: Rules): Step[] {
  const { issue, own, names } = history;
  const asked = ofKind(own, 'analysis', 'follow-up').at(-1);
  if (!asked || !dataOf(asked).questions) return [];
  const cause = reportersLast(history, answersSince(history, asked.created_at, asked.id));
  const posted = ofKind(own, 'follow-up').length;
  const isOver =
    Math.max(posted, runsOn(history, 'follow-up').length) >= rules.settings.lifecycle.max_follow_ups ||
    runsOn({ own: own.filter(({ id }) => id >= asked.id) }, 'follow-up').length > 0 ||
    replies(history, asked).some((reply) => byMaintainer(history, reply)) ||
    removalsByOthers(history, names.needs_info).some(({ created_at }) => created_at >= asked.created_at);
  if (!cause || isOver || isReadByTriage(history, cause) || !mayStart(history, cause, rules)) return [];
  const task = { name: 'follow-up', number: issue.number, comment: Number(asked.id), key: String(posted + 1) } as const;
  return [{ rule: 'reply', cause, actions: [], task, counts: 'follow-up' }];
}

/** Due for the reporter's latest comment, within the days and the replies that a release allows. */
function releaseReply(history: History, notice: History['own'][number], rules: Rules): Step[] {
  const { lifecycle, engine } = rules.settings;
  const reply = lastAnswer(history, notice);
  if (!reply || reply.created_at > shifted(notice.created_at, lifecycle.reopen_after_release_days)) return [];
  const runsSince = ({ created_at }: typeof reply): number =>
    runsOn(history, 'release-reply').filter(({ at }) => at * 1000 >= Date.parse(created_at)).length;
  const cause = causeOf(reply);
  if (runsSince(reply) > 0 || runsSince(notice) >= engine.release_replies || !mayStart(history, cause, rules))
    return [];
  const task = { name: 'release-reply', number: history.issue.number, comment: Number(reply.id) } as const;
  return [{ rule: 'reply', cause, actions: [], task, counts: 'release-reply' }];
}

/** Whether a maintainer asked the reporter something. A "no" leaves no record, so only the comment's own event asks. */
function maintainerReply(history: History): Step[] {
  const { issue, names } = history;
  const comment = replies(history).find((reply) => isTrigger(history, causeOf(reply)));
  if (!comment || addressesAssistant(comment.body)) return [];
  if (!byMaintainer(history, comment) || byMaintainer(history, issue)) return [];
  const task = { name: 'maintainer-reply', number: issue.number, comment: Number(comment.id) } as const;
  return hasLabel(issue, names.needs_info) ? [] : [{ rule: 'reply', cause: causeOf(comment), actions: [], task }];
}

/** The questions for the model that people's replies have raised. */
export function replyTasks(history: History, rules: Rules): Step[] {
  if (history.issue.state === 'open') return [...followUp(history, rules), ...maintainerReply(history)];
  const notice = closingNotice(history);
  if (notice?.mark.kind === 'released') return releaseReply(history, notice, rules);
  // The answer reopens the issue in the same step.
  return notice?.mark.kind === 'closed-unanswered' ? followUp(history, rules) : [];
}

/** Takes the label off an issue that no longer has a task to wait for. */
export function endOfDeferral(history: History, { hasModel }: Rules, steps: readonly Step[]): Step[] {
  if (!hasModel || history.trigger || steps.some(({ counts }) => counts)) return [];
  return [
    { rule: 'opening', cause: openingOf(history), actions: removeLabels(history.issue, [history.names.deferred]) },
  ];
}
