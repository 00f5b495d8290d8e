// What opening containers, encodings and LFS objects, and reading the net change, add to the verdicts on real commits.
// It lists each such commit, to be read. Other repositories can be named as arguments.

import type { Change, Changes } from '../src/git/change.ts';
import { Repository } from '../src/git/repository.ts';
import { GitError } from '../src/git/run.ts';
import { Documents } from '../src/read/documents.ts';
import { readRange } from '../src/read/git.ts';
import { Scanner } from '../src/scan/scanner.ts';
import { printTable } from './support/measure.ts';
import { cloneOf, git, HELD_OUT, TUNING } from './support/repositories.ts';

const JAVA_AND_DOTNET = ['google/gson', 'junit-team/junit4', 'serilog/serilog', 'DapperLib/Dapper'];
const NEWEST = 2000;
const MERGES = 10;

const linesOf = (output: Buffer): string[] => output.toString().split('\n').filter(Boolean);

/** A partial clone lacks its largest blobs, and git stops at a commit that needs one. Such commits go to `lost`. */
async function* pastMissingBlobs(commits: string[], read: (commits: string[]) => Changes, lost: Set<string>): Changes {
  for (let rest = commits; rest.length > 0; ) {
    let last = rest[0];
    try {
      for await (const batch of read(rest)) {
        last = batch.at(-1)?.commit ?? last;
        yield batch;
      }
      return;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      lost.add(last);
      rest = rest.slice(rest.indexOf(last) + 1);
    }
  }
}

async function* only(changes: Changes, isWanted: (change: Change) => unknown): Changes {
  for await (const batch of changes) yield batch.filter(isWanted);
}

/** What the reader passes on untouched cannot be stopped because of it, and the rules need not spend time on that. */
function openedOnly(documents: Documents, stored: Changes): Changes {
  const untouched = new WeakSet<Change>();
  const opened = documents.of(only(stored, (change) => untouched.add(change)));
  return only(opened, (change) => change.kind !== 'file' || !untouched.has(change));
}

/** Why each commit does not pass. */
async function stopped(changes: Changes): Promise<Map<string | undefined, string>> {
  const reasons = new Map<string | undefined, string>();
  async function* noting(): Changes {
    for await (const batch of changes) {
      for (const gap of batch) if (gap.kind === 'gap') reasons.set(gap.commit, `${gap.path}: ${gap.reason}`);
      yield batch.filter(({ kind }) => kind === 'file');
    }
  }
  const scanner = new Scanner();
  await scanner.scanChanges('', noting());
  const { findings, unexamined } = scanner.report();
  // A rule's limit names no commit, and counts here only in a member of a container.
  for (const { path, reason } of unexamined) if (path?.includes('!')) reasons.set(path, `${path}: ${reason}`);
  for (const { commit, confidence, rule, path } of findings)
    if (confidence === 'certain') reasons.set(commit, `${rule} ${path}`);
  return reasons;
}

async function measure(name: string): Promise<number[]> {
  const cwd = cloneOf(name);
  const repository = new Repository({ cwd, env: process.env });
  const commits = linesOf(git(cwd, 'rev-list', '--topo-order', `--max-count=${NEWEST}`, 'HEAD'));
  const [documents, lost] = [new Documents(repository), new Set<string>()];
  const opened = await stopped(
    pastMissingBlobs(commits, (some) => openedOnly(documents, repository.ofCommits(some)), lost),
  );
  const suspects = commits.filter((commit) => opened.has(commit));
  const asStored = await stopped(pastMissingBlobs(suspects, (some) => repository.ofCommits(some), lost));
  const newly = [...opened].filter(([commit]) => !asStored.has(commit));
  // Each merge stands for a pull request. A finding with no commit is in the net change alone.
  const merges = linesOf(git(cwd, 'rev-list', '--merges', `--max-count=${MERGES}`, 'HEAD'));
  const byNetChange: [string, string][] = [];
  let ranges = 0;
  for (const merge of merges) {
    const range = { revisions: [merge, `^${merge}^`] };
    const net = only(readRange(repository, range), (change) => change.kind === 'file' && change.net);
    const inNet = await stopped(net).catch(() => undefined);
    if (inNet) ranges++;
    const reasons = inNet?.size ? await stopped(readRange(repository, range)) : undefined;
    if (reasons?.size === 1 && reasons.has(undefined))
      byNetChange.push([merge, `net change: ${reasons.get(undefined)}`]);
  }
  await repository.close();
  for (const [commit, reason] of [...newly, ...byNetChange]) console.error(`${name} ${commit?.slice(0, 10)} ${reason}`);
  return [commits.length - lost.size, newly.length, ranges, byNetChange.length];
}

const named = process.argv.slice(2);
const sets =
  named.length > 0 ? { Named: named } : { Tuning: TUNING, 'Held out': HELD_OUT, 'Java and .NET': JAVA_AND_DOTNET };
const rows = [];
for (const [set, names] of Object.entries(sets)) {
  const sums = [0, 0, 0, 0];
  for (const name of names) for (const [at, count] of (await measure(name)).entries()) sums[at] += count;
  const [commits, newly, ranges, byNetChange] = sums;
  rows.push([`${set} (${names.length})`, commits, newly, ((1000 * newly) / commits).toFixed(2), ranges, byNetChange]);
}
printTable(
  ['Repositories', 'Commits', 'Newly stopped', 'In 1,000', 'Merged branches', 'Stopped by the net change'],
  rows,
);
