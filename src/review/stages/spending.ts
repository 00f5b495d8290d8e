import type { ReviewSettings } from '../../config/review.ts';
import type { Artifact } from '../../github/artifacts.ts';
import { GitHubError, hasStatus } from '../../github/errors.ts';
import { sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { DAY_MS } from '../../github/time.ts';
import { isReusable, type Opinion } from '../result.ts';
import { POSTPONED } from '../wording.ts';
import { ARTIFACTS } from '../workflows.ts';
import { type Entry, readAnalysis } from './artifact.ts';
import { type Memory, unpackOpinion } from './memory.ts';
import { type Charge, readOverlapping } from './overlap.ts';
import { authorOf, type Pull } from './pulls.ts';
import { readRun, whyForeign } from './runs.ts';

/** How long a finished analysis may wait to be published. */
const UNPUBLISHED_MS = 15 * 60_000;

/** The list runs from new to old, but GitHub does not promise it, so a few old entries do not end the search. */
const MOST_OLD_ENTRIES = 50;

const timeOf = ({ created_at }: Artifact): number => Date.parse(created_at ?? '');

/** Newest first. A fork's run can upload under any name, so those are left out. */
async function listPaid(github: GitHubReader, since: number): Promise<Artifact[]> {
  const found: Artifact[] = [];
  let old = 0;
  for await (const artifact of github.each('/repos/{owner}/{repo}/actions/artifacts', { name: ARTIFACTS.paid })) {
    const { expired, workflow_run: run } = artifact;
    if (timeOf(artifact) <= since) old += 1;
    else if (!expired && run?.head_repository_id === run?.repository_id) found.push(artifact);
    if (old === MOST_OLD_ENTRIES) break;
  }
  return found.sort((a, b) => timeOf(b) - timeOf(a));
}

interface ThisRun {
  id: number;
  /** It grows as the run goes on. */
  entries: readonly Entry[];
  open: readonly Pull[];
}

const chargesIn = (entries: readonly Entry[]): Charge[] => entries.flatMap(({ pull }) => (pull?.charged ? [pull] : []));

function reachedLimit(today: readonly Charge[], pull: Pull, settings: ReviewSettings, ever = 0): string | undefined {
  const { max_runs_per_pull_request, max_runs_per_author_per_day, max_runs_per_day } = settings;
  if (Math.max(ever, today.filter(({ number }) => number === pull.number).length) >= max_runs_per_pull_request) {
    return `${max_runs_per_pull_request} model runs for one pull request`;
  }
  if (today.filter(({ author }) => sameName(author, authorOf(pull))).length >= max_runs_per_author_per_day) {
    return `${max_runs_per_author_per_day} model runs a day for one author`;
  }
  return today.length >= max_runs_per_day ? `${max_runs_per_day} model runs a day` : undefined;
}

/**
 * What earlier runs paid for. It is read from their artifacts and not from our comments, because a run that a quick
 * push supersedes has spent money and posted nothing.
 */
export class Spending {
  readonly #github: GitHubReader;
  readonly #thisRun: ThisRun;
  readonly #entries = new Map<Artifact['id'], Entry[]>();

  constructor(github: GitHubReader, thisRun: ThisRun) {
    this.#github = github;
    this.#thisRun = thisRun;
  }

  async recall({ number }: Pull, memory: Memory | undefined, digest: string): Promise<Opinion | undefined> {
    const kept = memory?.opinion === undefined ? undefined : unpackOpinion(memory.opinion);
    if (kept?.digest === digest) return kept;
    // Opening and labelling come a second apart, and the first answer may not have reached the comment yet.
    for (const artifact of await this.#paidWithin(UNPUBLISHED_MS)) {
      const opinion = (await this.#read(artifact)).find(({ pull }) => pull?.number === number)?.review.opinion;
      if (opinion?.digest !== digest) continue;
      const run = await readRun(this.#github, Number(artifact.workflow_run?.id));
      if (!whyForeign(this.#github, run)) return isReusable(opinion) ? opinion : undefined;
    }
    return undefined;
  }

  async refusal(pull: Pull, memory: Memory | undefined, settings: ReviewSettings): Promise<string | undefined> {
    // Runs before artifacts: one that ends between the two reads is then seen by its artifact.
    const overlapping = await readOverlapping(this.#github, this.#thisRun.id, this.#thisRun.open);
    const spent = chargesIn(this.#thisRun.entries);
    for (const artifact of await this.#paidWithin(DAY_MS)) {
      spent.push(...chargesIn(await this.#read(artifact)));
      overlapping.delete(Number(artifact.workflow_run?.id));
    }
    const reached = reachedLimit(spent, pull, settings, memory?.charged);
    if (reached) return `The limit of ${reached} is reached. A maintainer can run the review again.`;
    return reachedLimit([...spent, ...[...overlapping.values()].flat()], pull, settings) && POSTPONED.reason;
  }

  async #paidWithin(milliseconds: number): Promise<Artifact[]> {
    return listPaid(this.#github, (await this.#github.now()).getTime() - milliseconds);
  }

  async #read(artifact: Artifact): Promise<Entry[]> {
    const entries =
      this.#entries.get(artifact.id) ??
      (await readAnalysis(this.#github, artifact).then(({ entries }) => entries, unlessOutage));
    this.#entries.set(artifact.id, entries);
    return entries;
  }
}

/** A damaged artifact must not stop every review for a day. If GitHub does not answer, nothing is spent on a guess. */
function unlessOutage(error: unknown): Entry[] {
  if (error instanceof GitHubError && !hasStatus(error, 404, 410)) throw error;
  return [];
}
