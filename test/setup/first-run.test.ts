import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadLabels } from '../../src/config/labels.ts';
import { runCli } from '../support/cli.ts';
import { addJob, addRun } from '../support/github/actions.ts';
import { filesOf } from '../support/github/contents.ts';
import { startGitHub } from '../support/github/index.ts';
import { labelsOf } from '../support/github/labels.ts';
import { protectionOf } from '../support/github/protection.ts';
import { settingsOf } from '../support/github/settings.ts';
import { ADMINISTRATOR, PUBLISHED, project } from './support.ts';

const MAIN = [{ name: 'main', type: 'branch' }] as const;
const CONFIG = '.github/sallyport/config.toml';

/** Every flow is installed and merged, and everything on GitHub is as the first run needs it. */
async function ready(...flags: string[]) {
  const [hub, site] = [await startGitHub(), project()];
  const { repo } = hub;
  await site.init('gate', 'review', 'issues', '--asdd', `--action=${PUBLISHED}`, ...flags);
  const host = hub.addRepo('octo/sallyport', 'public');
  filesOf(host).set('action.yml', 'name: Sallyport');
  for (const name of readdirSync(join(site.directory, '.github/workflows')))
    filesOf(repo).set(`.github/workflows/${name}`, '');
  filesOf(repo).set('.github/CODEOWNERS', '* @keepers\n');
  const protection = Object.assign(protectionOf(repo), {
    ruleset: { checks: { 'asdd/review': 15368 }, codeOwners: true },
    environments: { sallyport: [...MAIN], 'sallyport-agent': [...MAIN] },
  });
  const settings = Object.assign(settingsOf(repo), {
    mayOpenPullRequests: true,
    secrets: { sallyport: ['ANTHROPIC_API_KEY'], 'sallyport-agent': ['AGENT_API_KEY'] },
    variables: { SALLYPORT_AI_RUNNER: 'ubuntu-24.04' },
  });
  const starters = (await loadLabels(async (path) => site.read(path))).map(({ name }) => name);
  const setLabels = (...names: string[]) =>
    labelsOf(repo).splice(0, 100, ...[...starters, ...names].map((name) => ({ name }) as never));
  setLabels('Agent', 'feature', 'fix', 'docs', 'chore');

  async function online(permissions = ADMINISTRATOR) {
    const env = hub.env(permissions);
    const { code, stdout } = await runCli(['check', '--online', '--format=json'], { cwd: site.directory, env });
    const { findings, unexamined } = JSON.parse(stdout);
    const said: string[] = findings
      .filter(({ rule }: { rule: string }) => !['install/no-actionlint', 'install/settings'].includes(rule))
      .map((found: Record<string, string>) => `${found.confidence} ${found.rule}: ${found.message} ${found.remedy}`);
    return { code, said, unseen: unexamined.map(({ reason }: { reason: string }) => reason) };
  }
  const inOrganisation = (policy = {}) => {
    settings.organisation = { enabled: true, allowed_actions: 'all', ...policy };
  };
  return { hub, repo, host, site, protection, settings, setLabels, inOrganisation, online };
}

type Ready = Awaited<ReturnType<typeof ready>>;

const selecting = (selected: object) => ({ enabled: true, allowed_actions: 'selected', selected }) as const;
const OURS = ['step-security/*', 'anthropics/claude-code-action@*'];

function firewallJob({ repo, settings, hub }: Ready, job: object) {
  settings.variables = {};
  const run = addRun(repo, { path: '.github/workflows/sallyport-issues.yml', event: 'issues', head_sha: 'a' });
  addJob(repo, run, { name: 'Analyse', labels: ['ubuntu-24.04-firewall'], created_at: hub.clock.stamp(), ...job });
  hub.clock.advance({ hours: 1 });
}

test.each<[string, (site: Ready) => unknown]>([
  ['a sound installation', () => undefined],
  [
    'a list that allows our actions',
    (s) => s.inOrganisation(selecting({ github_owned_allowed: true, patterns_allowed: OURS })),
  ],
  ['a firewall runner that has taken a job', (s) => firewallJob(s, { runner_name: 'GitHub Actions 1' })],
])('%s passes, and nothing is written', async (_name, arrange) => {
  const site = await ready();
  arrange(site);
  expect(await site.online()).toEqual({ code: 0, said: [], unseen: [] });
  expect(site.hub.writes()).toEqual([]);
});

test.each<[RegExp, (site: Ready) => unknown]>([
  [
    /^certain install\/disabled-workflow.*60 days.*gh workflow enable sallyport-review-schedule.yml$/,
    (s) => (s.settings.disabled['sallyport-review-schedule.yml'] = 'disabled_inactivity'),
  ],
  [
    /^certain install\/disabled-workflow.*Merge it into main/,
    (s) => filesOf(s.repo).delete('.github/workflows/sallyport-gate.yml'),
  ],
  [
    /^certain install\/secret.*gh secret set AGENT_API_KEY --env sallyport-agent$/,
    (s) => (s.settings.secrets['sallyport-agent'] = []),
  ],
  [
    /^suspect install\/secret.*any branch/,
    (s) => Object.assign(s.settings.secrets, { sallyport: [], repository: ['ANTHROPIC_API_KEY'] }),
  ],
  [
    /^certain install\/environment.*admits no branch.*settings\/environments/,
    (s) => (s.protection.environments.sallyport = []),
  ],
  [/^suspect install\/environment.*required_reviewers/, (s) => (s.protection.reviewed = ['sallyport'])],
  [/^certain install\/missing-label.*gh label create agent$/, (s) => s.setLabels('feature', 'fix', 'docs', 'chore')],
  [
    /^certain install\/missing-label.*create 'let it'\\''s go'$/,
    (s) => Object.assign(s.settings.variables, { SALLYPORT_AGENT_LABEL: "let it's go" }),
  ],
  [/^suspect install\/missing-label.*"chore", one of the lanes/, (s) => s.setLabels('agent', 'feature', 'fix', 'docs')],
  [
    /^certain install\/repository-setting.*may not open pull requests.*settings\/actions/,
    (s) => (s.settings.mayOpenPullRequests = false),
  ],
  [/^certain install\/repository-setting: GitHub Actions is turned off/, (s) => (s.settings.policy.enabled = false)],
  [
    /^certain install\/action-policy: The organisation does not allow the action step-security\/harden-runner.*organizations\/octo\/settings\/actions/,
    (s) => s.inOrganisation(selecting({ github_owned_allowed: true, patterns_allowed: [OURS[1]] })),
  ],
  [
    /^certain install\/action-policy: The repository does not allow the action actions\/checkout/,
    (s) => (s.settings.policy = selecting({ patterns_allowed: ['*', '!actions/checkout@*'] })),
  ],
  [
    /^suspect install\/action-policy.*only if its creator is verified/,
    (s) =>
      (s.settings.policy = selecting({
        github_owned_allowed: true,
        verified_allowed: true,
        patterns_allowed: [OURS[0]],
      })),
  ],
  [/^suspect install\/action-policy.*was not checked.*actions\/checkout/, (s) => s.inOrganisation({ isHidden: true })],
  [/^certain install\/action-policy.*holds no action.*init action/, (s) => filesOf(s.host).clear()],
  [
    /^certain install\/runner.*"ubuntu-slim".*gh variable set/,
    (s) => (s.settings.variables.SALLYPORT_AI_RUNNER = 'ubuntu-slim'),
  ],
  [/^suspect install\/runner.*subscription/, (s) => (s.repo.visibility = 'private')],
  [/^suspect install\/runner: GitHub does not show/, (s) => Object.assign(s.settings, { variables: {} })],
  [
    /^certain install\/runner: No ubuntu-24.04-firewall runner.*gh variable set/,
    (s) => firewallJob(s, { status: 'queued', conclusion: null }),
  ],
])('names one fault and its remedy: %s', async (wanted, spoil) => {
  const site = await ready();
  spoil(site);
  const code = wanted.source.startsWith('^certain') ? 1 : 0;
  expect(await site.online()).toEqual({ code, said: [expect.stringMatching(wanted)], unseen: [] });
});

test("a runner of your own cannot hold the assistant's jobs", async () => {
  const { said } = await (await ready('--runner=self-hosted,linux')).online();
  expect(said).toEqual([expect.stringMatching(/^certain install\/runner.*--runner ubuntu-24.04/)]);
});

test('the export needs its environment and its token, also in a private repository', async () => {
  const { site, repo, protection, online } = await ready('--engine=none');
  repo.visibility = 'private';
  site.write({ [CONFIG]: `${site.read(CONFIG)}\n[audit]\nsink = "repo"\nsink_repo = "octo/audit"\n` });
  expect((await online()).said).toEqual([
    expect.stringMatching(/"sallyport-audit" does not exist.*environments\/new/),
    expect.stringContaining('gh secret set AUDIT_SINK_TOKEN --env sallyport-audit'),
  ]);
  protection.environments['sallyport-audit'] = [...MAIN];
  expect((await online()).said[0]).toMatch(/^suspect.*admits no tag.*main and your release tags/);
});

test("a workflow's own token is told what it could not see", async () => {
  const { code, unseen } = await (await ready()).online({ contents: 'read', actions: 'read', issues: 'read' });
  expect(code).toBe(2);
  expect(unseen.join('\n')).toMatch(
    /settings for Actions.*open pull requests.*labels.*runner.*ANTHROPIC_API_KEY.*AGENT_API_KEY/s,
  );
});
