import { CODEOWNERS_PATHS } from '../../../config/code-owners.ts';
import { AGENT_SETTINGS, GIT_HOOKS } from '../../../config/hook-files.ts';
import { SETTINGS_FOLDER } from '../../../config/source.ts';
import { pathMatcher } from '../../../text/globs.ts';

/** Our settings and the files that `init` installs. */
export const isOurs = pathMatcher([`${SETTINGS_FOLDER}/`, '.github/workflows/sallyport-*.y*ml']);

export const isCodeOwners = (path: string): boolean =>
  CODEOWNERS_PATHS.some((known) => known.toLowerCase() === path.toLowerCase());

/** Where agents and git are told which hooks to run. */
export const holdsHooks = (path: string): boolean => AGENT_SETTINGS.test(path) || GIT_HOOKS.test(path);
