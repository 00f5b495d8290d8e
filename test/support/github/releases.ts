import { createHash } from 'node:crypto';
import { askGit } from './git.ts';
import { pullsOf, pullView } from './pulls.ts';
import { found, type Resource, route } from './route.ts';
import { perRepo, type Repo } from './world.ts';

interface StoredRelease {
  tag_name: string;
  html_url: string;
  draft: boolean;
  prerelease: boolean;
  published_at: string | null;
  /** The commits that its tag contains. */
  commits: string[];
}

export interface StoredCommit {
  sha: string;
  message: string;
  authoredAt: string;
  committedAt: string;
  paths?: string[];
  /** Absent for the default branch. */
  branch?: string;
}

const pushedOf = perRepo((): StoredCommit[] => []);

/** A commit that no pull request merged, or the message and dates of one that did. */
export function addCommit(repo: Repo, message: string, given: Partial<StoredCommit> = {}) {
  const sha = createHash('sha1')
    .update(String(++repo.lastId))
    .digest('hex');
  const commit = { sha, message, authoredAt: repo.clock.stamp(), committedAt: repo.clock.stamp(), ...given };
  pushedOf(repo).push(commit);
  return commit;
}

/** Of all branches, oldest first. A pull request is squashed, unless `addCommit` has said otherwise. */
export function commitsOf(repo: Repo): StoredCommit[] {
  const pushed = new Set(pushedOf(repo).map(({ sha }) => sha));
  const merges = pullsOf(repo).flatMap((pull) => {
    const { number, title, merged_at: at, merge_commit_sha: sha, base } = pullView(repo, pull);
    const branch = base.ref === repo.defaultBranch ? undefined : base.ref;
    return sha && at && !pushed.has(sha)
      ? { sha, message: `${title} (#${number})`, authoredAt: at, committedAt: at, branch }
      : [];
  });
  return [...merges, ...pushedOf(repo)].sort((a, b) => a.committedAt.localeCompare(b.committedAt));
}

/** Oldest first. */
export const releasesOf = perRepo((): StoredRelease[] => []);

/** By default it contains all of the default branch. */
export function addRelease(repo: Repo, tag: string, given: Partial<StoredRelease> = {}) {
  releasesOf(repo).push({
    tag_name: tag,
    html_url: `${repo.htmlUrl}/releases/tag/${tag}`,
    draft: false,
    prerelease: false,
    published_at: given.draft ? null : repo.clock.stamp(),
    commits: commitsOf(repo).flatMap(({ sha, branch }) => (branch ? [] : sha)),
    ...given,
  });
}

export const releases: Resource = {
  routes: [
    route('get', '/repos/{owner}/{repo}/releases', ({ repo, need, page }) => {
      need('read', 'contents');
      return page(releasesOf(repo).toReversed()).map(({ commits: _commits, ...release }) => release);
    }),
    route('get', '/repos/{owner}/{repo}/commits', ({ repo, need, page, query }) => {
      need('read', 'contents');
      const { sha: tag, path, until } = Object.fromEntries(query);
      const tagged = tag && new Set(found(releasesOf(repo).find(({ tag_name }) => tag_name === tag)).commits);
      const log = commitsOf(repo)
        .filter(({ sha, branch }) => (tagged ? tagged.has(sha) : !branch))
        .filter(({ paths, committedAt }) => (!path || paths?.includes(path)) && (!until || committedAt <= until));
      return page(log.reverse()).map(({ sha, message, authoredAt, committedAt }) => ({
        sha,
        commit: { message, author: { date: authoredAt }, committer: { date: committedAt } },
      }));
    }),
    route('get', '/repos/{owner}/{repo}/compare/{basehead}', ({ repo, need, params }) => {
      need('read', 'contents');
      const [commit = '', tag = ''] = params.basehead.split('...');
      const { commits } = releasesOf(repo).find(({ tag_name }) => tag_name === tag) ?? {};
      if (!commits) return { merge_base_commit: { sha: found(askGit(repo, 'merge-base', commit, tag)) } };
      return { status: commits.at(-1) === commit ? 'identical' : commits.includes(commit) ? 'ahead' : 'diverged' };
    }),
  ],
};
