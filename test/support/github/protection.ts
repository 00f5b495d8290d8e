import type { Schemas } from '../../../src/github/routes.ts';
import { filesOf } from './contents.ts';
import { found, type Resource, refusal, route } from './route.ts';
import { perRepo, user } from './world.ts';

interface Demands {
  /** By context, the app that must set it. */
  checks?: Record<string, number | null>;
  codeOwners?: boolean;
  /** For a ruleset. */
  bypass?: Schemas['repository-ruleset-bypass-actor'][];
  /** For branch protection: the users who need no review. */
  excused?: string[];
}

interface Protection {
  /** Both apply to the default branch. */
  classic?: Demands;
  ruleset?: Demands;
  /** By name, what may deploy. */
  environments: Record<string, 'all' | 'protected' | { name: string; type: 'branch' | 'tag' }[]>;
  /** The environments that have required reviewers. */
  reviewed?: string[];
  /** Owners in CODEOWNERS whom GitHub does not know. */
  unknownOwners: string[];
}

export const protectionOf = perRepo((): Protection => ({ environments: {}, unknownOwners: [] }));

function requiredChecks({ checks = {} }: Demands = {}) {
  const listed = Object.entries(checks).map(([context, app_id]) => ({ context, app_id }));
  return { enforcement_level: listed.length > 0 ? 'non_admins' : 'off', contexts: Object.keys(checks), checks: listed };
}

export const protection: Resource = {
  routes: [
    route('get', '/repos/{owner}/{repo}/rules/branches/{branch}', ({ repo, page }) => {
      const { ruleset } = protectionOf(repo);
      const required_status_checks = requiredChecks(ruleset).checks.map(({ context, app_id }) => ({
        context,
        integration_id: app_id ?? undefined,
      }));
      const rules = [
        { type: 'required_status_checks' as const, parameters: { required_status_checks } },
        { type: 'pull_request' as const, parameters: { require_code_owner_review: ruleset?.codeOwners ?? false } },
      ];
      return page(ruleset ? rules.map((rule) => ({ ...rule, ruleset_id: 1 })) : []);
    }),
    route('get', '/repos/{owner}/{repo}/rulesets/{ruleset_id}', ({ repo, need }) => {
      const { bypass = [] } = found(protectionOf(repo).ruleset);
      try {
        need('write', 'administration');
        return { id: 1, bypass_actors: bypass };
      } catch {
        return { id: 1 };
      }
    }),
    route('get', '/repos/{owner}/{repo}/branches/{branch}/protection', ({ repo, need }) => {
      need('read', 'administration');
      const { classic } = protectionOf(repo);
      if (!classic) return refusal(404, 'Branch not protected');
      const required_pull_request_reviews = {
        require_code_owner_reviews: classic.codeOwners ?? false,
        bypass_pull_request_allowances: { users: (classic.excused ?? []).map(user) },
      };
      return { required_status_checks: requiredChecks(classic), required_pull_request_reviews };
    }),
    route('get', '/repos/{owner}/{repo}/branches/{branch}', ({ repo, need, params: { branch } }) => {
      need('read', 'contents');
      const { classic, ruleset } = protectionOf(repo);
      const protection = { enabled: Boolean(classic), required_status_checks: requiredChecks(classic) };
      return { name: branch, protected: Boolean(classic ?? ruleset), protection };
    }),
    route('get', '/repos/{owner}/{repo}/codeowners/errors', ({ repo }) => {
      const rows = found(filesOf(repo).get('.github/CODEOWNERS') ?? filesOf(repo).get('CODEOWNERS')).split('\n');
      const isUnknown = (row: string) => protectionOf(repo).unknownOwners.some((owner) => row.includes(owner));
      return { errors: rows.flatMap((row, at) => (isUnknown(row) ? { line: at + 1, kind: 'Unknown owner' } : [])) };
    }),
    route(
      'get',
      '/repos/{owner}/{repo}/environments/{environment_name}/deployment-branch-policies',
      ({ repo, need, page, params }) => {
        need('read', 'actions');
        const policy = protectionOf(repo).environments[params.environment_name];
        const patterns = found(Array.isArray(policy) ? policy : undefined);
        return { total_count: patterns.length, branch_policies: page(patterns) };
      },
    ),
    route('get', '/repos/{owner}/{repo}/environments', ({ repo, need, page }) => {
      need('read', 'actions');
      const { environments, reviewed = [] } = protectionOf(repo);
      const all = Object.entries(environments).map(([name, policy]) => {
        const limited = { protected_branches: policy === 'protected', custom_branch_policies: Array.isArray(policy) };
        const protection_rules = reviewed.includes(name) ? [{ type: 'required_reviewers' }] : [];
        return { name, protection_rules, deployment_branch_policy: policy === 'all' ? null : limited };
      });
      return { total_count: all.length, environments: page(all) };
    }),
  ],
};
