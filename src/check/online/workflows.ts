import { posix } from 'node:path';
import { INSTALL } from '../../scan/installation-rules.ts';
import { filesFor } from '../../setup/files.ts';
import { isWorkflow } from '../../setup/flow.ts';
import type { Problem } from '../problem.ts';
import { onGitHub, type Site, settingsPage } from './site.ts';

const WHY_DISABLED: Record<string, string> = {
  disabled_inactivity: 'GitHub disabled it after 60 days without a commit',
  disabled_manually: 'someone disabled it',
  disabled_fork: 'GitHub disables it in a fork',
};

export async function workflowStates({ github, options, about }: Site): Promise<Problem[]> {
  const known = await github.list('/repos/{owner}/{repo}/actions/workflows', {});
  return filesFor(options)
    .filter(isWorkflow)
    .flatMap(({ path }) => {
      const state = known.find((workflow) => workflow.path === path)?.state ?? 'deleted';
      if (state === 'active') return [];
      const [why, remedy] =
        state === 'deleted'
          ? ['GitHub does not have it', `Merge it into ${about.default_branch}.`]
          : [WHY_DISABLED[state] ?? `its state is ${state}`, `Run: gh workflow enable ${posix.basename(path)}`];
      return onGitHub(INSTALL.disabledWorkflow, `The workflow does not run: ${why}.`, remedy, path);
    });
}

/** Features of the repository without which an installed flow has nothing to start it. */
export function features(site: Site): Problem[] {
  const { about, options, settings } = site;
  const has = (...names: string[]): boolean => options.flows.some((name) => names.includes(name));
  const answersDiscussions = has('triage') && settings.discussions.answer_categories.length > 0;
  const lacks: [isLacking: boolean, message: string, remedy: string][] = [
    [about.archived, 'The repository is archived, so no workflow runs.', 'Run: gh repo unarchive'],
    [
      about.has_issues === false && has('triage', 'upkeep'),
      'Issues are turned off.',
      'Run: gh repo edit --enable-issues',
    ],
    [
      about.has_discussions === false && answersDiscussions,
      'Discussions are turned off.',
      'Run: gh repo edit --enable-discussions',
    ],
    [
      about.fork && has('upkeep', 'labels', 'findings'),
      'The upkeep, the labels and the findings do not run in a fork.',
      `Leave the fork network at ${settingsPage(site, '')}, or remove those parts with "sallyport init --remove".`,
    ],
  ];
  return lacks.flatMap(([isLacking, message, remedy]) =>
    isLacking ? onGitHub(INSTALL.repository, message, remedy) : [],
  );
}

export async function mayOpenPullRequests(site: Site): Promise<Problem[]> {
  const allowed = await site.github.get('/repos/{owner}/{repo}/actions/permissions/workflow', {});
  if (allowed.can_approve_pull_request_reviews) return [];
  const remedy = `Turn on "Allow GitHub Actions to create and approve pull requests" at ${settingsPage(site, 'actions')}. If it is greyed out, the organisation must allow it first.`;
  return [
    onGitHub(INSTALL.repository, "GitHub Actions may not open pull requests, so the agent's work is lost.", remedy),
  ];
}
