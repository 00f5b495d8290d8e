import type { Schemas } from '../../../src/github/routes.ts';
import { filesOf } from './contents.ts';
import { protectionOf } from './protection.ts';
import { found, type Resource, refusal, route } from './route.ts';
import { perRepo } from './world.ts';

type Policy = Schemas['actions-repository-permissions'] & { selected?: Schemas['selected-actions'] };

interface Settings {
  policy: Policy;
  /** Absent if a person owns the repository. `isHidden` is for a token that does not own the organisation. */
  organisation?: Policy & { isHidden?: boolean };
  /** Off in every new repository. */
  mayOpenPullRequests: boolean;
  /** By file name, the workflows that are not active. */
  disabled: Record<string, Schemas['workflow']['state']>;
  /** The names of secrets by environment, or under "repository" or "organisation". */
  secrets: Record<string, string[]>;
  variables: Record<string, string>;
  access: Schemas['actions-workflow-access-to-repository']['access_level'];
}

export const settingsOf = perRepo(
  (): Settings => ({
    policy: { enabled: true, allowed_actions: 'all' },
    mayOpenPullRequests: false,
    disabled: {},
    secrets: {},
    variables: {},
    access: 'none',
  }),
);

const selectedIn = ({ selected }: Policy) => selected ?? refusal(409, 'Conflict');

function listed(names: string[] = [], page: <T>(items: T[]) => T[]) {
  return { total_count: names.length, secrets: page(names.map((name) => ({ name }))) };
}

function ownedPolicy({ organisation }: Settings) {
  if (found(organisation).isHidden)
    throw refusal(403, 'You must be an org admin or have the actions policies permission.');
  return found(organisation);
}

export const settings: Resource = {
  routes: [
    route('get', '/repos/{owner}/{repo}/actions/workflows', ({ repo, need, page }) => {
      need('read', 'actions');
      const paths = [...filesOf(repo).keys()].filter((path) => path.startsWith('.github/workflows/'));
      const stateOf = (path: string) => settingsOf(repo).disabled[path.split('/')[2] ?? ''] ?? 'active';
      return { total_count: paths.length, workflows: page(paths.map((path) => ({ path, state: stateOf(path) }))) };
    }),
    route('get', '/repos/{owner}/{repo}/actions/permissions', ({ repo, need }) => {
      need('read', 'administration');
      return settingsOf(repo).policy;
    }),
    route('get', '/repos/{owner}/{repo}/actions/permissions/selected-actions', ({ repo, need }) => {
      need('read', 'administration');
      return selectedIn(settingsOf(repo).policy);
    }),
    route('get', '/repos/{owner}/{repo}/actions/permissions/workflow', ({ repo, need }) => {
      need('read', 'administration');
      return { can_approve_pull_request_reviews: settingsOf(repo).mayOpenPullRequests };
    }),
    route('get', '/repos/{owner}/{repo}/actions/permissions/access', ({ repo, need }) => {
      need('read', 'administration');
      return { access_level: settingsOf(repo).access };
    }),
    route('get', '/orgs/{org}/actions/permissions', ({ repo }) => ownedPolicy(settingsOf(repo))),
    route('get', '/orgs/{org}/actions/permissions/selected-actions', ({ repo }) =>
      selectedIn(ownedPolicy(settingsOf(repo))),
    ),
    route('get', '/repos/{owner}/{repo}/actions/secrets', ({ repo, need, page }) => {
      need('read', 'secrets');
      return listed(settingsOf(repo).secrets.repository, page);
    }),
    route('get', '/repos/{owner}/{repo}/actions/organization-secrets', ({ repo, need, page }) => {
      need('read', 'secrets');
      return listed(settingsOf(repo).secrets.organisation, page);
    }),
    route('get', '/repos/{owner}/{repo}/environments/{environment_name}/secrets', ({ repo, need, page, params }) => {
      need('read', 'secrets');
      found(protectionOf(repo).environments[params.environment_name]);
      return listed(settingsOf(repo).secrets[params.environment_name], page);
    }),
    route('get', '/repos/{owner}/{repo}/actions/variables/{name}', ({ repo, need, params: { name } }) => {
      need('read', 'variables');
      return { name, value: found(settingsOf(repo).variables[name]) };
    }),
    route('get', '/repos/{owner}/{repo}/actions/organization-variables', ({ need }) => {
      need('read', 'variables');
      return { total_count: 0, variables: [] };
    }),
  ],
};
