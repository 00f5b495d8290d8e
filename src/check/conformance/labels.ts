import { LABELS_PATH, type Label } from '../../config/labels.ts';
import type { Settings } from '../../config/schema.ts';
import { hasName } from '../../github/issues.ts';
import { namesOf } from '../../issues/labels.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { type Problem, problem } from '../problem.ts';

/** The numbers of days that a label's description may name. */
function periodsOf({ name }: Label, { lifecycle, labels }: Settings): number[] | undefined {
  const { remind_after_days: remind, close_after_days: close, duplicate_grace_days: grace } = lifecycle;
  if (hasName([labels.needs_info, labels.stale], name)) return [remind, close, close - remind];
  if (hasName([labels.possible_duplicate, labels.duplicate], name)) return [grace];
  return undefined;
}

function wrongDays(label: Label, settings: Settings): string[] {
  const periods = periodsOf(label, settings);
  return [...label.description.matchAll(/(\d+)[ -]days?\b/gi)]
    .filter(([, days]) => periods?.includes(Number(days)) === false)
    .map(([words]) => `The description of "${label.name}" says "${words}", which is no period of [lifecycle].`);
}

export function labelProblems(labels: readonly Label[], settings: Settings): Problem[] {
  const missing = Object.values(settings.labels).filter((name) => !hasName(namesOf(labels), name));
  return [
    ...(missing.length > 0 ? [`These labels of the assistant are not defined: ${missing.join(', ')}.`] : []),
    ...(labels.some(({ group }) => group === 'type') ? [] : ['No label is in the group "type".']),
    ...labels.flatMap((label) => wrongDays(label, settings)),
  ].map((message) => problem(INSTALL.labels, LABELS_PATH, message));
}
