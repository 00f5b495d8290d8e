import type { FileChange } from '../../../git/change.ts';
import type { ChangeMatch, ChangeRules } from '../../rule.ts';
import type { Task } from '../../tasks/task.ts';
import { MAY_BE_UNPINNED, onlyMovesPins, pinMatches } from './pins.ts';
import { WORKFLOW } from './rules.ts';
import { warnOnlyMatches } from './warn-only.ts';

const WORKFLOW_OR_ACTION = /(?:^|\/)(?:\.github\/workflows\/[^/]+|action)\.ya?ml$/i;

function wants({ path, status }: FileChange): boolean {
  const last = path[path.length - 1];
  return (last === 'l' || last === 'L') && status !== 'deleted' && WORKFLOW_OR_ACTION.test(path);
}

const { unpinned, loosenedPin, ...parsedRules } = WORKFLOW;

const lines: ChangeRules = {
  rules: [unpinned, loosenedPin],
  anchors: [],
  wants,
  inspect(change): ChangeMatch[] {
    const added = change.added.toString('latin1');
    return [...(MAY_BE_UNPINNED.test(added) ? pinMatches(change.hunks()) : []), ...warnOnlyMatches(change, added)];
  },
};

const jobs: ChangeRules<Task> = {
  rules: Object.values(parsedRules),
  anchors: [],
  wants,
  async inspect(change) {
    // A file that is moved here starts to run, though no line of it changes.
    const arrives = change.status === 'added' || !WORKFLOW_OR_ACTION.test(change.oldPath ?? change.path);
    if (!arrives && onlyMovesPins(change.hunks())) return [];
    const versions = await change.versions();
    return {
      kind: 'workflow',
      changes: [change],
      versions: versions && arrives ? { ...versions, before: '' } : versions,
    };
  },
};

export const workflowRules: readonly ChangeRules<Task>[] = [jobs, lines];
