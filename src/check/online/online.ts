import { GitHubError } from '../../github/errors.ts';
import { isScanOnly } from '../../setup/files.ts';
import { advisory, type Problem } from '../problem.ts';
import { hostedAction, organisationPolicy, repositoryPolicy } from './action-policy.ts';
import { codeOwners, ownersReview, requiredStatus } from './branch.ts';
import { environmentProblems, keyPlaces, secretProblems } from './environments.ts';
import { missingLabels } from './labels.ts';
import { runnerProblems } from './runner.ts';
import { isInOrganisation, type Site } from './site.ts';
import { features, mayOpenPullRequests, workflowStates } from './workflows.ts';

/** What is asked, in words, and how. It is left out where its condition is false. */
type Question = [subject: string, ask: (site: Site) => Promise<Problem[]>, isRelevant?: boolean];

function questionsFor(site: Site): Question[] {
  const { flows, action } = site.options;
  // A scan holds no secret and cannot write, so nothing is lost if its files are open to all who may merge.
  const weighed = (ask: Question[1]): Question[1] =>
    isScanOnly(flows) ? async () => (await ask(site)).map(advisory) : ask;
  return [
    ["the repository's settings for Actions", repositoryPolicy],
    ["the organisation's settings for Actions", organisationPolicy, isInOrganisation(site)],
    [`the action ${action}`, hostedAction, action !== undefined],
    ['whether the workflows are enabled', workflowStates],
    ['whether Actions may open pull requests', mayOpenPullRequests, flows.includes('gate')],
    ['the labels', missingLabels, !isScanOnly(flows)],
    ["the assistant's runner", runnerProblems],
    ['the required status checks', requiredStatus, flows.includes('review')],
    ["the rule on code owners' reviews", weighed(ownersReview)],
    ['CODEOWNERS', weighed(codeOwners)],
    ...keyPlaces(site).flatMap((place): Question[] => [
      [`the environment "${place.environment}"`, () => environmentProblems(site, place)],
      [`whether the secret ${place.secrets[0]} exists`, () => secretProblems(site, place)],
    ]),
  ];
}

/** What only GitHub knows. What it does not show this token is listed as unexamined. */
export async function onlineProblems(known: Omit<Site, 'about'>): Promise<Problem[]> {
  const { github, installation } = known;
  const site = { ...known, about: await github.about() };
  const found = features(site);
  for (const [subject, ask, isRelevant = true] of questionsFor(site)) {
    try {
      if (isRelevant) found.push(...(await ask(site)));
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error;
      const advice = [403, 404].includes(error.status) ? "; an administrator's token can see it" : '';
      const reason = `${subject} could not be read (${error.message})${advice}`;
      installation.files.unexamined.push({ file: github.repository, reason, cause: 'unreadable' });
    }
  }
  return found;
}
