import type { Label, LabelGroup } from '../config/labels.ts';
import type { Settings } from '../config/schema.ts';
import type { Action } from '../gate/actions.ts';
import { hasName, type Issue, labelNames } from '../github/issues.ts';

/** What the project calls the labels that hold an issue's state. */
export type LabelNames = Settings['labels'];

/** An issue with one of these waits for its reporter. */
export const waitingLabels = ({ needs_info, stale }: LabelNames): string[] => [needs_info, stale];

export function hasLabel(issue: Pick<Issue, 'labels'>, ...names: string[]): boolean {
  return names.some((name) => hasName(labelNames(issue), name));
}

export function inGroups(labels: readonly Label[], ...groups: LabelGroup[]): Label[] {
  return labels.filter(({ group }) => groups.includes(group));
}

export function namesOf(labels: readonly Label[]): string[] {
  return labels.map(({ name }) => name);
}

/** Adds those that the issue lacks. */
export function addLabels(issue: Issue, names: readonly string[], reason?: string): Action[] {
  const labels = [...new Set(names)].filter((name) => !hasLabel(issue, name));
  return labels.length > 0 ? [{ kind: 'add-labels', issue: issue.number, labels, reason }] : [];
}

/** Removes those that the issue has. */
export function removeLabels(issue: Issue, names: readonly string[]): Action[] {
  return names
    .filter((name) => hasLabel(issue, name))
    .map((label) => ({ kind: 'remove-label', issue: issue.number, label }));
}
