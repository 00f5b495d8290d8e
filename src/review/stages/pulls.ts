import { labelNames, sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Item } from '../../github/routes.ts';
import type { Proposal } from '../subject.ts';

export type Pull = Item<'/repos/{owner}/{repo}/pulls'>;

/** Newest first. No event or route names the pull requests of a fork's commit, so they are looked for in this list. */
export async function readOpenPulls(github: GitHubReader): Promise<Pull[]> {
  const pulls = await github.list('/repos/{owner}/{repo}/pulls', { state: 'open' });
  // One that is opened between two pages makes another appear twice.
  return [...new Map(pulls.map((pull) => [pull.number, pull])).values()];
}

/** Those that could be merged at this commit, and so share its status. */
export function readyAt(open: readonly Pull[], head: string): Pull[] {
  return open.filter((pull) => pull.head.sha === head && !pull.draft);
}

export const authorOf = ({ user }: Pull): string => user?.login ?? 'ghost';

export function proposalOf(github: GitHubReader, pull: Pull, open: readonly Pull[]): Proposal {
  const author = authorOf(pull);
  const openPulls = open.filter((other) => sameName(authorOf(other), author)).length;
  const origin = { author, isOurs: sameName(author, github.login), branch: pull.head.ref };
  return { title: pull.title, body: pull.body ?? '', labels: labelNames(pull), ...origin, openPulls };
}
