import { CODEOWNERS_PATHS, parseCodeOwners } from '../../config/code-owners.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import { GitHubError, hasStatus } from '../../github/errors.ts';
import { defaultBranchFiles } from '../../github/files.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { STATUS_CONTEXT } from '../../review/workflows.ts';
import type { Rule } from '../../scan/rule.ts';
import { INSTALL } from '../../scan/rules/installation.ts';
import { ACTION_FOLDER } from '../../setup/action/copy.ts';
import { filesFor } from '../../setup/files.ts';
import type { Options } from '../../setup/flow.ts';
import { AGENT_ENVIRONMENT } from '../../setup/flows/gate.ts';
import { KEY_ENVIRONMENT } from '../../setup/steps.ts';
import type { Problem } from '../check.ts';
import { whoBypasses } from './bypass.ts';
import { advisory, type Installation, problem } from './installation.ts';
import { type Demand, ownersReviewDemands, statusDemands } from './protection.ts';

/** A setting on GitHub has no file, so its findings stand at ours. */
const PLACE = CONFIG_PATH;
/** Stands for the workflow that an attacker would add. */
const NEW_WORKFLOW = '.github/workflows/new.yml';

/** Only a warning, since a release bot may be meant to pass. So is a list that a workflow's token can never see. */
async function bypassed(rule: Rule, what: string, demands: readonly Demand[]): Promise<Problem[]> {
  const warning = (message: string): Problem[] => [advisory(problem(rule, PLACE, message))];
  try {
    const actors = await whoBypasses(demands);
    return actors.length > 0 ? warning(`${what} can be bypassed by ${actors.join(', ')}.`) : [];
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    return warning(`${what} is required, but who may bypass that was not checked: ${error.message}`);
  }
}

async function requiredStatus(github: GitHubReader, branch: string): Promise<Problem[]> {
  const found = (message: string): Problem => problem(INSTALL.requiredStatus, PLACE, message);
  const demands = await statusDemands(github, branch, STATUS_CONTEXT);
  if (demands.length === 0) return [found(`Neither a ruleset nor branch protection requires ${STATUS_CONTEXT}.`)];
  const bypasses = await bypassed(INSTALL.requiredStatus, STATUS_CONTEXT, demands);
  if (demands.some(({ hasOneSource }) => hasOneSource)) return bypasses;
  return [
    advisory(found(`${STATUS_CONTEXT} is accepted from any source, such as a token with write access.`)),
    ...bypasses,
  ];
}

async function ownersReview(github: GitHubReader, branch: string): Promise<Problem[]> {
  const demands = await ownersReviewDemands(github, branch);
  if (demands.length > 0) return bypassed(INSTALL.codeOwners, "A code owner's review", demands);
  return [
    problem(INSTALL.codeOwners, PLACE, "Neither a ruleset nor branch protection requires a code owner's review."),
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

async function codeOwners(github: GitHubReader, options: Options): Promise<Problem[]> {
  const installed = filesFor(options).flatMap(({ path }) => (path.startsWith('.github/') ? path : []));
  const guarded = [NEW_WORKFLOW, CONFIG_PATH, `${ACTION_FOLDER}/action.yml`, ...installed];
  for (const path of CODEOWNERS_PATHS) {
    const text = await defaultBranchFiles(github)(path);
    if (text !== undefined) return unowned(github, path, text, guarded);
  }
  return [problem(INSTALL.codeOwners, '.github/CODEOWNERS', 'The default branch has no CODEOWNERS file.')];
}

async function environment(github: GitHubReader, branch: string, name: string): Promise<Problem[]> {
  const found = (what: string): Problem => problem(INSTALL.environment, PLACE, `The environment "${name}" ${what}.`);
  const place = { environment_name: name };
  const settings = await github
    .get('/repos/{owner}/{repo}/environments/{environment_name}', place)
    .catch(async (error) => {
      // In a private repository, "not found" is also what a token without access is told.
      if (hasStatus(error, 404) && !(await github.about()).private) return undefined;
      throw error;
    });
  if (!settings) return [found('does not exist')];
  const policy = settings.deployment_branch_policy;
  if (!policy) return [found('is open to every branch')];
  if (policy.protected_branches) {
    return [found('is open to every protected branch, and to all branches where none has classic protection')];
  }
  const route = '/repos/{owner}/{repo}/environments/{environment_name}/deployment-branch-policies';
  const patterns = await github.list(route, place);
  if (patterns.length === 0) return [advisory(found(`admits no branch, not even ${branch}`))];
  return patterns
    .filter(({ name: pattern, type }) => pattern !== branch || type === 'tag')
    .map(({ name: pattern, type = 'branch' }) => found(`also admits the ${type} "${pattern}"`));
}

/** What only GitHub knows. What it does not show this token is listed as unexamined. */
export async function onlineProblems(
  github: GitHubReader,
  { files }: Installation,
  options: Options,
): Promise<Problem[]> {
  const { default_branch: branch } = await github.about();
  const found: Problem[] = [];
  const ask = async (subject: string, question: Promise<Problem[]>): Promise<void> => {
    try {
      found.push(...(await question));
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error;
      const reason = `${subject} could not be read (${error.message}); an administrator's token can see it`;
      files.unexamined.push({ file: github.repository, reason, cause: 'unreadable' });
    }
  };
  if (options.flows.includes('review')) await ask('the required status checks', requiredStatus(github, branch));
  await ask("the rule on code owners' reviews", ownersReview(github, branch));
  await ask('CODEOWNERS', codeOwners(github, options));
  const names = [
    ...(options.engine ? [KEY_ENVIRONMENT] : []),
    ...(options.flows.includes('gate') ? [AGENT_ENVIRONMENT] : []),
  ];
  for (const name of names) await ask(`the environment "${name}"`, environment(github, branch, name));
  return found;
}
