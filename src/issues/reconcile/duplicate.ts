import type { Action } from '../../gate/actions.ts';
import type { IssueComment } from '../../github/issues.ts';
import { issueLink } from '../../markdown/parts.ts';
import { shifted } from '../days.ts';
import { type History, rewritesOf } from '../history.ts';
import { addLabels, hasLabel, removeLabels, waitingLabels } from '../labels.ts';
import { languageOf } from '../language.ts';
import { type Notice, standingNotice } from '../notices.ts';
import { acceptsNotice } from '../text/intent.ts';
import { byMaintainer, byUs, commandOf, labelEvents, lastReopening, replies, type Thread } from '../thread.ts';
import { wordingIn } from '../wording.ts';
import { type Cause, NOTHING, type Plan, upkeep } from './plan.ts';
import { causeOf, isExempt, isTakenOn, type Rules, say } from './rules.ts';

/** A reporter who gives any command has not accepted the notice. A maintainer's others are about something else. */
function isObjectingCommand(thread: Thread, comment: IssueComment): boolean {
  const command = commandOf(thread, comment);
  return command !== undefined && (command.name === 'not-duplicate' || !byMaintainer(thread, comment));
}

/** What people wrote or edited after a notice, other than plain thanks and agreement. */
export function objectionsTo(thread: Thread, notice: IssueComment, original: number): Cause[] {
  const said = new Set(replies(thread));
  const objects = (comment: IssueComment): boolean =>
    isObjectingCommand(thread, comment) ||
    (said.has(comment) && !acceptsNotice(original, commandOf(thread, comment)?.remark ?? comment.body));
  return thread.comments
    .filter(({ id, updated_at }) => id > notice.id || updated_at > notice.created_at)
    .filter(objects)
    .map((comment) => ({ ...causeOf(comment), at: comment.updated_at }));
}

function isDisputed(history: History, { comment, isNamed }: Notice): boolean {
  const { issue, events } = history;
  const since = comment.created_at;
  if (history.hasThumbsDown || rewritesOf(history).some(({ at }) => at > since)) return true;
  if (!isNamed) return lastReopening(history) !== '' || byMaintainer(history, issue) || isTakenOn(history);
  // A maintainer who names an original knows what happened before.
  return events.some(
    ({ event, created_at }) => ['reopened', 'assigned', 'milestoned'].includes(event) && created_at > since,
  );
}

export function labelAsDuplicate({ issue, names }: Thread): Action[] {
  return [
    ...addLabels(issue, [names.duplicate]),
    ...removeLabels(issue, [names.needs_triage, ...waitingLabels(names), names.possible_duplicate]),
  ];
}

/** The labels change after the closing, so that an open issue is never called a duplicate. */
function closeAsDuplicate(thread: Thread, { comment, original }: Notice): Action[] {
  const mark = { kind: 'closed-duplicate', key: String(comment.id), data: { of: original } } as const;
  return [
    say(thread, mark, ({ duplicate }) => duplicate(issueLink(original))),
    { kind: 'close', issue: thread.issue.number, reason: 'duplicate', original },
    ...labelAsDuplicate(thread),
  ];
}

/** Without a notice the label closes nothing. A person's stays; ours, whose notice failed, goes with the next comment. */
function repliesToLabel(thread: Thread): IssueComment[] {
  const labelling = labelEvents(thread, 'labeled', thread.names.possible_duplicate).at(-1);
  return replies(thread).filter(
    ({ created_at }) => labelling && byUs(thread, labelling) && created_at >= labelling.created_at,
  );
}

/** For an open issue. A notice closes it once its days are over, unless anyone has objected. */
export function planDuplicate(history: History, { settings, now }: Rules): Plan {
  const { issue, names, originals } = history;
  if (!hasLabel(issue, names.possible_duplicate)) return NOTHING;
  const withdrawal = removeLabels(issue, [names.possible_duplicate]);
  const notice = standingNotice(history);
  const objection = (
    notice ? objectionsTo(history, notice.comment, notice.original) : repliesToLabel(history).map(causeOf)
  ).at(-1);
  if (objection) return { steps: [{ rule: 'reply', cause: objection, actions: withdrawal }] };
  if (!notice || !settings.lifecycle.close_duplicates) return NOTHING;
  const { comment, original, isNamed } = notice;
  const isDue = now >= shifted(comment.created_at, settings.lifecycle.duplicate_grace_days);
  // A notice from when closing was off has warned nobody.
  const isUnannounced = comment.body.includes(wordingIn(languageOf([comment])).duplicateStays);
  if (isExempt(issue, settings) || isUnannounced) return upkeep([], isDue ? 'cared-for' : undefined);
  if (isDisputed(history, notice)) return upkeep(withdrawal);
  const standing = isDue ? originals.get(original) : undefined;
  if (!standing) return NOTHING;
  const qualifies = standing === 'vouched' || (standing === 'open' && isNamed);
  return upkeep(qualifies ? closeAsDuplicate(history, notice) : withdrawal);
}
