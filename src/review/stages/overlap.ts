import { orMissing } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { readReviewTitle, WORKFLOWS } from '../workflows.ts';
import { authorOf, type Candidate, reviewableAt } from './pulls.ts';
import { readRun } from './runs.ts';
import { MOST_PICKED_UP } from './sweep.ts';
import { wakeOf } from './wake.ts';

/** A model run that counts against the caps. Whose it is may be unknown while it has not ended. */
export interface Charge {
  number?: number;
  author?: string;
}

async function mostSpentBy(github: GitHubReader, title: string, all: readonly Candidate[]): Promise<Charge[]> {
  const cause = readReviewTitle(title);
  const intake = cause && (await orMissing(readRun(github, cause.run)));
  const wake = intake && wakeOf(intake);
  if (wake?.kind === 'queue' || wake?.kind === 'manual') return [];
  if (wake?.kind === 'sweep') return Array.from({ length: MOST_PICKED_UP }, () => ({}));
  const pulls = cause ? reviewableAt(all, cause.head).flatMap(({ pull }) => pull ?? []) : [];
  // If the head has moved on, the run may still be paying for it.
  if (pulls.length === 0) return [{ author: wake?.actor }];
  return pulls.map((pull) => ({ number: pull.number, author: authorOf(pull) }));
}

/**
 * The most that each other running analysis may spend, by its id. A run is listed before it counts, so of two that
 * overlap at least one sees the other.
 */
export async function readOverlapping(
  github: GitHubReader,
  thisRun: number,
  all: readonly Candidate[],
): Promise<Map<number, Charge[]>> {
  const running = { workflow_id: WORKFLOWS.review.path.replace(/.*\//, ''), status: 'in_progress' } as const;
  const runs = await orMissing(github.list('/repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs', running));
  const charges = new Map<number, Charge[]>();
  for (const { id, event, display_title } of runs ?? []) {
    // A fork's copy of the workflow is listed too, and has no key.
    if (id !== thisRun && event === 'workflow_run')
      charges.set(Number(id), await mostSpentBy(github, display_title, all));
  }
  return charges;
}
