import { hasStatus } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Schemas } from '../../github/routes.ts';
import { messageOf } from '../../text/errors.ts';
import { reviewBypass, rulesetBypass } from './bypass.ts';

const RULES = '/repos/{owner}/{repo}/rules/branches/{branch}';
const BRANCH = '/repos/{owner}/{repo}/branches/{branch}';

/** Rulesets and classic protection add up, so one that cannot be read matters only if the other shows nothing. */
async function fromEither<Item>(...sources: Promise<Item[]>[]): Promise<Item[]> {
  const results = await Promise.allSettled(sources);
  const items = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  const failure = results.find((result) => result.status === 'rejected');
  if (failure && items.length === 0) throw failure.reason;
  return items;
}

/** One rule that asks for something before a merge. */
export interface Demand {
  /** For a status: only one app may set it. */
  hasOneSource?: boolean;
  /** Who, beside administrators, need not meet it. */
  bypass(): Promise<string[]>;
}

export function statusDemands(github: GitHubReader, branch: string, status: string): Promise<Demand[]> {
  const byRulesets = async (): Promise<Demand[]> =>
    (await github.list(RULES, { branch })).flatMap((rule) =>
      ((rule.type === 'required_status_checks' && rule.parameters?.required_status_checks) || [])
        .filter(({ context }) => context === status)
        .map(({ integration_id }) => ({
          hasOneSource: Number(integration_id) > 0,
          bypass: () => rulesetBypass(github, rule.ruleset_id),
        })),
    );
  // The branch shows its required checks to any reader, where its protection as a whole needs an administrator.
  const byProtection = async (): Promise<Demand[]> => {
    const { protected: isProtected, protection } = await github.get(BRANCH, { branch });
    if (!isProtected) return [];
    const required = protection?.required_status_checks ?? (await classic(github, branch))?.required_status_checks;
    if (!required || required.enforcement_level === 'off') return [];
    return required.checks
      .filter(({ context }) => context === status)
      .map(({ app_id }) => ({ hasOneSource: Number(app_id) > 0, bypass: async () => [] }));
  };
  return fromEither(byRulesets(), byProtection());
}

/** Nothing if there is none. A plain "not found" only says that the token may not look. */
async function classic(github: GitHubReader, branch: string): Promise<Schemas['branch-protection'] | undefined> {
  try {
    return await github.get(`${BRANCH}/protection`, { branch });
  } catch (error) {
    if (hasStatus(error, 404) && messageOf(error).includes('Branch not protected')) return undefined;
    throw error;
  }
}

export function ownersReviewDemands(github: GitHubReader, branch: string): Promise<Demand[]> {
  const byRulesets = async (): Promise<Demand[]> =>
    (await github.list(RULES, { branch }))
      .filter((rule) => rule.type === 'pull_request' && rule.parameters?.require_code_owner_review)
      .map(({ ruleset_id }) => ({ bypass: () => rulesetBypass(github, ruleset_id) }));
  const byProtection = async (): Promise<Demand[]> => {
    const protection = (await github.get(BRANCH, { branch })).protected ? await classic(github, branch) : undefined;
    return protection?.required_pull_request_reviews?.require_code_owner_reviews
      ? [{ bypass: async () => reviewBypass(protection) }]
      : [];
  };
  return fromEither(byRulesets(), byProtection());
}
