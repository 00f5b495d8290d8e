import picomatch from 'picomatch';
import { GitHubError, hasStatus, orMissing } from '../../github/errors.ts';
import { sameName } from '../../github/issues.ts';
import type { Schemas } from '../../github/routes.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { stepsIn } from '../../setup/action/usage.ts';
import { filesFor } from '../../setup/files.ts';
import { isWorkflow } from '../../setup/flow.ts';
import { splitRepository } from '../../text/repository.ts';
import { actionOf } from '../../workflow/action.ts';
import { advisory, type Problem } from '../problem.ts';
import { isInOrganisation, onGitHub, type Site, settingsPage } from './site.ts';

const GITHUB_OWNERS = ['actions', 'github'];

interface Policy extends Pick<Schemas['actions-repository-permissions'], 'allowed_actions' | 'sha_pinning_required'> {
  /** "repository" or "organisation". */
  holder: string;
  page: string;
  selected(): Promise<Schemas['selected-actions']>;
}

/** Every `uses` of the installed workflows and of the gate's agent that names another repository. */
function remoteActions({ installation: { files }, options }: Site): string[] {
  const ours = filesFor(options);
  const workflows = files.workflows.filter(({ path }) => ours.some((file) => isWorkflow(file) && file.path === path));
  const actions = ours
    .filter(({ path }) => path.endsWith('/action.yml'))
    .flatMap(({ path }) => files.open(`./${path}`) ?? []);
  const used = [...workflows, ...actions].flatMap(({ root }) => stepsIn(root).map((step) => step.get('uses').text));
  return [...new Set(used.filter((uses) => /^[\w-]+\//.test(uses)))];
}

/** A star stands for anything. A pattern without a version covers every version, and one that starts with ! forbids. */
function matches(pattern: string, uses: string): boolean {
  const isMatch = picomatch(pattern.trim().replace(/^!/, '').replace(/\*+/g, '*') || '?', { bash: true, nocase: true });
  return isMatch(uses) || isMatch(actionOf(uses).name);
}

async function refusals(site: Site, policy: Policy): Promise<Problem[]> {
  const { holder, page, allowed_actions: level = 'all' } = policy;
  const selected = level === 'selected' ? await policy.selected() : {};
  const patterns = selected.patterns_allowed ?? [];
  return remoteActions(site).flatMap((uses): Problem[] => {
    const { name, pinned } = actionOf(uses);
    const [owner = ''] = name.split('/');
    if (policy.sha_pinning_required && !pinned) {
      return [
        onGitHub(INSTALL.actionPolicy, `The ${holder} allows ${name} only at a commit.`, 'Pin it to all 40 digits.'),
      ];
    }
    const listed = patterns.filter((pattern) => matches(pattern, uses));
    const isForbidden = listed.some((pattern) => pattern.trim().startsWith('!'));
    const isOwn = sameName(owner, site.about.owner.login);
    const isGitHubs = selected.github_owned_allowed && GITHUB_OWNERS.includes(owner);
    if (!isForbidden && (level === 'all' || isOwn || isGitHubs || listed.length > 0)) return [];
    const remedy = `Allow ${name}@* at ${page}`;
    if (isForbidden || !selected.verified_allowed || GITHUB_OWNERS.includes(owner)) {
      return [onGitHub(INSTALL.actionPolicy, `The ${holder} does not allow the action ${name}.`, remedy)];
    }
    const message = `The ${holder} allows ${name} only if its creator is verified, which GitHub's API does not show.`;
    return [advisory(onGitHub(INSTALL.actionPolicy, message, remedy))];
  });
}

export async function repositoryPolicy(site: Site): Promise<Problem[]> {
  const { github } = site;
  const page = settingsPage(site, 'actions');
  const permissions = await github.get('/repos/{owner}/{repo}/actions/permissions', {});
  if (!permissions.enabled)
    return [onGitHub(INSTALL.repository, 'GitHub Actions is turned off.', `Turn it on at ${page}`)];
  const selected = (): Promise<Schemas['selected-actions']> =>
    github.get('/repos/{owner}/{repo}/actions/permissions/selected-actions', {});
  return refusals(site, { ...permissions, holder: 'repository', page, selected }).catch((error: unknown) => {
    // GitHub answers "conflict" where the list is the organisation's, which is checked by itself.
    if (hasStatus(error, 409) && isInOrganisation(site)) return [];
    throw error;
  });
}

/** Only a warning if it is hidden, since even a repository's administrator seldom owns the organisation. */
export async function organisationPolicy(site: Site): Promise<Problem[]> {
  const { github, about } = site;
  const org = about.owner.login;
  const page = new URL(`/organizations/${org}/settings/actions`, about.html_url).href;
  try {
    const permissions = await github.get('/orgs/{org}/actions/permissions', { org });
    const selected = (): Promise<Schemas['selected-actions']> =>
      github.get('/orgs/{org}/actions/permissions/selected-actions', { org });
    return await refusals(site, { ...permissions, holder: 'organisation', page, selected });
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    const names = [...new Set(remoteActions(site).map((uses) => actionOf(uses).name))].join(', ');
    const message = `Which actions the organisation allows was not checked: this token cannot see it (${error.status}).`;
    return [advisory(onGitHub(INSTALL.actionPolicy, message, `Ask an owner whether ${page} allows ${names}.`))];
  }
}

/** The action of `--action` must be at its commit, and a private one must be shared. */
export async function hostedAction({ github, about, options: { action = '' } }: Site): Promise<Problem[]> {
  const [name = '', ref] = action.split('@');
  const place = splitRepository(name);
  const found = (message: string, remedy: string): Problem[] => [onGitHub(INSTALL.actionPolicy, message, remedy)];
  // A repository that the token cannot see stays an error, and is listed as unexamined.
  const host = await github.get('/repos/{owner}/{repo}', place);
  if (!(await orMissing(github.get('/repos/{owner}/{repo}/contents/{path}', { ...place, path: 'action.yml', ref })))) {
    return found(`${action} holds no action.`, 'Run "sallyport init action" there, and pin the merged commit.');
  }
  if (!host.private || sameName(name, about.full_name)) return [];
  if (!about.private) return found(`A public repository cannot use the private ${name}.`, `Make ${name} public.`);
  const { access_level } = await github.get('/repos/{owner}/{repo}/actions/permissions/access', place);
  if (access_level !== 'none') return [];
  return found(
    `${name} is not shared with other repositories.`,
    `Choose who has access at ${host.html_url}/settings/actions`,
  );
}
