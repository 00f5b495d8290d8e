import { hasStatus } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { shifted } from '../days.ts';

/** @limit Commits of one branch or tag that are searched for reverts and cherry-picks of a fix | The issue is listed in the digest, and not closed. */
const MOST_COMMITS = 5000;
const COMMITS = '/repos/{owner}/{repo}/commits';
/** A merge queue makes a commit some hours before the merge. */
const EARLY_DAYS = 1;

export interface Commit {
  sha: string;
  message: string;
  authoredAt: string;
  committedAt: string;
}

interface Log {
  /** Newest first. */
  read: Commit[];
  rest: AsyncIterator<Commit> | undefined;
}

/** A tag that was deleted is not found, and an empty repository is a conflict. */
async function* eachCommit(github: GitHubReader, query: object): AsyncGenerator<Commit> {
  try {
    for await (const { sha, commit } of github.each(COMMITS, query)) {
      yield {
        sha,
        message: commit.message,
        authoredAt: commit.author?.date ?? '',
        committedAt: commit.committer?.date ?? '',
      };
    }
  } catch (error) {
    if (!hasStatus(error, 404, 409)) throw error;
  }
}

/** The tip of the default branch at that time. */
export async function readTipAt(github: GitHubReader, until: string): Promise<Commit | undefined> {
  for await (const commit of eachCommit(github, { until, per_page: 1 })) return commit;
  return undefined;
}

/** When a file first came to the default branch. */
export async function readAddedAt(github: GitHubReader, path: string): Promise<string | undefined> {
  let addedAt: string | undefined;
  for await (const { committedAt } of eachCommit(github, { path })) addedAt = committedAt;
  return addedAt;
}

/** The logs of branches and tags. Each is read once, and only as far back as it is asked for. */
export class Logs {
  readonly #github: GitHubReader;
  readonly #logs = new Map<string | undefined, Log>();

  constructor(github: GitHubReader) {
    this.#github = github;
  }

  /** Oldest first; nothing if there are too many. Without `ref`, those of the default branch. */
  async since(time: string, ref?: string): Promise<Commit[] | undefined> {
    const log = this.#logs.get(ref) ?? { read: [], rest: eachCommit(this.#github, { sha: ref }) };
    // A log whose reading fails must not be taken for a complete one later.
    this.#logs.delete(ref);
    const from = shifted(time, -EARLY_DAYS);
    const isShort = (): boolean => log.rest !== undefined && (log.read.at(-1)?.committedAt ?? from) >= from;
    while (isShort() && log.read.length < MOST_COMMITS) {
      const next = await log.rest?.next();
      if (next?.done === false) log.read.push(next.value);
      else log.rest = undefined;
    }
    this.#logs.set(ref, log);
    return isShort() ? undefined : log.read.filter(({ committedAt }) => committedAt >= from).reverse();
  }
}
