import type { Label } from '../../config/labels.ts';
import type { Action } from '../../gate/actions.ts';
import { sameName } from '../../github/issues.ts';
import type { Answer } from '../answers.ts';
import { addLabels, hasLabel, inGroups, namesOf, removeLabels } from '../labels.ts';
import { byMaintainer, byUs, labelEvents, type Thread } from '../thread.ts';

const SECURITY_RATIONALE = 'Chosen by the automated triage.';

/** The model's choice of labels. A repository may hold it for a maintainer's approval. */
function suggest({ issue }: Thread, names: readonly string[], reason: string | undefined): Action[] {
  return addLabels(issue, names, reason).map((action) => ({ ...action, isOpinion: true }));
}

/** Leaves out the labels that a person took off: that was a correction. */
export function notCorrected(thread: Thread, names: readonly string[]): string[] {
  return names.filter((name) => labelEvents(thread, 'unlabeled', name).every((event) => byUs(thread, event)));
}

/** A kind that the reporter's form or we chose may be replaced, and only before a maintainer has triaged the issue. */
function isReplaceable(thread: Thread, name: string): boolean {
  if (!hasLabel(thread.issue, thread.names.needs_triage)) return false;
  const added = labelEvents(thread, 'labeled', name).at(-1);
  if (!added || byUs(thread, added)) return true;
  return sameName(thread.issue.user?.login, added.actor?.login ?? '') && !byMaintainer(thread, thread.issue);
}

function setType(thread: Thread, { issue_type: type }: Label): Action[] {
  const { issue, events } = thread;
  const lastChange = events.findLast(({ event }) => event.startsWith('issue_type_'));
  const isOursToSet = lastChange ? byUs(thread, lastChange) : !issue.type;
  return type && isOursToSet ? [{ kind: 'set-type', issue: issue.number, type, optional: true }] : [];
}

function setPriority(thread: Thread, labels: readonly Label[], { priority, priority_rationale }: Answer): Action[] {
  const names = namesOf(inGroups(labels, 'priority'));
  const wasDecided =
    hasLabel(thread.issue, ...names) || names.some((name) => labelEvents(thread, 'unlabeled', name).length > 0);
  return wasDecided
    ? []
    : suggest(
        thread,
        names.filter((name) => name === priority),
        priority_rationale,
      );
}

/** The labels and the type that a triage or a follow-up chose, short of what people decided. */
export function labelling(thread: Thread, labels: readonly Label[], answer: Answer): Action[] {
  const { issue } = thread;
  const types = inGroups(labels, 'type');
  const otherKinds = namesOf(types).filter((name) => name !== answer.kind && hasLabel(issue, name));
  // An issue has one kind, so one that has to stay keeps the model's out.
  const kind = otherKinds.every((name) => isReplaceable(thread, name))
    ? types.find(({ name }) => name === answer.kind && notCorrected(thread, [name]).length > 0)
    : undefined;
  const chosen = notCorrected(thread, [
    ...(kind ? [kind.name] : []),
    ...(answer.areas ?? []),
    ...(answer.topics ?? []),
  ]);
  return [
    ...suggest(thread, chosen, answer.security_report ? SECURITY_RATIONALE : answer.label_rationale),
    ...(kind ? [...removeLabels(issue, otherKinds), ...setType(thread, kind)] : []),
    ...setPriority(thread, labels, answer),
  ];
}
