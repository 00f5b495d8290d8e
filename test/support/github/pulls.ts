import { branchTip } from './git.ts';
import { issueOf } from './issue-store.ts';
import { addIssue, closeIssue } from './issues.ts';
import { atMost, found, type Resource, refusal, route } from './route.ts';
import { BOT, perRepo, type Repo } from './world.ts';

interface Side {
  ref: string;
  sha: string;
  repo: { full_name: string };
}

/** What a pull request has beyond its issue. Tests may change it, to move the head for instance. */
export interface StoredPull {
  number: number;
  draft: boolean;
  head: Side;
  base: Side;
  merge_commit_sha: string | null;
}

type NewPull = Parameters<typeof addIssue>[1] & {
  head?: Partial<Side>;
  base?: Partial<Side>;
  draft?: boolean;
};

export const pullsOf = perRepo((): StoredPull[] => []);

export const pullOf = (repo: Repo, wanted: number) => found(pullsOf(repo).find(({ number }) => number === wanted));
/** The repository's setting for the Actions token, which no `permissions` can override. */
export const pullPolicyOf = perRepo(() => ({ actionsMayOpen: true }));

export function addPull(repo: Repo, { head, base, draft = false, ...given }: NewPull = {}) {
  const issue = addIssue(repo, { by: 'contributor', title: 'A change', ...given });
  const { number } = issue;
  Object.assign(issue, { pull_request: { merged_at: null }, html_url: `${repo.htmlUrl}/pull/${number}` });
  const here = { full_name: repo.name };
  const pull: StoredPull = {
    number,
    draft,
    head: { ref: `change-${number}`, sha: String(number).padStart(40, 'c'), repo: here, ...head },
    base: { ref: repo.defaultBranch, sha: branchTip(repo, repo.defaultBranch) ?? 'b'.repeat(40), repo: here, ...base },
    merge_commit_sha: null,
  };
  pullsOf(repo).push(pull);
  return pull;
}

export function mergePull(repo: Repo, number: number, commit: string, by = 'maintainer') {
  pullOf(repo, number).merge_commit_sha = commit;
  issueOf(repo, number).pull_request = { merged_at: repo.clock.stamp() };
  closeIssue(repo, number, by);
}

const labelled = (side: Side) => ({ ...side, label: `${side.repo.full_name.split('/')[0]}:${side.ref}` });

export function pullView(repo: Repo, pull: StoredPull) {
  const { pull_request, labels, ...issue } = issueOf(repo, pull.number);
  const sides = { head: labelled(pull.head), base: labelled(pull.base) };
  const names = labels.map(({ name }) => ({ name }));
  return { ...issue, ...pull, ...sides, labels: names, merged_at: pull_request?.merged_at ?? null };
}

function listPulls(repo: Repo, query: URLSearchParams) {
  const { state = 'open', head, base, sort = 'created' } = Object.fromEntries(query);
  const listed = pullsOf(repo)
    .map((pull) => pullView(repo, pull))
    .filter((pull) => [pull.state, 'all'].includes(state))
    .filter((pull) => pull.head.label === (head ?? pull.head.label) && pull.base.ref === (base ?? pull.base.ref));
  if (sort === 'updated') listed.sort((a, b) => Date.parse(a.updated_at) - Date.parse(b.updated_at));
  return (query.get('direction') ?? (sort === 'created' ? 'desc' : 'asc')) === 'desc' ? listed.reverse() : listed;
}

export const pulls: Resource = {
  routes: [
    route('get', '/repos/{owner}/{repo}/pulls', ({ repo, need, page, query }) => {
      need('read', 'pull-requests');
      return page(listPulls(repo, query));
    }),
    route('get', '/repos/{owner}/{repo}/pulls/{pull_number}', ({ repo, need, params }) => {
      need('read', 'pull-requests');
      return pullView(repo, pullOf(repo, Number(params.pull_number)));
    }),
    route('post', '/repos/{owner}/{repo}/pulls', ({ repo, need, login, body: { title, body, head, base, draft } }) => {
      need('write', 'pull-requests');
      if (login === BOT && !pullPolicyOf(repo).actionsMayOpen) {
        throw refusal(403, 'GitHub Actions is not permitted to create or approve pull requests.');
      }
      atMost(256, 'title', title);
      atMost(65_536, 'body', body);
      const sha = branchTip(repo, head);
      const isOpen = listPulls(repo, new URLSearchParams({ base })).some((pull) => pull.head.ref === head);
      if (!sha || isOpen) throw refusal(422, 'Validation Failed');
      return pullView(
        repo,
        addPull(repo, { by: login, title, body, draft, head: { ref: head, sha }, base: { ref: base } }),
      );
    }),
  ],
};
