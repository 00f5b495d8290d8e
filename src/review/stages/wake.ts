import type { GitHubReader } from '../../github/reader.ts';
import { readIntakeTitle, WORKFLOWS } from '../workflows.ts';
import { type Candidate, groupOn } from './pulls.ts';
import type { Run } from './runs.ts';
import { type Sweep, sweep } from './sweep.ts';

/** Why the analysis runs. It is all that is taken from the intake run, and a fork can choose none of it. */
export type Wake =
  | { kind: 'head'; head: string; actor?: string }
  | { kind: 'queue'; head: string; base: string }
  | { kind: 'manual'; number: number }
  | { kind: 'sweep' };

export function wakeOf({ event, path, head_sha: head, head_branch, display_title, actor }: Run): Wake {
  const group = event === 'merge_group' ? groupOn(head_branch ?? '', head) : undefined;
  if (group) return { kind: 'queue', head, base: group.base };
  const number = event === 'workflow_dispatch' ? readIntakeTitle(display_title) : undefined;
  if (number !== undefined) return { kind: 'manual', number };
  const isRewind = event === 'push' && path.startsWith(WORKFLOWS.schedule.path);
  return isRewind || ['schedule', 'workflow_dispatch'].includes(event)
    ? { kind: 'sweep' }
    : { kind: 'head', head, actor: actor?.login };
}

export const groupOf = (wake: Wake): Candidate | undefined =>
  wake.kind === 'queue' ? { head: wake.head, base: wake.base } : undefined;

/** The heads that a wake-up call is about. */
export async function headsOf(
  github: GitHubReader,
  wake: Wake,
  all: readonly Candidate[],
  lanes: () => Promise<readonly string[]>,
): Promise<Sweep> {
  if (wake.kind === 'sweep') return sweep(github, all, lanes);
  const asked = wake.kind === 'manual' ? all.filter(({ pull }) => pull?.number === wake.number) : [wake];
  return { picked: asked.map(({ head }) => head), changed: [], unstamped: [] };
}
