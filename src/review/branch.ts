import type { Repository } from '../git/repository.ts';
import { UserError } from '../text/errors.ts';

const USUAL_NAMES = ['main', 'master', 'trunk'];

/** A fork's `origin` lags behind the project that it calls `upstream`. A clone knows its default branch as `HEAD`. */
const DEFAULT_BRANCHES = [
  ...['upstream', 'origin'].flatMap((remote) =>
    ['HEAD', ...USUAL_NAMES].map((name) => `refs/remotes/${remote}/${name}`),
  ),
  ...USUAL_NAMES.map((name) => `refs/heads/${name}`),
];

/** The checked-out commit, and the default branch to review it against. */
export async function currentBranch(repository: Repository): Promise<{ base: string; head: string }> {
  const head = await repository.resolve('HEAD');
  for (const ref of DEFAULT_BRANCHES) {
    const base = await repository.find(ref);
    if (base === undefined) continue;
    if ((await repository.mergeBase(base, head)) !== head) return { base, head };
    const name = ref.replace(/^refs\/\w+\//, '');
    throw new UserError(
      `This branch has no commit that ${name} lacks.`,
      'Commit the change, or name a range with --git.',
    );
  }
  throw new UserError('The default branch was not found.', 'Name it, as in --git develop..HEAD.');
}
