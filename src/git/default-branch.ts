import type { Repository } from './repository.ts';

const USUAL_NAMES = ['main', 'master', 'trunk'];

/** A fork's `origin` lags behind the project that it calls `upstream`. A clone knows its default branch as `HEAD`. */
const REFS = [
  ...['upstream', 'origin'].flatMap((remote) => ['HEAD', ...USUAL_NAMES].map((name) => `remotes/${remote}/${name}`)),
  ...USUAL_NAMES.map((name) => `heads/${name}`),
];

/** The default branch as far as a checkout knows it, with a name such as `origin/HEAD` or `main`. */
export async function findDefaultBranch(repository: Repository): Promise<{ name: string; commit: string } | undefined> {
  for (const ref of REFS) {
    const commit = await repository.find(`refs/${ref}`);
    if (commit !== undefined) return { name: ref.slice(ref.indexOf('/') + 1), commit };
  }
  return undefined;
}
