import { orMissing } from '../../github/errors.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { ASSISTANT_PARTS } from '../../setup/flow.ts';
import { RUNNER_VARIABLE } from '../../setup/flows/triage.ts';
import { FIREWALL_RUNNER } from '../../setup/steps.ts';
import { advisory, type Problem } from '../problem.ts';
import { onGitHub, type Site, variableOf } from './site.ts';

/** Harden-Runner's agent needs one of GitHub's Linux virtual machines. ubuntu-slim is a container. */
const CANNOT_BLOCK = /^(?:self-hosted|windows|macos|ubuntu-slim)\b/i;
const KNOWN_TO_BLOCK = /^ubuntu-(?:latest|\d\d\.\d\d)(?:-arm)?$/i;
const RECENT_RUNS = 10;
const LONGEST_WAIT_MS = 15 * 60_000;

const USE_HARDEN_RUNNER = `Run: gh variable set ${RUNNER_VARIABLE} --body ubuntu-24.04`;

function hardenedOn(labels: readonly string[], jobs: string, remedy: string): Problem[] {
  const runner = labels.join(', ');
  if (labels.some((label) => CANNOT_BLOCK.test(label))) {
    return [
      onGitHub(INSTALL.runner, `Harden-Runner cannot block the network on "${runner}", so ${jobs} will fail.`, remedy),
    ];
  }
  if (labels.every((label) => KNOWN_TO_BLOCK.test(label))) return [];
  const message = `Unless "${runner}" is one of GitHub's Linux runners, Harden-Runner cannot block there and ${jobs} will fail.`;
  return [advisory(onGitHub(INSTALL.runner, message, remedy))];
}

/** GitHub does not list an account's standard runners, so only a job that asked for this one can tell. */
async function firewallRunner({ github }: Site): Promise<Problem[]> {
  const route = '/repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs';
  const runs = await orMissing(
    github.list(route, { workflow_id: 'sallyport-issues.yml', event: 'issues' }, RECENT_RUNS),
  );
  const now = (await github.now()).getTime();
  for (const { id } of runs ?? []) {
    const jobs = await github.list('/repos/{owner}/{repo}/actions/runs/{run_id}/jobs', { run_id: Number(id) });
    const job = jobs.find(({ labels, conclusion }) => labels.includes(FIREWALL_RUNNER) && conclusion !== 'skipped');
    if (!job) continue;
    if (job.runner_name) return [];
    if (Date.parse(job.completed_at ?? '') - Date.parse(job.created_at) < LONGEST_WAIT_MS) continue;
    if (now - Date.parse(job.created_at) < LONGEST_WAIT_MS) continue;
    return [
      onGitHub(INSTALL.runner, `No ${FIREWALL_RUNNER} runner took the analysis in run ${id}.`, USE_HARDEN_RUNNER),
    ];
  }
  const message = `GitHub does not show whether this account has the ${FIREWALL_RUNNER} runner, and no recent job had it.`;
  const remedy = `Open an issue, and check again. If its analysis stays queued: gh variable set ${RUNNER_VARIABLE} --body ubuntu-24.04`;
  return [advisory(onGitHub(INSTALL.runner, message, remedy))];
}

async function modelRunner(site: Site): Promise<Problem[]> {
  const label = (await variableOf(site, RUNNER_VARIABLE))?.trim();
  if (!label) return firewallRunner(site);
  const found = hardenedOn([label], 'every analysis', USE_HARDEN_RUNNER);
  if (found.length > 0 || !site.about.private) return found;
  const message =
    'In a private repository Harden-Runner blocks only with a StepSecurity subscription, which no token can see. Without one, every analysis will fail.';
  return [advisory(onGitHub(INSTALL.runner, message, `Subscribe, or run: gh variable delete ${RUNNER_VARIABLE}`))];
}

/** The assistant's jobs stop unless their runner can block the network. */
export async function runnerProblems(site: Site): Promise<Problem[]> {
  const { flows, engine } = site.options;
  if (!ASSISTANT_PARTS.some((part) => flows.includes(part))) return [];
  const remedy = 'Run: sallyport init --update --runner ubuntu-24.04';
  return [
    ...hardenedOn([site.settings.install.runner].flat(), "the assistant's jobs", remedy),
    ...(engine && flows.includes('triage') ? await modelRunner(site) : []),
  ];
}
