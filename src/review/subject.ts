import type { Settings } from '../config/schema.ts';
import type { FileChange } from '../git/change.ts';
import type { Commit, Repository } from '../git/repository.ts';

/** What a pull request says about its commits. */
export interface Proposal {
  title: string;
  body: string;
  labels: readonly string[];
  /** The login of whoever opened it; unknown before a push. */
  author?: string;
  /** Whether that is the login that the gate writes as. */
  isOurs?: boolean;
  /** The name of its branch, where that is known. */
  branch?: string;
  /** The author's open pull requests, this one included. */
  openPulls?: number;
}

/** Commits to review, and the trusted settings to review them by. */
export interface Subject {
  repository: Repository;
  base: string;
  head: string;
  mergeBase: string;
  settings: Settings;
  /** Absent in a merge queue. */
  proposal?: Proposal;
  /** For a local run in a project that has not set the review up. */
  skipsIntake?: boolean;
}

export interface TouchedFile extends Pick<FileChange, 'path' | 'oldPath' | 'status' | 'mode'> {
  /** Git's ids of its content. A side on which it does not exist has none. */
  blobs: { before?: string; after?: string };
}

/** What the head has that the base lacks. */
export interface Outline {
  mergeBase: string;
  commits: Commit[];
  touched: TouchedFile[];
}

const STATUS_LETTERS: Record<string, TouchedFile['status']> = { A: 'added', D: 'deleted' };

export async function touchedBetween(repository: Repository, from: string, to: string): Promise<TouchedFile[]> {
  const flags = ['-r', '-z', '-M', '--raw', '--no-abbrev', '--ignore-submodules=none'];
  const fields = (await repository.git.text(['diff-tree', ...flags, from, to])).split('\0');
  const touched: TouchedFile[] = [];
  for (let at = 0; at + 1 < fields.length; ) {
    const [, mode, ...rest] = (fields[at++] ?? '').split(' ');
    const [before, after, letter = ''] = rest.map((field) => (/^0+$/.test(field) ? undefined : field));
    const oldPath = letter.startsWith('R') ? fields[at++] : undefined;
    touched.push({
      path: fields[at++] ?? '',
      oldPath,
      status: STATUS_LETTERS[letter] ?? 'modified',
      mode,
      blobs: { before, after },
    });
  }
  return touched;
}

export async function outlineOf({ repository, base, head, mergeBase }: Subject): Promise<Outline> {
  const [commits, touched] = await Promise.all([
    repository.commits({ revisions: [head, `^${base}`] }),
    touchedBetween(repository, mergeBase, head),
  ]);
  return { mergeBase, commits, touched };
}

/** Both names of a renamed file. */
export function namesOf({ path, oldPath }: TouchedFile): string[] {
  return oldPath === undefined ? [path] : [path, oldPath];
}

export function keptPaths(touched: readonly TouchedFile[]): string[] {
  return touched.filter(({ status }) => status !== 'deleted').map(({ path }) => path);
}
