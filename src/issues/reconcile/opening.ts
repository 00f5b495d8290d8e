import type { Action } from '../../gate/actions.ts';
import { isBot } from '../../github/roles.ts';
import { assignOwners, formLabels } from '../form.ts';
import type { History } from '../history.ts';
import { addLabels, hasLabel, namesOf } from '../labels.ts';
import { ofKind } from '../markers.ts';
import { byMaintainer, labelEvents, replies, runsOn, type Thread } from '../thread.ts';
import type { Step } from './plan.ts';
import { isFresh, isTrigger, openingOf, type Rules } from './rules.ts';
import { bodyLabels } from './screening.ts';

/** What every new issue gets, short of the labels that someone has taken off. */
function intake(history: History, rules: Rules): Action[] {
  const { issue, names } = history;
  const areas = formLabels(issue.body, rules.settings.forms, rules.labels);
  const wanted = [...namesOf(areas), ...bodyLabels(history, rules), names.needs_triage];
  const labels = wanted.filter((name) => labelEvents(history, 'unlabeled', name).length === 0);
  return [...assignOwners(history, areas), ...addLabels(issue, labels)];
}

function lacksTriage(thread: Thread): boolean {
  const { issue, own } = thread;
  if (issue.state === 'closed' || byMaintainer(thread, issue)) return false;
  const hasRun = ofKind(own, 'analysis').length + runsOn(thread, 'triage', 'retry', 'again').length > 0;
  return !hasRun && !replies(thread).some((reply) => byMaintainer(thread, reply));
}

/** A new issue's labels and its triage. */
export function openingSteps(history: History, rules: Rules, mayAsk: boolean): Step[] {
  const { issue, names } = history;
  const step = { rule: 'opening', cause: openingOf(history) } as const;
  const isOwed = mayAsk && lacksTriage(history);
  const isDeferred = hasLabel(issue, names.deferred);
  const task = { name: 'triage', number: issue.number } as const;
  if (isTrigger(history, step.cause)) {
    return [{ ...step, actions: intake(history, rules), ...(isOwed && !isDeferred && { task, counts: 'as-new' }) }];
  }
  if (isDeferred) return isOwed ? [{ ...step, actions: [], task, counts: 'triage' }] : [];
  const isStrangers = !byMaintainer(history, issue) && !isBot(issue.user);
  const isSettled = issue.state === 'closed' || hasLabel(issue, names.failed, names.invalid);
  if (!isStrangers || isSettled || !isFresh(history, step.cause, rules)) return [];
  // With its label, the issue has had its own run, and only the result was lost.
  if (labelEvents(history, 'labeled', names.needs_triage).length > 0) {
    return isOwed ? [{ ...step, actions: [], task, counts: 'retry' }] : [];
  }
  return [{ ...step, actions: [...addLabels(issue, isOwed ? [names.deferred] : []), ...intake(history, rules)] }];
}
