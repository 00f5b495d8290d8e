import { CODEOWNERS_PATHS } from '../../../config/code-owners.ts';
import { SETTINGS_FOLDER } from '../../../config/source.ts';
import { pathMatcher } from '../../../text/globs.ts';

/** Our settings and the files that `init` installs. */
export const isOurs = pathMatcher([`${SETTINGS_FOLDER}/`, '.github/workflows/sallyport-*.y*ml']);

export const isCodeOwners = (path: string): boolean =>
  CODEOWNERS_PATHS.some((known) => known.toLowerCase() === path.toLowerCase());

/** Where agents and git are told which hooks to run. */
export const holdsHooks = pathMatcher([
  '**/.{claude,gemini}/settings{,.local}.json',
  '**/.{codex,cursor}/hooks.json',
  '**/.codex/config.toml',
  '.github/{hooks/*.json,copilot/settings{,.local}.json}',
  '{.husky,.githooks,.git-hooks,githooks,hooks}/pre-{commit,push}',
  '{,.}lefthook{,-local}.y*ml',
  '.pre-commit-config.y*ml',
]);
