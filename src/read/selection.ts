import { relative, resolve, sep } from 'node:path';
import type { Changes } from '../git/change.ts';
import { Git, type GitContext, GitError } from '../git/run.ts';
import { fromByteString } from '../text/byte-string.ts';
import { UserError } from '../text/errors.ts';
import { matcherOf } from '../text/globs.ts';
import { isFolder, type Skips } from './folder.ts';

export interface SelectionOptions {
  exclude?: readonly string[] | undefined;
  tracked?: boolean | undefined;
  /** Leaves out what git ignores, and keeps files that are new. */
  unignored?: boolean | undefined;
}

/** As in .gitignore: a glob without a slash matches at any depth, and a folder takes its files with it. */
function exclusionOf(globs: readonly string[]): (path: string) => boolean {
  if (globs.some((glob) => glob.trim() === '')) throw new UserError('--exclude needs a glob.', 'For example: vendor');
  return matcherOf(
    globs.flatMap((given) => {
      const glob = given.replace(/^\.?\/|\/$/g, '');
      const placed = given.slice(0, -1).includes('/') ? glob : `**/${glob}`;
      return [placed, `${placed}/`];
    }),
  );
}

async function* withoutPaths(changes: Changes, isExcluded: (path: string) => boolean): Changes {
  for await (const batch of changes) {
    yield batch.filter((change) => change.kind === 'message' || change.path === undefined || !isExcluded(change.path));
  }
}

/** The files below a folder that git tracks, or does not ignore, and the folders on the way to them. */
async function pathsKnownToGit(context: GitContext, which: 'tracked' | 'unignored'): Promise<Set<string>> {
  const flags = which === 'tracked' ? ['--recurse-submodules'] : ['--cached', '--others', '--exclude-standard'];
  const listed = await new Git(context).text(['ls-files', '-z', ...flags]).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new UserError(`Cannot list the files that git tracks: ${error.message}`, 'Leave out --tracked.');
  });
  const paths = new Set<string>();
  for (const file of listed.normalize().split('\0')) {
    for (let path = file; path !== '' && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf('/')))) {
      paths.add(path);
    }
  }
  return paths;
}

/** The part of a scan's input that the user asked for. */
export class Selection {
  readonly #isExcluded: (path: string) => boolean;
  readonly #listing: 'tracked' | 'unignored' | undefined;
  readonly #context: GitContext;

  constructor({ exclude = [], tracked, unignored }: SelectionOptions, context: GitContext) {
    this.#isExcluded = exclusionOf(exclude);
    this.#listing = tracked ? 'tracked' : unignored ? 'unignored' : undefined;
    this.#context = context;
  }

  /** What a walk of this folder need not enter. A glob may count from the repository's root or from the user's folder. */
  async skipsIn(given: string): Promise<Skips> {
    const cwd = resolve(this.#context.cwd, given);
    const known = this.#listing && isFolder(cwd) && (await pathsKnownToGit({ ...this.#context, cwd }, this.#listing));
    const isUnknown = (location: string): boolean =>
      known ? !known.has(relative(cwd, fromByteString(location)).replaceAll(sep, '/').normalize()) : false;
    return ({ location, file, path }) => this.#isExcluded(path) || this.#isExcluded(file) || isUnknown(location);
  }

  filter(changes: Changes): Changes {
    return withoutPaths(changes, this.#isExcluded);
  }
}
