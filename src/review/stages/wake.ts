import { sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { isOwnStatus, readStatuses } from '../../github/statuses.ts';
import { POSTPONED } from '../wording.ts';
import { readIntakeTitle, STATUS_CONTEXT } from '../workflows.ts';
import { type Pull, readyAt } from './pulls.ts';
import type { Run } from './runs.ts';

const QUEUE_BRANCH = /^gh-readonly-queue\/(.+)\/pr-\d+-[\da-f]+$/;
const MOST_LOOKED_AT = 200;
export const MOST_PICKED_UP = 10;

/** Why the analysis runs. It is all that is taken from the intake run, and a fork can choose none of it. */
export type Wake =
  | { kind: 'head'; head: string; actor?: string }
  | { kind: 'queue'; head: string; base: string }
  | { kind: 'manual'; number: number }
  | { kind: 'sweep' };

export function wakeOf({ event, head_sha: head, head_branch, display_title, actor }: Run): Wake {
  const base = event === 'merge_group' ? QUEUE_BRANCH.exec(head_branch ?? '')?.[1] : undefined;
  if (base) return { kind: 'queue', head, base };
  const number = event === 'workflow_dispatch' ? readIntakeTitle(display_title) : undefined;
  if (number !== undefined) return { kind: 'manual', number };
  return ['schedule', 'workflow_dispatch'].includes(event)
    ? { kind: 'sweep' }
    : { kind: 'head', head, actor: actor?.login };
}

/**
 * An edit wakes nothing if the pull request has a conflict, says `[skip ci]` or deletes the intake workflow, so a
 * verdict that is older than the last update is stale. An error is not: trying again would cost at every comment.
 */
async function standingOf(github: GitHubReader, { head, updated_at }: Pull): Promise<'missing' | 'stale' | 'current'> {
  const latest = (await readStatuses(github, head.sha)).find(({ context }) => sameName(context, STATUS_CONTEXT));
  if (!latest || !isOwnStatus(github, latest) || latest.description?.endsWith(POSTPONED.headline)) return 'missing';
  return latest.state !== 'error' && Date.parse(latest.created_at) < Date.parse(updated_at) ? 'stale' : 'current';
}

/** Those without a status go first, because any comment makes a verdict stale. */
async function unreviewedHeads(github: GitHubReader, open: readonly Pull[]): Promise<string[]> {
  const ready = open.filter(({ draft }) => !draft).sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at));
  const heads = { missing: new Set<string>(), stale: new Set<string>(), current: new Set<string>() };
  for (const pull of ready.slice(0, MOST_LOOKED_AT)) {
    if (heads.missing.size === MOST_PICKED_UP) break;
    heads[await standingOf(github, pull)].add(pull.head.sha);
  }
  return [...heads.missing, ...heads.stale].slice(0, MOST_PICKED_UP);
}

async function headsOf(github: GitHubReader, wake: Wake, open: readonly Pull[]): Promise<string[]> {
  if (wake.kind === 'sweep') return unreviewedHeads(github, open);
  if (wake.kind !== 'manual') return [wake.head];
  return open.filter(({ number }) => number === wake.number).map(({ head }) => head.sha);
}

/** The pull requests that a wake-up call is about, with all that share a head with them. */
export async function pullsOf(github: GitHubReader, wake: Wake, open: readonly Pull[]): Promise<Pull[]> {
  return (await headsOf(github, wake, open)).flatMap((head) => readyAt(open, head));
}
