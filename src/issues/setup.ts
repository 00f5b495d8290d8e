import { type Label, loadLabels } from '../config/labels.ts';
import type { Settings } from '../config/schema.ts';
import type { TrustedFiles } from '../config/source.ts';
import type { Target } from '../gate/actions.ts';
import type { Grant } from '../gate/grant.ts';
import { inGroups, namesOf } from './labels.ts';

/** What the default branch says about the assistant. */
export interface Setup {
  settings: Settings;
  labels: Label[];
}

export async function loadSetup(stage: { files: TrustedFiles; settings(): Promise<Settings> }): Promise<Setup> {
  return { settings: await stage.settings(), labels: await loadLabels(stage.files) };
}

/** Neither `event` nor `apply` can close or lock an issue, and `apply` can touch no label of a maintainer's decision. */
export function grantFor(stage: 'event' | 'apply', targets: readonly Target[], { settings, labels }: Setup): Grant {
  const shared = ['add-labels', 'remove-label', 'assign', 'reopen', 'comment'] as const;
  const own = { event: ['comment-state', 'react'], apply: ['set-type', 'discussion-comment'] } as const;
  const { duplicate, fixed: _fixed, ...states } = settings.labels;
  const onReopening = stage === 'event' ? [duplicate] : [];
  return {
    stage: `issues ${stage}`,
    permits: targets.map((target) => ({ target, actions: [...shared, ...own[stage]] })),
    labels: [
      ...Object.values(states),
      ...onReopening,
      ...namesOf(inGroups(labels, 'type', 'area', 'topic', 'priority')),
    ],
    assignees: labels.flatMap(({ owners }) => owners),
  };
}
