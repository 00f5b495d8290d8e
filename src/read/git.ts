// The way in for commits, the index and the work tree.
import { promises as fs, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Changes, type FileChange, type FileIdentity, isGap, unreadable } from '../git/change.ts';
import type { Difference } from '../git/compare.ts';
import { readHistory } from '../git/history.ts';
import { takesNewRole } from '../git/patch/rename.ts';
import type { Range, Repository } from '../git/repository.ts';
import { linesOf } from '../git/run.ts';
import { wholeFile } from '../git/whole-file.ts';
import { Documents } from './documents.ts';
import { openFile } from './open.ts';

type Revisions = Pick<Range, 'revisions'>;

/** Each commit, the messages of the tags among the revisions, and the net change. */
export function readRange(repository: Repository, { revisions }: Revisions): Changes {
  return new Documents(repository).of(readHistory(repository, { revisions, net: true }));
}

export const EMPTY_RANGE =
  'the range is empty, and uncommitted work is no part of a range; commit it, or stage it and use "sallyport scan --staged"';

/** Commits that a remote lacks. It has what their merges bring in, but not a flow that a merge puts together. */
export function readUnpushed(repository: Repository, { revisions }: Revisions): Changes {
  return new Documents(repository).of(readHistory(repository, { revisions, net: 'code' }));
}

/** For a caller that reads the net change by itself. */
export function readCommits(repository: Repository, { revisions }: Revisions): Changes {
  return new Documents(repository).of(readHistory(repository, { revisions }));
}

/** The net difference between two commits. */
export async function* readDiff(repository: Repository, from: string, to: string): Changes {
  yield* new Documents(repository).of(repository.between(await repository.resolve(from), await repository.resolve(to)));
}

/** The commits that are being merged into HEAD. */
async function mergeHeads(repository: Repository): Promise<string[]> {
  if ((await repository.find('MERGE_HEAD')) === undefined) return [];
  // A branch of that name would answer as well, and an octopus merge has several.
  return linesOf(await fs.readFile(await repository.gitPath('MERGE_HEAD'), 'utf8').catch(() => ''));
}

const keyOf = ({ path, rulesOnly }: FileChange): string => `${path}\0${rulesOnly}`;

/** What a merge takes from one of its parents was published there, and is not the merge's own work. */
async function* ownWork(against: (parent: string) => Changes, repository: Repository): Changes {
  const head = (await repository.find('HEAD')) ?? (await repository.emptyTree());
  const others = await mergeHeads(repository);
  if (others.length === 0) return yield* against(head);
  const { beyondParents, Difference } = await import('../git/compare.ts');
  const parents: Map<string, Difference>[] = [];
  for (const other of others) {
    const files = new Map<string, Difference>();
    for await (const batch of against(await repository.resolve(other))) {
      for (const change of batch) {
        if (change.kind === 'file')
          files.set(keyOf(change), (files.get(keyOf(change)) ?? new Difference()).note(change));
        else if (change.kind === 'gap') files.set(`${change.path}\0gap`, new Difference());
      }
    }
    parents.push(files);
  }
  for await (const batch of against(head)) {
    yield batch.flatMap((change) => {
      if (change.kind === 'message') return change;
      const differences = parents.flatMap(
        (files) => files.get(change.kind === 'file' ? keyOf(change) : `${change.path}\0gap`) ?? [],
      );
      if (differences.length < parents.length && change.path !== undefined) return [];
      return change.kind === 'file' ? beyondParents(change, differences) : change;
    });
  }
}

/** What the next commit would hold. */
export async function* readStaged(repository: Repository): Changes {
  const documents = new Documents(repository);
  const conflicts = repository.git.text(['ls-files', '--unmerged', '--full-name', '--', ':/']);
  conflicts.catch(() => undefined);
  yield* ownWork((parent) => documents.of(repository.indexAgainst(parent)), repository);
  for (const path of new Set(linesOf(await conflicts).map((line) => line.slice(line.indexOf('\t') + 1)))) {
    yield [{ ...unreadable('it has a merge conflict; resolve and stage it'), path }];
  }
}

export interface UncommittedOptions {
  /** Pathspecs. The default is the whole work tree. */
  paths?: readonly string[];
  /** Also the files that git neither tracks nor ignores. */
  untracked?: boolean;
}

/** One entry of `git diff-index --raw -z`. */
const RAW_ENTRY = /:(\d+) (\d+) (\w+) \w+ (?:[RC]\d*\0([^\0]*)|[A-Z]\d*)\0([^\0]*)\0/g;

async function* readWorkFile(
  documents: Documents,
  root: string,
  file: FileIdentity,
  before: Buffer | undefined,
): Changes {
  const location = join(root, file.path);
  const stats = await fs.lstat(location).catch(() => undefined);
  if (!stats) return yield [wholeFile({ ...file, status: 'deleted', mode: undefined }, Buffer.alloc(0))];
  if (stats.isSymbolicLink()) return yield [wholeFile({ ...file, mode: '120000' }, readlinkSync(location, 'buffer'))];
  if (stats.isDirectory()) return yield [wholeFile({ ...file, mode: '160000' }, Buffer.alloc(0))];
  const opened = openFile(location);
  if (isGap(opened)) return yield [{ ...opened, path: file.path }];
  const mode = file.mode ?? (opened.executable ? '100755' : '100644');
  for await (const batch of documents.changed({ ...file, mode }, opened, async () => (before ? [[before]] : []))) {
    // Git lists a file whose time alone has changed.
    const isSame = (change: FileChange): boolean =>
      change.status === 'modified' &&
      !change.binary &&
      mode === file.oldMode &&
      !file.oldPath &&
      change.hunks().length === 0;
    yield batch.filter((change) => change.kind !== 'file' || !isSame(change));
  }
}

/** The work tree against HEAD: what `git add` and a commit would publish. Files are read as they stand, with no filter. */
export function readUncommitted(
  repository: Repository,
  { paths = [':/'], untracked }: UncommittedOptions = {},
): Changes {
  const { git } = repository;
  const documents = new Documents(repository);
  return ownWork(async function* (parent): Changes {
    const [top, changed, others] = await Promise.all([
      git.text(['rev-parse', '--show-toplevel']),
      git.text(['diff-index', '--raw', '-z', '-M', '--no-abbrev', '--ignore-submodules=dirty', parent, '--', ...paths]),
      untracked ? git.text(['ls-files', '-z', '--others', '--exclude-standard', '--full-name', '--', ...paths]) : '',
    ]);
    const root = top.slice(0, -1);
    for (const [, oldMode, mode, blob = '', oldPath, path = ''] of changed.matchAll(RAW_ENTRY)) {
      const isNew = Number(oldMode) === 0 || takesNewRole({ oldPath, path });
      const file = { path, oldPath, mode: Number(mode) ? mode : undefined, oldMode: isNew ? undefined : oldMode };
      const before = isNew ? undefined : await repository.blob(blob);
      yield* readWorkFile(documents, root, { ...file, status: isNew ? 'added' : 'modified' }, before);
    }
    for (const path of others.split('\0').filter(Boolean)) {
      yield* readWorkFile(documents, root, { path: path.replace(/\/$/, ''), status: 'added' }, undefined);
    }
  }, repository);
}
