import { hasName, sameName } from '../../github/issues.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { usesEngine } from '../../setup/files.ts';
import { AGENT_ENVIRONMENT, AGENT_KEY } from '../../setup/flows/gate.ts';
import { AUDIT_ENVIRONMENT, KEY_ENVIRONMENT, keyNamesOf } from '../../setup/steps.ts';
import { advisory, type Problem } from '../problem.ts';
import { isInOrganisation, onGitHub, type Site, settingsPage } from './site.ts';

export interface KeyPlace {
  environment: string;
  /** Any one of them will do. */
  secrets: readonly string[];
  /** A server of your own may need no key. */
  isOptional?: boolean;
  /** The export also runs on a release, whose ref is a tag. */
  admitsTags?: boolean;
}

export function keyPlaces({ options: { engine, flows }, settings }: Site): KeyPlace[] {
  const isOptional = engine?.name === 'openai-compatible';
  return [
    ...(engine && usesEngine(flows) ? [{ environment: KEY_ENVIRONMENT, secrets: keyNamesOf(engine), isOptional }] : []),
    ...(flows.includes('gate') ? [{ environment: AGENT_ENVIRONMENT, secrets: [AGENT_KEY] }] : []),
    ...(settings.audit.sink === 'none'
      ? []
      : [{ environment: AUDIT_ENVIRONMENT, secrets: ['AUDIT_SINK_TOKEN'], admitsTags: true }]),
  ];
}

/** From the list, since in a private repository "not found" is also what a token without access is told. */
async function findEnvironment({ github }: Site, name: string) {
  const all = await github.list('/repos/{owner}/{repo}/environments', {});
  return all.find((environment) => sameName(environment.name, name));
}

export async function environmentProblems(site: Site, { environment: name, admitsTags }: KeyPlace): Promise<Problem[]> {
  const { default_branch: branch } = site.about;
  const page = settingsPage(site, 'environments');
  const limit = `Under "Selected branches and tags", list the branch ${branch} ${admitsTags ? 'and your release tags' : 'alone'}`;
  const found = (what: string, remedy = `${limit}, at ${page}`): Problem =>
    onGitHub(INSTALL.environment, `The environment "${name}" ${what}.`, remedy);
  const settings = await findEnvironment(site, name);
  if (!settings) return [found('does not exist', `Create it at ${page}/new. ${limit}.`)];
  const waits = (settings.protection_rules ?? [])
    .filter(({ type }) => type !== 'branch_policy')
    .map(({ type }) => advisory(found(`holds up every run by its rule "${type}"`, `Remove that rule at ${page}`)));
  const policy = settings.deployment_branch_policy;
  if (!policy) return [found('is open to every branch'), ...waits];
  if (policy.protected_branches) {
    return [
      found('is open to every protected branch, and to all branches where none has classic protection'),
      ...waits,
    ];
  }
  const route = '/repos/{owner}/{repo}/environments/{environment_name}/deployment-branch-policies';
  const patterns = await site.github.list(route, { environment_name: name });
  const others = patterns.filter(({ name: pattern, type }) => (type === 'tag' ? !admitsTags : pattern !== branch));
  const lacksTags = admitsTags && site.options.flows.includes('upkeep') && !patterns.some(({ type }) => type === 'tag');
  const admitsNone = patterns.every(({ type }) => type === 'tag');
  return [
    ...(admitsNone ? [found(`admits no branch, not even ${branch}, so its jobs fail`)] : []),
    ...(lacksTags ? [advisory(found("admits no tag, so the upkeep's export fails on a release"))] : []),
    ...others.map(({ name: pattern, type = 'branch' }) => found(`also admits the ${type} "${pattern}"`)),
    ...waits,
  ];
}

/** GitHub shows the names of secrets, and never their values. */
export async function secretProblems(site: Site, { environment, secrets, isOptional }: KeyPlace): Promise<Problem[]> {
  const { github } = site;
  const among = (listed: { name: string }[]): string | undefined =>
    listed.find(({ name }) => hasName(secrets, name))?.name;
  const route = '/repos/{owner}/{repo}/environments/{environment_name}/secrets';
  const exists = await findEnvironment(site, environment);
  if (exists && among(await github.list(route, { environment_name: environment }))) return [];
  const shared =
    among(await github.list('/repos/{owner}/{repo}/actions/secrets', {})) ??
    among(isInOrganisation(site) ? await github.list('/repos/{owner}/{repo}/actions/organization-secrets', {}) : []);
  const remedy = `Run: gh secret set ${shared ?? secrets[0]} --env ${environment}`;
  const message = shared
    ? `${shared} is a secret of the whole repository or organisation, so any branch's workflow can read it.`
    : `The secret ${secrets.join(' or ')} is missing.`;
  const found = onGitHub(INSTALL.secret, message, remedy);
  return [shared || isOptional ? advisory(found) : found];
}
