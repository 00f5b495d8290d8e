// The pre-commit framework starts a hook in the same way for a commit, for `--all-files` and for a range.
import { resolve } from 'node:path';
import { Git } from '../git/run.ts';
import type { Io } from './io.ts';
import { ownCodeBelow } from './own-code.ts';

/** What to scan, so that none of the files that the framework names passes unread. */
export async function preCommitScope(
  names: readonly string[],
  io: Io,
): Promise<{ git?: string; staged?: boolean; paths: string[] }> {
  const { cwd, env } = io;
  const { PRE_COMMIT_FROM_REF: from, PRE_COMMIT_TO_REF: to } = env;
  if (from && to) return { git: `${from}..${to}`, paths: [] };
  const listing = await new Git({ cwd, env }).text([
    'diff',
    '--cached',
    '--name-only',
    '--no-renames',
    '--relative',
    '-z',
  ]);
  const staged = new Set(listing.split('\0'));
  const others = names.filter((name) => !staged.has(name));
  const own = new Set(others.length > 0 ? await ownCodeBelow(['.'], io) : []);
  return { staged: true, paths: others.filter((name) => !own.has(resolve(cwd, name))) };
}
