// What a command line would commit before it pushes.
import { relative, resolve, sep } from 'node:path';
import type { Change, Changes } from '../git/change.ts';
import { checkoutAround } from '../git/checkout.ts';
import { Repository } from '../git/repository.ts';
import { type GitContext, GitError } from '../git/run.ts';
import { wholeFile } from '../git/whole-file.ts';
import { readUncommitted } from '../read/git.ts';
import { pathMatcher } from '../text/globs.ts';
import { type Content, stringOf } from './command/content.ts';
import type { Staging } from './command/publication.ts';

const pathFrom = (root: string, path: string): string => relative(root, path).replaceAll(sep, '/');

/** A pathspec with magic in it, such as an exclusion, is taken to cover everything. */
function coverageOf({ cwd, pathspecs }: Staging, root: string): (path: string) => boolean {
  const globs = pathspecs.map((pathspec) => (pathspec.startsWith(':') ? '' : pathFrom(root, resolve(cwd, pathspec))));
  const covers = pathMatcher(globs.map((glob) => glob.replace(/\*.*/s, '*') || '**'));
  return (path) => !path.startsWith('../') && (globs.includes(path) || covers(path));
}

async function withoutIgnored(paths: readonly string[], context: GitContext): Promise<string[]> {
  if (paths.length === 0) return [];
  const listed = await new Repository(context).git
    .text(['check-ignore', '-z', '--stdin'], paths.join('\0'))
    .catch((error) => {
      // It also fails when no path is ignored.
      if (error instanceof GitError) return '';
      throw error;
    });
  const ignored = new Set(listed.split('\0'));
  return paths.filter((path) => !ignored.has(path));
}

/** The work tree's changes that one `git add` takes. `inexact` gets the files whose new content is not plain text. */
export async function* readStaging(
  staging: Staging,
  context: GitContext,
  inexact: (path: string, content: Content) => Promise<void>,
): Changes {
  const { cwd, pathspecs, untracked } = staging;
  const root = context.env.GIT_WORK_TREE ?? checkoutAround(cwd) ?? cwd;
  const written = new Map([...staging.written].map(([path, content]) => [pathFrom(root, path), content]));
  const isReplaced = (change: Change): boolean => {
    const parts = change.kind === 'message' ? [] : (change.container ?? change.path ?? '').split('/');
    return parts.some((_, at) => written.has(parts.slice(0, at + 1).join('/')));
  };
  const repository = new Repository({ ...context, cwd });
  try {
    for await (const batch of readUncommitted(repository, { paths: pathspecs, untracked })) {
      yield batch.filter((change) => !isReplaced(change));
    }
    const covered = [...written.keys()].filter(coverageOf(staging, root));
    for (const path of await withoutIgnored(covered, { ...context, cwd: root })) {
      const content = written.get(path);
      const exact = content && stringOf(content);
      if (exact !== undefined) yield [wholeFile({ path, status: 'added' }, Buffer.from(exact))];
      else if (content) await inexact(path, content);
      else {
        const tracked = await repository.git.text(['ls-files', '-z', '--full-name', '--', `:(top,literal)${path}`]);
        const removed = tracked.split('\0').filter(Boolean);
        yield removed.map((file) => wholeFile({ path: file, status: 'deleted' }, Buffer.alloc(0)));
      }
    }
  } finally {
    await repository.close();
  }
}
