import { orMissing } from '../../github/errors.ts';
import { hasName, labelNames } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { type Override, shortDigest } from '../result.ts';
import { readLabellings } from './override.ts';
import type { Candidate } from './pulls.ts';

/** A candidate as it stands at one moment. The same function describes what was judged and what is there now. */
export interface Identity {
  /** Of the head, the base branch, the merge base, the title, the description and the lane. */
  digest: string;
  /** The override labels. They are kept out of the digest, because an override is given for a digest. */
  labellings: Override[];
}

export async function readMergeBase(github: GitHubReader, { base, head }: Candidate): Promise<string | undefined> {
  // Only the first page carries the changed files, which can be megabytes.
  const comparison = { basehead: `${base}...${head}`, per_page: 1, page: 2 };
  return (await orMissing(github.get('/repos/{owner}/{repo}/compare/{basehead}', comparison)))?.merge_base_commit.sha;
}

/** Without `mergeBase`, GitHub is asked for it. A merge group has none: it moves as the groups before it merge. */
export async function identify(
  github: GitHubReader,
  candidate: Candidate,
  lanes: readonly string[],
  mergeBase?: string,
): Promise<Identity> {
  const { head, base, pull } = candidate;
  if (!pull) return { digest: shortDigest([head, base]), labellings: [] };
  const lane = lanes.filter((name) => hasName(labelNames(pull), name)).sort();
  const common = mergeBase ?? (await readMergeBase(github, candidate));
  const digest = shortDigest([pull.number, head, base, common, pull.title, pull.body ?? '', lane]);
  return { digest, labellings: await readLabellings(github, pull) };
}

/** What one status stands for: everything that has its commit as its head, in the order of `candidatesAt`. */
export function jointDigest(identities: readonly Identity[]): string {
  return shortDigest(identities.map(({ digest, labellings }) => [digest, labellings.map(({ event }) => event)]));
}
