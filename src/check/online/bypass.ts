import { GitHubError } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Schemas } from '../../github/routes.ts';

/** GitHub's ids for its own roles. */
const ROLES: Record<number, string> = { 2: 'maintain', 4: 'write' };
const ADMIN_ROLE = 5;
const ACTORS = { Integration: 'the app', RepositoryRole: 'the role', Team: 'the team', User: 'the user' };

/** Administrators are left out, since they could as well delete the rule. */
function describe({ actor_type: type, actor_id: id }: Schemas['repository-ruleset-bypass-actor']): string[] {
  if (type === 'OrganizationAdmin' || (type === 'RepositoryRole' && id === ADMIN_ROLE)) return [];
  if (type === 'DeployKey') return ['deploy keys'];
  return [`${ACTORS[type] ?? type} ${(type === 'RepositoryRole' && ROLES[Number(id)]) || id}`];
}

export async function rulesetBypass(github: GitHubReader, ruleset_id: number | undefined): Promise<string[]> {
  const ruleset = ruleset_id
    ? await github.get('/repos/{owner}/{repo}/rulesets/{ruleset_id}', { ruleset_id })
    : undefined;
  if (!ruleset?.bypass_actors)
    throw new GitHubError(403, 'GitHub shows the list only to those who may edit the ruleset.');
  return ruleset.bypass_actors.flatMap(describe);
}

export function reviewBypass({ required_pull_request_reviews: reviews }: Schemas['branch-protection']): string[] {
  const { users = [], teams = [], apps = [] } = reviews?.bypass_pull_request_allowances ?? {};
  return [
    ...users.map(({ login }) => `the user ${login}`),
    ...teams.map(({ slug }) => `the team ${slug}`),
    ...apps.map((app) => `the app ${app?.slug}`),
  ];
}

/** Rules add up, so one that nobody may bypass settles it. Otherwise all are named: one person can be on each list in another guise. */
export async function whoBypasses(rules: readonly { bypass(): Promise<string[]> }[]): Promise<string[]> {
  const results = await Promise.allSettled(rules.map((rule) => rule.bypass()));
  const lists = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  if (lists.some(({ length }) => length === 0)) return [];
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
  return [...new Set(lists.flat())];
}
