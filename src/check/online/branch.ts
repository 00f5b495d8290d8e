import { ACTION_FOLDER } from '../../config/action-paths.ts';
import { CODEOWNERS_PATHS, parseCodeOwners } from '../../config/code-owners.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import { GitHubError } from '../../github/errors.ts';
import { defaultBranchFiles } from '../../github/files.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { STATUS_CONTEXT } from '../../review/workflows.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import type { Rule } from '../../scan/rule.ts';
import { filesFor } from '../../setup/files.ts';
import { advisory, type Problem, problem } from '../problem.ts';
import { whoBypasses } from './bypass.ts';
import { type Demand, ownersReviewDemands, statusDemands } from './protection.ts';
import { onGitHub, type Site, settingsPage } from './site.ts';

/** Stands for the workflow that an attacker would add. */
const NEW_WORKFLOW = '.github/workflows/new.yml';

const inRuleset = (site: Site, rule: Rule, message: string): Problem =>
  onGitHub(rule, message, `${rule.remedy} Rulesets are at ${settingsPage(site, 'rules')}`);

/** Only a warning, since a release bot may be meant to pass. So is a list that a workflow's token can never see. */
async function bypassed(site: Site, rule: Rule, what: string, demands: readonly Demand[]): Promise<Problem[]> {
  const warning = (message: string): Problem[] => [advisory(inRuleset(site, rule, message))];
  try {
    const actors = await whoBypasses(demands);
    return actors.length > 0 ? warning(`${what} can be bypassed by ${actors.join(', ')}.`) : [];
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    return warning(`${what} is required, but who may bypass that was not checked: ${error.message}`);
  }
}

export async function requiredStatus(site: Site): Promise<Problem[]> {
  const found = (message: string): Problem => inRuleset(site, INSTALL.requiredStatus, message);
  const demands = await statusDemands(site.github, site.about.default_branch, STATUS_CONTEXT);
  if (demands.length === 0) return [found(`Neither a ruleset nor branch protection requires ${STATUS_CONTEXT}.`)];
  const bypasses = await bypassed(site, INSTALL.requiredStatus, STATUS_CONTEXT, demands);
  if (demands.some(({ hasOneSource }) => hasOneSource)) return bypasses;
  return [
    advisory(found(`${STATUS_CONTEXT} is accepted from any source, such as a token with write access.`)),
    ...bypasses,
  ];
}

export async function ownersReview(site: Site): Promise<Problem[]> {
  const demands = await ownersReviewDemands(site.github, site.about.default_branch);
  if (demands.length > 0) return bypassed(site, INSTALL.codeOwners, "A code owner's review", demands);
  return [
    inRuleset(site, INSTALL.codeOwners, "Neither a ruleset nor branch protection requires a code owner's review."),
  ];
}

async function unowned(github: GitHubReader, path: string, text: string, guarded: string[]): Promise<Problem[]> {
  const entries = parseCodeOwners(text);
  const deciding = [path, ...guarded].map((file) => ({ file, entry: entries.findLast(({ covers }) => covers(file)) }));
  const open = deciding.filter(({ entry }) => !entry?.owners.length);
  const [first] = open;
  if (first) {
    const more = open.length > 1 ? `, nor have ${open.length - 1} more of the paths that the workflows trust` : '';
    return [problem(INSTALL.codeOwners, path, `${first.file} has no owner${more}.`, first.entry?.line)];
  }
  const { errors } = await github.get('/repos/{owner}/{repo}/codeowners/errors', {});
  return errors.flatMap(({ line, kind }) => {
    const entry = deciding.find((candidate) => candidate.entry?.line === line)?.entry;
    const found = problem(INSTALL.codeOwners, path, `GitHub finds fault with this line: ${kind}.`, line);
    // Beside an unknown owner, another may still count.
    return entry ? [entry.owners.length > 1 ? advisory(found) : found] : [];
  });
}

export async function codeOwners({ github, options }: Site): Promise<Problem[]> {
  const installed = filesFor(options).flatMap(({ path }) => (path.startsWith('.github/') ? path : []));
  const guarded = [NEW_WORKFLOW, CONFIG_PATH, `${ACTION_FOLDER}/action.yml`, ...installed];
  for (const path of CODEOWNERS_PATHS) {
    const text = await defaultBranchFiles(github)(path);
    if (text !== undefined) return unowned(github, path, text, guarded);
  }
  return [problem(INSTALL.codeOwners, '.github/CODEOWNERS', 'The default branch has no CODEOWNERS file.')];
}
