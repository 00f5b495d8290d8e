import type { ReviewSettings } from '../../config/review.ts';
import type { Artifact } from '../../github/artifacts.ts';
import { GitHubError, hasStatus } from '../../github/errors.ts';
import { sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { DAY_MS } from '../../github/time.ts';
import type { Opinion } from '../result.ts';
import { POSTPONED } from '../wording.ts';
import { ARTIFACTS } from '../workflows.ts';
import { type Analysis, type Entry, readAnalysis, type Tally } from './artifact.ts';
import { type Memory, unpackOpinion } from './memory.ts';
import { type Charge, readOverlapping } from './overlap.ts';
import { authorOf, type Candidate, type Pull } from './pulls.ts';
import { readRun, whyForeign } from './runs.ts';

/** How long a finished analysis may wait to be published, and how many may be waiting. */
const UNPUBLISHED_MS = 15 * 60_000;
const MOST_UNPUBLISHED = 3;

/** The list runs from new to old, but GitHub does not promise it, so a few old entries do not end the search. */
const MOST_OLD_ENTRIES = 50;

const timeOf = ({ created_at }: Artifact): number => Date.parse(created_at ?? '');

/** Newest first. A fork's run can upload under any name, so those are left out. */
async function listRecent(github: GitHubReader, name: string, milliseconds: number): Promise<Artifact[]> {
  const since = (await github.now()).getTime() - milliseconds;
  const found: Artifact[] = [];
  let old = 0;
  for await (const artifact of github.each('/repos/{owner}/{repo}/actions/artifacts', { name })) {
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
  candidates: readonly Candidate[];
}

function chargesIn(entries: readonly Entry[]): Tally[number]['charges'] {
  return entries.flatMap(({ pull }) => (pull?.charged ? { number: pull.number, author: pull.author } : []));
}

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
 * push supersedes has spent money and posted nothing. Each artifact repeats the day's tally, so the newest one usually
 * answers for all, however many there are.
 */
export class Spending {
  /** The charges of the last day, as far as this run has read them. */
  tally: Tally = [];
  readonly #github: GitHubReader;
  readonly #thisRun: ThisRun;
  readonly #analyses = new Map<Artifact['id'], Analysis | undefined>();

  constructor(github: GitHubReader, thisRun: ThisRun) {
    this.#github = github;
    this.#thisRun = thisRun;
  }

  /** The model's last opinion of a pull request. A push or a label can come before that has reached the comment. */
  async recall({ number }: Pull, memory: Memory | undefined, isCapped: boolean): Promise<Opinion | undefined> {
    let last = memory?.opinion === undefined ? undefined : unpackOpinion(memory.opinion);
    const charged = (await this.#chargedToday()).find(({ charges }) => charges.some((paid) => paid.number === number));
    const uncapped = isCapped ? [] : await listRecent(this.#github, ARTIFACTS.uncapped, UNPUBLISHED_MS);
    for (const artifact of [...(charged ? [charged.artifact] : []), ...uncapped.slice(0, MOST_UNPUBLISHED)]) {
      const entry = (await this.#read(artifact))?.entries.find(({ pull }) => pull?.number === number);
      const opinion = entry?.review.opinion;
      if (!opinion || (last && (opinion.at ?? 0) <= (last.at ?? 0))) continue;
      if (!whyForeign(this.#github, await readRun(this.#github, Number(artifact.workflow_run?.id)))) last = opinion;
    }
    return last;
  }

  async refusal(pull: Pull, memory: Memory | undefined, settings: ReviewSettings): Promise<string | undefined> {
    // Runs before artifacts: one that ends between the two reads is then seen by its artifact.
    const overlapping = await readOverlapping(this.#github, this.#thisRun.id, this.#thisRun.candidates);
    const spent = chargesIn(this.#thisRun.entries);
    for (const { artifact, charges } of await this.#chargedToday()) {
      spent.push(...charges);
      overlapping.delete(Number(artifact.workflow_run?.id));
    }
    const reached = reachedLimit(spent, pull, settings, memory?.charged);
    if (reached) return `The limit of ${reached} is reached. A maintainer can run the review again.`;
    return reachedLimit([...spent, ...[...overlapping.values()].flat()], pull, settings) && POSTPONED.reason;
  }

  /** Newest first. An artifact is downloaded only if no newer one has counted it. */
  async #chargedToday(): Promise<{ artifact: Artifact; charges: Tally[number]['charges'] }[]> {
    const known = new Map(this.tally.map(({ artifact, charges }) => [artifact, charges]));
    const listed = await listRecent(this.#github, ARTIFACTS.paid, DAY_MS);
    for (const artifact of listed) {
      if (known.has(Number(artifact.id))) continue;
      const { entries = [], earlier = [] } = (await this.#read(artifact)) ?? {};
      for (const counted of earlier) if (!known.has(counted.artifact)) known.set(counted.artifact, counted.charges);
      known.set(Number(artifact.id), chargesIn(entries));
    }
    const today = listed.map((artifact) => ({ artifact, charges: known.get(Number(artifact.id)) ?? [] }));
    this.tally = today.map(({ artifact, charges }) => ({ artifact: Number(artifact.id), charges }));
    return today;
  }

  async #read(artifact: Artifact): Promise<Analysis | undefined> {
    if (!this.#analyses.has(artifact.id)) {
      this.#analyses.set(artifact.id, await readAnalysis(this.#github, artifact).catch(unlessOutage));
    }
    return this.#analyses.get(artifact.id);
  }
}

/** A damaged artifact must not stop every review for a day. If GitHub does not answer, nothing is spent on a guess. */
function unlessOutage(error: unknown): undefined {
  if (error instanceof GitHubError && !hasStatus(error, 404, 410)) throw error;
  return undefined;
}
