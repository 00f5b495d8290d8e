import type { GitHubReader } from '../../github/reader.ts';
import type { Schemas } from '../../github/routes.ts';
import { type Span, stampOf } from './day.ts';

/**
 * GitHub returns no more for one filter, however many pages are asked for.
 * @limit Runs created in one second, for `stats` | The report is marked as partial.
 */
const MOST_RESULTS = 1000;
const PAGE_SIZE = 100;

export interface Run {
  id: number;
  name: string;
  /** The workflow's file. */
  path: string;
  event: string;
  createdAt: string;
  attempt: number;
}

function runOf({ id, name, path, event, created_at, run_attempt }: Schemas['workflow-run']): Run {
  // The path may end in the ref that the file was taken from.
  const file = path.replace(/(\.ya?ml)@.*/s, '$1');
  return { id: Number(id), name: name || file, path: file, event, createdAt: created_at, attempt: run_attempt ?? 1 };
}

/** Only a workflow that gh-aw compiled can have a detection job. */
export const isAgentic = ({ path }: Run): boolean => /\.lock\.ya?ml$/.test(path);

/** The runs of a span, earlier parts first. What it has found stays when a request fails. */
export class RunListing {
  /** Runs that GitHub counted and did not list. */
  unlisted = 0;
  readonly #runs = new Map<number, Run>();
  readonly #github: GitHubReader;

  constructor(github: GitHubReader) {
    this.#github = github;
  }

  /** Oldest first. */
  get runs(): Run[] {
    return [...this.#runs.values()].sort((a, b) => a.createdAt.localeCompare(b.createdAt) || a.id - b.id);
  }

  async add(span: Span): Promise<void> {
    const { from, to } = span;
    const first = await this.#page(span, 1);
    // Large counts are capped and inexact, so a count only ever decides whether to split.
    if (first.total >= MOST_RESULTS && from < to) {
      const middle = Math.floor((from + to) / 2);
      await this.add({ from, to: middle });
      return this.add({ from: middle + 1, to });
    }
    const before = this.#runs.size;
    let { runs } = first;
    for (let page = 1; ; page++) {
      for (const run of runs) this.#runs.set(run.id, run);
      if (runs.length < PAGE_SIZE || page * PAGE_SIZE >= Math.min(first.total, MOST_RESULTS)) break;
      ({ runs } = await this.#page(span, page + 1));
    }
    this.unlisted += Math.max(0, first.total - (this.#runs.size - before));
  }

  async #page({ from, to }: Span, page: number): Promise<{ total: number; runs: Run[] }> {
    const { total_count, workflow_runs } = await this.#github.get('/repos/{owner}/{repo}/actions/runs', {
      created: `${stampOf(from)}..${stampOf(to)}`,
      exclude_pull_requests: true,
      per_page: PAGE_SIZE,
      page,
    });
    return { total: total_count, runs: workflow_runs.map(runOf) };
  }
}
