import { issueNode } from './issue-graph.ts';
import { issueOf, issuesOf } from './issue-store.ts';
import { pullsOf, pullView, type StoredPull } from './pulls.ts';
import { commitsOf, type StoredCommit } from './releases.ts';
import { connection, found, type Resource, refusal } from './route.ts';
import { perRepo, type Repo } from './world.ts';

/** Like GitHub, it does not see a "not" before the word. */
const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? ([\w-]+\/[\w-]+)?#(\d+)/gi;

function closedBy(repo: Repo, body: string) {
  return [...body.matchAll(CLOSING)].flatMap<unknown>(([, nameWithOwner = repo.name, written]) => {
    const number = Number(written);
    // A list keeps a null, beside an error, for what the token may not see.
    if (nameWithOwner.endsWith('/private'))
      return [Promise.reject(refusal(403, 'Resource not accessible by integration'))];
    const state = nameWithOwner === repo.name ? issuesOf(repo).get(number)?.state : 'open';
    return state ? [{ number, state: state.toUpperCase(), repository: { nameWithOwner } }] : [];
  });
}

const commitNode = ({ sha, message, authoredAt }: StoredCommit) => ({ oid: sha, message, authoredDate: authoredAt });

/** The files and the commits of pull requests, by number. */
export const changesOf = perRepo(() => new Map<number, { paths?: string[]; commits?: StoredCommit[] }>());

export function pullNode(repo: Repo, pull: StoredPull) {
  const { paths = [], commits = [] } = changesOf(repo).get(pull.number) ?? {};
  const { merged_at, updated_at, body } = pullView(repo, pull);
  return {
    ...issueNode(repo, issueOf(repo, pull.number)),
    mergedAt: merged_at,
    updatedAt: updated_at,
    mergeCommit: () => commitNode(found(commitsOf(repo).find(({ sha }) => sha === pull.merge_commit_sha))),
    commits: (args: object) =>
      connection(
        commits.map((commit) => ({ commit: commitNode(commit) })),
        args,
      ),
    files: (args: object) =>
      connection(
        paths.map((path) => ({ path })),
        args,
      ),
    closingIssuesReferences: (args: object) => connection(closedBy(repo, body ?? ''), args),
  };
}

export const mergedPulls: Resource = {
  repository: {
    // Always the merged ones, the most recently updated first.
    pullRequests: (args: { baseRefName: string; first: number }, { repo, need }) => {
      need('read', 'pull-requests');
      const merged = pullsOf(repo).filter((pull) => pull.merge_commit_sha && pull.base.ref === args.baseRefName);
      const nodes = merged.map((pull) => pullNode(repo, pull));
      return connection(
        nodes.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt)),
        args,
      );
    },
  },
};
