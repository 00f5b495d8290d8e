import { labelNames, sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Item } from '../../github/routes.ts';
import type { Proposal } from '../subject.ts';

export type Pull = Item<'/repos/{owner}/{repo}/pulls'>;

/** Something that the status of `head` could let into the branch `base`: a pull request, or else a merge group. */
export interface Candidate {
  head: string;
  base: string;
  pull?: Pull;
}

const QUEUE_PREFIX = 'gh-readonly-queue/';
const QUEUE_BRANCH = new RegExp(`^${QUEUE_PREFIX}(.+)/pr-\\d+-[\\da-f]+$`);

/** The merge group that a branch holds, if it is one of a merge queue's. */
export function groupOn(branch: string, head: string): Candidate | undefined {
  const base = QUEUE_BRANCH.exec(branch)?.[1];
  return base === undefined ? undefined : { head, base };
}

/** Newest first. No event or route names the pull requests of a fork's commit, so they are looked for in this list. */
export async function readOpenPulls(github: GitHubReader): Promise<Pull[]> {
  const pulls = await github.list('/repos/{owner}/{repo}/pulls', { state: 'open' });
  // One that is opened between two pages makes another appear twice.
  return [...new Map(pulls.map((pull) => [pull.number, pull])).values()];
}

/** The merge groups, with the one that woke this run, and then the open pull requests, the last updated first. */
export async function readCandidates(github: GitHubReader, woken?: Candidate): Promise<Candidate[]> {
  const [pulls, refs] = await Promise.all([
    readOpenPulls(github),
    github.get('/repos/{owner}/{repo}/git/matching-refs/{ref}', { ref: `heads/${QUEUE_PREFIX}` }),
  ]);
  const groups = refs.flatMap(({ ref, object }) => groupOn(ref.replace('refs/heads/', ''), object.sha) ?? []);
  pulls.sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at));
  return [
    ...(woken ? [woken] : []),
    ...groups.filter(({ head }) => head !== woken?.head),
    ...pulls.map((pull) => ({ head: pull.head.sha, base: pull.base.ref, pull })),
  ];
}

/** All that share the status of a commit, drafts included, oldest first. */
export function candidatesAt(all: readonly Candidate[], head: string): Candidate[] {
  const numberOf = ({ pull }: Candidate): number => pull?.number ?? 0;
  return all.filter((candidate) => candidate.head === head).sort((a, b) => numberOf(a) - numberOf(b));
}

/** A draft is reviewed only when it shares its head with something that is ready, which would otherwise pass it too. */
export function reviewableAt(all: readonly Candidate[], head: string): Candidate[] {
  const sharing = candidatesAt(all, head);
  return sharing.some(({ pull }) => !pull?.draft) ? sharing : [];
}

export const authorOf = ({ user }: Pull): string => user?.login ?? 'ghost';

export function proposalOf(github: GitHubReader, pull: Pull, open: readonly Pull[]): Proposal {
  const author = authorOf(pull);
  const openPulls = open.filter((other) => sameName(authorOf(other), author)).length;
  const origin = { author, isOurs: sameName(author, github.login), branch: pull.head.ref };
  return { title: pull.title, body: pull.body ?? '', labels: labelNames(pull), ...origin, openPulls };
}
