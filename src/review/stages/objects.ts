import type { Settings } from '../../config/schema.ts';
import { Repository } from '../../git/repository.ts';
import { Git, type GitContext, linesOf } from '../../git/run.ts';
import type { Connection } from '../../github/connection.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { fetchUntil, gitAtRemote } from '../../github/remote.ts';
import { makeTemporaryFolder, removeTemporaryFolder } from '../../text/temporary.ts';
import type { Subject } from '../subject.ts';
import { readMergeBase } from './identity.ts';
import type { Candidate } from './pulls.ts';

const BASE_REF = 'refs/review/base';

/** What a read-only stage has of GitHub and of its machine. */
export interface Site {
  github: GitHubReader;
  connection: Connection;
  /** The default branch's. */
  settings(): Promise<Settings>;
  env: GitContext['env'];
}

/** Goes only as deep as it must: until no commit of the range has lost its parents to the cut. */
async function fetchRange(connection: Connection, context: GitContext, { base, head }: Candidate): Promise<void> {
  const git = new Git(context);
  const refs = [`+refs/heads/${base}:${BASE_REF}`, `+${head}:refs/review/head`];
  const isWhole = async (): Promise<boolean> =>
    (await git.text(['rev-list', '--max-parents=0', head, `^${BASE_REF}`])) === '';
  await fetchUntil(connection, context, refs, isWhole);
}

/** After criss-cross merges there are several. GitHub's choice is then the one that it shows, and that publishing checks. */
async function mergeBaseOf(github: GitHubReader, repository: Repository, target: Candidate): Promise<string> {
  const first = await repository.mergeBase(BASE_REF, target.head);
  const all = linesOf(await repository.git.text(['merge-base', '--all', BASE_REF, target.head]));
  const chosen = all.length > 1 ? await readMergeBase(github, target) : first;
  return all.find((commit) => commit === chosen) ?? first;
}

/** Lends the change as git objects in a bare repository: no file of it is ever checked out, and no diff is too large. */
export async function withSubject<T>(site: Site, target: Candidate, use: (subject: Subject) => Promise<T>): Promise<T> {
  const { connection, env } = site;
  const settings = await site.settings();
  const context = { cwd: makeTemporaryFolder('sallyport-review-'), env };
  const repository = new Repository(context);
  try {
    await fetchRange(connection, context, target);
    const [base, mergeBase] = [await repository.resolve(BASE_REF), await mergeBaseOf(site.github, repository, target)];
    return await use({ repository, base, mergeBase, head: target.head, settings });
  } finally {
    await repository.close();
    removeTemporaryFolder(context.cwd);
  }
}

/** Adds single commits, which GitHub still serves after a forced push. False if it no longer has one of them. */
export async function fetchCommits(
  { connection }: Site,
  repository: Repository,
  commits: readonly string[],
): Promise<boolean> {
  const { git } = repository;
  const types = linesOf(await git.text(['cat-file', '--batch-check=%(objecttype)'], `${commits.join('\n')}\n`));
  const absent = commits.filter((_, at) => types[at] !== 'commit');
  if (absent.length === 0) return true;
  const fetch = ['fetch', '--quiet', '--no-tags', '--no-auto-gc', '--depth=1'];
  return gitAtRemote(connection, git.context, fetch, absent).then(
    () => true,
    () => false,
  );
}
