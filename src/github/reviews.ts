import { withRestLogin } from './discussions.ts';
import { type Marked, ours } from './marked.ts';
import type { GitHubReader } from './reader.ts';
import type { Schemas } from './routes.ts';

export type PullReview = Schemas['pull-request-review'];
export type ReviewComment = Schemas['review-comment'];

/** A conversation on a line of a pull request. */
export interface Thread {
  path: string;
  /** Who resolved it, if it is resolved. The author of a pull request can, with no role in the repository. */
  resolvedBy?: string;
}

interface ThreadNode {
  path: string;
  isResolved: boolean;
  resolvedBy: { login: string } | null;
  comments: { nodes: { body: string; user: { login: string; type: string } | null }[] };
}

interface ThreadPage {
  repository: {
    pullRequest: { reviewThreads: { nodes: ThreadNode[]; pageInfo: { hasNextPage: boolean; endCursor: string } } };
  };
}

const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';

const THREADS = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes {
          path isResolved resolvedBy { login }
          comments(first: 1) { nodes { body user: author { login type: __typename } } }
        }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

/** Oldest first. */
export async function readOwnReviews(github: GitHubReader, pull: number): Promise<Marked<PullReview>[]> {
  return ours(github, await github.list(`${PULL}/reviews`, { pull_number: pull }));
}

/** Oldest first. */
export async function readOwnLineComments(github: GitHubReader, pull: number): Promise<Marked<ReviewComment>[]> {
  return ours(github, (await github.list(`${PULL}/comments`, { pull_number: pull })) as ReviewComment[]);
}

/** The threads that we opened. Only GraphQL says which are resolved. */
export async function readOwnThreads(github: GitHubReader, number: number): Promise<Marked<Thread>[]> {
  const threads: Marked<Thread>[] = [];
  for (let after: string | null = null; ; ) {
    const page: ThreadPage = await github.query(THREADS, { number, after });
    const { nodes, pageInfo } = page.repository.pullRequest.reviewThreads;
    for (const { path, isResolved, resolvedBy, comments } of nodes) {
      const thread = { path, resolvedBy: isResolved ? resolvedBy?.login : undefined };
      threads.push(...ours(github, comments.nodes.map(withRestLogin)).map((first) => ({ ...first, ...thread })));
    }
    if (!pageInfo.hasNextPage) return threads;
    after = pageInfo.endCursor;
  }
}

/** The hunks that GitHub shows of these files. It shows none of a very large file, and lists 3,000 files at most. */
export async function readPatches(
  github: GitHubReader,
  pull: number,
  paths: ReadonlySet<string>,
): Promise<Map<string, string>> {
  const patches = new Map<string, string>();
  if (paths.size === 0) return patches;
  for await (const { filename, patch = '' } of github.each(`${PULL}/files`, { pull_number: pull })) {
    if (paths.has(filename) && patches.set(filename, patch).size === paths.size) break;
  }
  return patches;
}
