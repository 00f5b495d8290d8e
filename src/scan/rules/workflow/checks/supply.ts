import { actionOf, unpinnedMessage } from '../../../../workflow/action.ts';
import type { Job, Step } from '../../../../workflow/model.ts';
import { WORKFLOW } from '../rules.ts';
import type { Weakness } from '../weakness.ts';
import { wayToAgent } from './agents.ts';
import { forkCode } from './fork-code.ts';
import { textInScripts } from './scripts.ts';

const PUBLISHES =
  /\b(?:(?:npm|pnpm|yarn|cargo|poetry|uv|vsce|ovsx|lerna|changeset|hatch) publish|twine upload|gem push|docker push|nuget push|gh release (?:create|upload)|semantic-release|goreleaser|mvn .{0,80}deploy)\b/;
const PUBLISHING_ACTION = /publish|gh-release|goreleaser|release-action|changesets\/action|release-gem/;

export function unpinnedActions({ node, workflow, steps }: Job): Weakness[] {
  return [{ node, path: workflow.path }, ...steps].flatMap(({ node: user, path }): Weakness[] => {
    const { text, line } = user.get('uses');
    const action = actionOf(text);
    if (action.pinned) return [];
    const message = unpinnedMessage(action);
    return [
      {
        rule: WORKFLOW.unpinned,
        confidence: 'suspect',
        message,
        path,
        line,
        evidence: `uses: ${text}`,
        identity: action.name,
      },
    ];
  });
}

function restoresCache({ action: { name }, node }: Step): boolean {
  const setting = ['cache', 'enable-cache', 'bundler-cache', 'cache-from']
    .map((key) => node.get('with', key).text)
    .find(Boolean);
  if (setting !== undefined) return setting !== 'false';
  return /^actions\/(?:cache(?:\/restore)?|setup-go)$|rust-cache$|setup-gradle$/.test(name);
}

function isRelease({ steps, triggers, workflow }: Job): boolean {
  const publishes = ({ action, script }: Step): boolean =>
    PUBLISHING_ACTION.test(action.name) ||
    script.commands.some(({ text }) => PUBLISHES.test(text) && !text.includes('--dry-run'));
  const onlyTags = triggers?.length === 1 && workflow.root.get('on', 'push').names().join() === 'tags';
  return steps.some(publishes) || onlyTags || triggers?.includes('release') === true;
}

/** Code that runs in the default branch's name can write the cache that every branch and tag reads. */
function canPoison(job: Job): boolean {
  const hasShell = job.steps.filter(({ agent }) => agent && agent.shell !== 'none');
  if (hasShell.some(wayToAgent) || (hasShell.length > 0 && job.steps.some(restoresCache))) return true;
  const isOpen = job.steps.some(({ ways }) => ways.some(({ event }) => event && event !== 'pull_request'));
  return (
    isOpen &&
    (forkCode.find(job).length > 0 || textInScripts.find(job).some(({ confidence }) => confidence === 'certain'))
  );
}

/** Needs all of a repository's jobs. */
export function sharedCaches(jobs: readonly Job[]): Weakness[] {
  const releases = jobs.filter((job) => job.steps.some(restoresCache) && isRelease(job));
  const writers = releases.length > 0 ? jobs.filter(canPoison) : [];
  return releases.flatMap((job) => {
    const writer = writers.find((other) => other !== job);
    if (!writer) return [];
    const message = `The release job "${job.id}" restores a cache that the job "${writer.id}" of ${writer.workflow.path} can write, and outside text can steer that job.`;
    return job.steps.filter(restoresCache).map(({ path, node }): Weakness => {
      const { line, text } = node.get('uses');
      return {
        rule: WORKFLOW.sharedCache,
        confidence: 'suspect',
        message,
        path,
        line,
        evidence: `uses: ${text}`,
        identity: '',
      };
    });
  });
}
