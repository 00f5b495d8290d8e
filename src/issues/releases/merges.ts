import { sameName } from '../../github/issues.ts';
import { eachNode } from '../../github/nodes.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { mayWrite } from '../thread.ts';
import type { Commit } from './commits.ts';

const PULL_FIELDS = `number body mergedAt updatedAt lastEditedAt editor { login type: __typename } mergeCommit { oid }
  closingIssuesReferences(first: 100) { nodes { number state repository { nameWithOwner } } }`;

const CLOSING_WORD = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s{1,3}\S{0,200}?(?:#|\/issues\/|GH-)(\d{1,9})\b/gi;
const NEGATION =
  /(?:\b(?:not|never|cannot|no longer|partly|partially)|n['’]t)[*_]{0,3}\s(?:(?:yet|quite|fully|completely|entirely|really|actually|necessarily|(?:meant|intended|try|attempt) to)\s){0,2}[*_]{0,3}$/i;
const NEGATION_REACH = 48;

interface Pull {
  number: number;
  body: string;
  mergedAt: string;
  updatedAt: string;
  lastEditedAt: string | null;
  editor: { login: string; type: string } | null;
  mergeCommit: { oid: string } | null;
  closingIssuesReferences: {
    nodes: ({ number: number; state: string; repository: { nameWithOwner: string } } | null)[];
  };
}

/** A merged pull request that fixes an issue. Its notice keeps it, so that it outlasts the days that we look back. */
export type Fix = { pull: number; commit: string; mergedAt: string };

/** The issues that a description names only in denial: GitHub links "does not fix #12" like "fixes #12". */
export function deniedIn(body: string): Set<number> {
  const [denied, claimed] = [new Set<number>(), new Set<number>()];
  for (const { 1: number, index } of body.matchAll(CLOSING_WORD)) {
    const before = body.slice(Math.max(0, index - NEGATION_REACH), index);
    (NEGATION.test(before.slice(before.lastIndexOf('\n') + 1)) ? denied : claimed).add(Number(number));
  }
  return new Set([...denied].filter((number) => !claimed.has(number)));
}

async function* mergedSince(github: GitHubReader, since: string): AsyncGenerator<Pull> {
  const base = JSON.stringify((await github.about()).default_branch);
  const filters = `states: MERGED, baseRefName: ${base}, orderBy: { field: UPDATED_AT, direction: DESC }`;
  for await (const pull of eachNode<Pull>(github, 'pullRequests', filters, PULL_FIELDS)) {
    if (pull.updatedAt < since) return;
    if (pull.mergedAt >= since) yield pull;
  }
}

/** An author can still edit a merged pull request, and could so close any issue with the next release. */
async function isAsMerged(github: GitHubReader, { mergedAt, lastEditedAt, editor }: Pull): Promise<boolean> {
  return (lastEditedAt ?? '') <= mergedAt || editor?.type === 'Bot' || mayWrite(github, editor?.login);
}

/** What was merged into the default branch, by the number of the open issue that it fixes. */
export async function readFixes(github: GitHubReader, since: string): Promise<Map<number, Fix[]>> {
  const fixes = new Map<number, Fix[]>();
  for await (const pull of mergedSince(github, since)) {
    const denied = deniedIn(pull.body);
    const issues = pull.closingIssuesReferences.nodes
      .flatMap((issue) => issue ?? [])
      .filter(({ state, repository }) => state === 'OPEN' && sameName(repository.nameWithOwner, github.repository))
      .filter(({ number }) => !denied.has(number));
    if (issues.length === 0 || !pull.mergeCommit || !(await isAsMerged(github, pull))) continue;
    const fix = { pull: pull.number, commit: pull.mergeCommit.oid, mergedAt: pull.mergedAt };
    for (const { number } of issues) fixes.set(number, [...(fixes.get(number) ?? []), fix]);
  }
  return fixes;
}

const COMMIT = 'sha: oid message authoredAt: authoredDate';
const CHANGE = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      title
      mergeCommit { ${COMMIT} }
      commits(first: 100) { pageInfo { hasNextPage } nodes { commit { ${COMMIT} } } }
      files(first: 100) { pageInfo { hasNextPage } nodes { path } }
    }
  }
}`;

type Authored = Omit<Commit, 'committedAt'>;
type Page<Node> = { pageInfo: { hasNextPage: boolean }; nodes: Node[] };

interface ChangeAnswer {
  repository: {
    pullRequest: {
      title: string;
      mergeCommit: Authored;
      commits: Page<{ commit: Authored }>;
      files: Page<{ path: string }> | null;
    };
  };
}

/** What a merged pull request consists of. */
export interface Change {
  title: string;
  merge: Authored;
  commits: Authored[];
  paths: string[];
  /** It has at most a hundred commits and files, so these are all. */
  isComplete: boolean;
}

export async function readChange(github: GitHubReader, number: number): Promise<Change> {
  const { title, mergeCommit, commits, files } = (await github.query<ChangeAnswer>(CHANGE, { number })).repository
    .pullRequest;
  return {
    title,
    merge: mergeCommit,
    commits: commits.nodes.map(({ commit }) => commit),
    paths: files?.nodes.map(({ path }) => path) ?? [],
    isComplete: !commits.pageInfo.hasNextPage && files?.pageInfo.hasNextPage === false,
  };
}

const OPEN_FIXES = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) { fixes: closedByPullRequestsReferences(first: 10) { nodes { state } } } }
}`;

export async function hasOpenFix(github: GitHubReader, number: number): Promise<boolean> {
  type Answer = { repository: { issue: { fixes: Page<{ state: string } | null> | null } } };
  const { fixes } = (await github.query<Answer>(OPEN_FIXES, { number })).repository.issue;
  return fixes?.nodes.some((pull) => pull?.state === 'OPEN') ?? false;
}
