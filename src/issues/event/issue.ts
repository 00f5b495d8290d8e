import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import { sameName } from '../../github/issues.ts';
import { Scanner } from '../../scan/scanner.ts';
import { containsSecret } from '../../scan/secrets.ts';
import { assignOwners, formLabels, isMuted, isOptedOut, saysTheSame } from '../form.ts';
import { addLabels, hasLabel, LABEL, namesOf, removeLabels, WAITING_LABELS } from '../labels.ts';
import { ofKind } from '../markers.ts';
import { isSecretWarning, warnOfSecret } from '../notices.ts';
import type { Setup } from '../setup.ts';
import { byMaintainer, labelEvents, type Thread, textOf } from '../thread.ts';
import type { Decision } from './decision.ts';
import { followUp } from './due.ts';
import type { EventNamed } from './payload.ts';

const notRemoved = (thread: Thread, names: string[]): string[] =>
  names.filter((name) => labelEvents(thread, 'unlabeled', name).length === 0);

/** The label for a stranger's text in which the rules are certain of an injection. */
export function injectionLabel(text: string): string[] {
  const scanner = new Scanner();
  scanner.scanText(text, { file: 'issue', origin: 'untrusted' });
  const { findings } = scanner.report();
  const isCertain = findings.some(
    ({ category, confidence }) => category === 'prompt_injection' && confidence === 'certain',
  );
  return isCertain ? [LABEL.injection] : [];
}

function suspicionOf(thread: Thread): string[] {
  return byMaintainer(thread, thread.issue) ? [] : notRemoved(thread, injectionLabel(textOf(thread)));
}

/** What every new issue gets. `body` is the text as it was opened: a box that was ticked then counts as well. */
export function intake(thread: Thread, { settings, labels }: Setup, body = thread.issue.body): Action[] {
  const areas = formLabels(thread.issue.body, settings.forms, labels);
  const names = [
    ...namesOf(areas),
    ...(isOptedOut(body, settings.forms) || isMuted(thread, settings.forms) ? [LABEL.muted] : []),
    ...suspicionOf(thread),
    LABEL.needsTriage,
  ];
  return [...assignOwners(thread, areas), ...addLabels(thread.issue, notRemoved(thread, names))];
}

export function opened(thread: Thread, setup: Setup, event: EventNamed<'issues'>): Decision {
  const { issue, own } = thread;
  const actions = intake(thread, setup, event.issue.body);
  if (ofKind(own, 'analysis', 'queued').length > 0) return { actions };
  const withoutTask = warnOfSecret(thread, textOf(thread));
  const isLeftOut =
    byMaintainer(thread, issue) ||
    isOptedOut(event.issue.body, setup.settings.forms) ||
    hasLabel(issue, LABEL.deferred);
  if (isLeftOut) return { actions, withoutTask };
  return { actions, withoutTask, task: { name: 'triage', number: issue.number }, counts: 'as-new' };
}

/** What the title and the body lead to as they stand, whichever edit brought it in. */
export function noticedInBody(thread: Thread, { forms }: Settings): Decision {
  const { issue, own } = thread;
  return {
    actions: addLabels(issue, [...(isMuted(thread, forms) ? [LABEL.muted] : []), ...suspicionOf(thread)]),
    withoutTask: own.some(isSecretWarning) ? [] : warnOfSecret(thread, textOf(thread)),
  };
}

export function edited(thread: Thread, { settings }: Setup, event: EventNamed<'issues'>): Decision {
  const { issue } = thread;
  const [before, after] = [event.changes?.body, event.issue.body];
  const isTicked = before && isOptedOut(after, settings.forms) && !isOptedOut(before.from, settings.forms);
  const actions = addLabels(issue, [...(isTicked ? [LABEL.muted] : []), ...suspicionOf(thread)]);
  const isAnswer = before && sameName(issue.user?.login, event.sender.login) && !saysTheSame(before.from, after);
  const isPasted = before && !containsSecret(before.from ?? '');
  const withoutTask = isPasted ? warnOfSecret(thread, after ?? '') : [];
  if (!isAnswer || issue.state === 'closed' || !hasLabel(issue, ...WAITING_LABELS)) return { actions, withoutTask };
  return {
    withoutTask,
    actions: [...actions, ...removeLabels(issue, WAITING_LABELS)],
    ...(isTicked ? {} : followUp(thread, settings)),
  };
}
