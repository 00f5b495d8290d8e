import { CONFIG_PATH, type TrustedFiles } from '../../config/source.ts';
import { Repository } from '../../git/repository.ts';
import type { GitContext } from '../../git/run.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import { onlineGit } from './remote.ts';

/** The default branch's settings, fetched into the empty folder `cwd`. The job's checkout can be a pull request's. */
export async function defaultBranchSettings(address: string | undefined, context: GitContext): Promise<TrustedFiles> {
  const repository = new Repository(context);
  try {
    if (!address) throw new Error('GITHUB_SERVER_URL and GITHUB_REPOSITORY are not set');
    await onlineGit(['init', '--quiet', '--bare', '--template='], context);
    await onlineGit(['fetch', '--quiet', '--no-tags', '--depth=1', '--', address, 'HEAD'], context);
    const text = await repository.filesAt('FETCH_HEAD')(CONFIG_PATH);
    return async (path) => (path === CONFIG_PATH ? text : undefined);
  } catch (error) {
    throw new UserError(
      `Cannot read the settings of the default branch: ${messageOf(error)}.`,
      'Give the step GITHUB_TOKEN, or name a trusted copy of the settings with --config.',
    );
  } finally {
    await repository.close();
  }
}
