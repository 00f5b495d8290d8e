import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { checkoutOf, loadArtifacts } from '../../detect/artifacts.ts';
import { MAX_HEADER_BYTES, parseHeader } from '../../git/bundle/header.ts';
import { isGap } from '../../git/change.ts';
import { peek } from '../../git/chunks.ts';
import { Git, type GitContext, GitError, linesOf } from '../../git/run.ts';
import { openFile } from '../../read/open.ts';
import { readOptionalText } from '../../read/text.ts';
import { onlineGit } from './remote.ts';

/** @limit Base commits that the gh-aw step fetches for one run | What builds on the others is unexamined. */
const MAX_BASES = 20;
/** gh-aw puts this on the second line of a patch. */
const BASE_HEADER = /^.*\nX-GH-AW-Base-Commit: ([\da-f]{40,64})\r?$/m;

export interface Bases {
  /** A repository that holds what the staged changes build on, as far as that could be had. */
  directory: string;
  /** What was fetched, and why anything was not. */
  notes: string[];
}

/** The commits that the staged bundles and patches build on. */
async function basesOf(inputs: string): Promise<string[]> {
  const bases = new Set<string>();
  for (const { path } of loadArtifacts(inputs, {}).changes) {
    const file = openFile(path, inputs);
    if (isGap(file)) continue;
    const { head, whole } = await peek(file, MAX_HEADER_BYTES);
    // Ends the reading, which closes the file.
    for await (const _chunk of whole) break;
    const named = BASE_HEADER.exec(head.toString('latin1', 0, 400))?.slice(1);
    for (const id of named ?? parseHeader(head)?.prerequisites ?? []) bases.add(id);
  }
  return [...bases].slice(0, MAX_BASES);
}

/** The head of the pull request that started the run, which may lie in a fork. */
function pullRequestRefs({ GITHUB_EVENT_PATH }: GitContext['env']): string[] {
  const event = JSON.parse((GITHUB_EVENT_PATH && readOptionalText(GITHUB_EVENT_PATH)) || '{}');
  const number = event.pull_request?.number ?? (event.issue?.pull_request && event.issue.number);
  return Number.isInteger(number) ? [`refs/pull/${number}/head`] : [];
}

/**
 * Those of the commits that are part of a repository's branches. GitHub serves any commit of any fork by its id, and a
 * bundle that built on a stranger's commit would bring that commit in unread.
 */
async function published(commits: readonly string[], address: string, context: GitContext): Promise<string[]> {
  const refs = ['refs/heads/*', ...pullRequestRefs(context.env)];
  const tips = linesOf(await onlineGit(['ls-remote', '--', address, ...refs], context)).map((line) => line.split('\t'));
  if (commits.every((commit) => tips.some(([id]) => id === commit))) return [...commits];

  // A branch has moved on since the agent started. Commits without their files are enough to see where it has been.
  const history = { ...context, cwd: await mkdtemp(join(context.cwd, 'history-')) };
  await onlineGit(
    ['clone', '--quiet', '--bare', '--template=', '--filter=tree:0', '--no-tags', '--', address, '.'],
    history,
  );
  for (const ref of refs.filter((wanted) => tips.some(([, name]) => name === wanted))) {
    await onlineGit(['fetch', '--quiet', '--no-tags', 'origin', `${ref}:${ref}`], history);
  }
  const known = new Set(linesOf(await new Git(history).text(['rev-list', '--all'])));
  return commits.filter((commit) => known.has(commit));
}

async function present(commits: readonly string[], context: GitContext): Promise<string[]> {
  const listing = await new Git(context)
    .text(['cat-file', '--batch-check'], commits.map((id) => `${id}\n`).join(''))
    .catch(() => '');
  return commits.filter((commit) => listing.includes(`${commit} commit `));
}

/**
 * gh-aw's job checks out one commit, which is rarely the one that a push to a pull request builds on. The bases are
 * fetched into `scratch`, an empty folder: the checkout's own git settings are not trusted with the token.
 */
export async function fetchBases(
  inputs: string,
  addresses: readonly string[],
  scratch: string,
  context: GitContext,
): Promise<Bases> {
  const checkout = checkoutOf(context);
  const bases = await basesOf(inputs);
  const local = bases.length > 0 ? await present(bases, checkout) : [];
  if (local.length === bases.length) return { directory: checkout.cwd, notes: [] };

  const own = { ...context, cwd: scratch };
  const fetch = (address: string, commits: readonly string[]): Promise<string> =>
    onlineGit(['fetch', '--quiet', '--no-tags', '--depth=1', '--', address, ...commits], own);
  const format = bases[0]?.length === 64 ? 'sha256' : 'sha1';
  await onlineGit(['init', '--quiet', '--bare', '--template=', `--object-format=${format}`], own);
  if (local.length > 0) await fetch(checkout.cwd, local);
  const notes: string[] = [];
  let missing = bases.filter((commit) => !local.includes(commit));
  for (const address of addresses) {
    try {
      const found = missing.length > 0 ? await published(missing, address, own) : [];
      if (found.length > 0) await fetch(address, found);
      missing = missing.filter((commit) => !found.includes(commit));
      notes.push(...found.map((commit) => `Fetched the base ${commit.slice(0, 7)} from ${address}.`));
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      notes.push(`Cannot fetch from ${address}: ${error.message}. A private repository needs GITHUB_TOKEN.`);
    }
  }
  notes.push(
    ...missing.map(
      (commit) =>
        `The base ${commit.slice(0, 7)} was found on no branch. If it lies in another repository, name that with --repository.`,
    ),
  );
  const first = bases.find((commit) => !missing.includes(commit));
  if (!first) return { directory: checkout.cwd, notes };
  await onlineGit(['update-ref', '--no-deref', 'HEAD', first], own);
  return { directory: scratch, notes };
}
