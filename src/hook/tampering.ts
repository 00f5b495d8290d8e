import { relative, resolve } from 'node:path';
import type { GitContext } from '../git/run.ts';
import { readFileSafely } from '../read/open.ts';
import { guardOf } from './guarded.ts';

const MAX_EDITED_BYTES = 16 * 1024 * 1024;

/** What a file holds, or nothing if it cannot be read. */
export function textAt(path: string): string {
  const bytes = readFileSafely(path, { maxBytes: MAX_EDITED_BYTES });
  return Buffer.isBuffer(bytes) ? bytes.toString() : '';
}

/** For each of the paths that is guarded, the end of a sentence that says so. */
export function guardedAmong(paths: Iterable<string>, { cwd, env }: GitContext): string[] {
  return [...paths].flatMap((path) => {
    const guard = path.length < 4096 ? guardOf(resolve(cwd, path), env) : undefined;
    const isGuarded = guard === 'own' || (guard === 'shared' && /sallyport/i.test(textAt(resolve(cwd, path))));
    return isGuarded
      ? `may change ${relative(cwd, resolve(cwd, path)) || path}, which decides how the agent is guarded`
      : [];
  });
}
