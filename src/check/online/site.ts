import type { Settings } from '../../config/schema.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import { orMissing } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Schemas } from '../../github/routes.ts';
import type { Rule } from '../../scan/rule.ts';
import type { Options } from '../../setup/flow.ts';
import type { Installation } from '../conformance/installation.ts';
import { type Problem, problem } from '../problem.ts';

/** An installation, and its repository on GitHub. */
export interface Site {
  github: GitHubReader;
  about: Schemas['full-repository'];
  installation: Installation;
  options: Options;
  settings: Settings;
}

/** A setting on GitHub has no file, so its finding stands at our settings. `remedy` is the command or page that mends it. */
export function onGitHub(rule: Rule, message: string, remedy: string, path = CONFIG_PATH): Problem {
  return problem({ ...rule, remedy }, path, message);
}

export const settingsPage = ({ about }: Site, page: string): string => `${about.html_url}/settings/${page}`;

export const isInOrganisation = ({ about }: Site): boolean => about.owner.type === 'Organization';

/** A word of a command that a person will paste into a shell. */
export function shellWord(word: string): string {
  return /^\w[\w./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A variable as a workflow sees it: the repository's own, or else its organisation's. */
export async function variableOf(site: Site, name: string): Promise<string | undefined> {
  const { github } = site;
  const own = await orMissing(github.get('/repos/{owner}/{repo}/actions/variables/{name}', { name }));
  if (own || !isInOrganisation(site)) return own?.value;
  const shared = await github.list('/repos/{owner}/{repo}/actions/organization-variables', { per_page: 30 });
  return shared.find((variable) => variable.name === name)?.value;
}
