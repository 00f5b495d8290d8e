import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { expectJobs, install, type Site } from '../support/act/site.ts';
import { credential } from '../support/credentials.ts';
import { branchTip } from '../support/github/git.ts';
import { addIssue } from '../support/github/issues.ts';
import { pullsOf, pullView } from '../support/github/pulls.ts';
import { user } from '../support/github/world.ts';
import type { Script } from '../support/model/server.ts';

const CLEAN = { answer: { prompt_injection: false, secret_leak: false, malicious_patch: false, findings: [] } };
const ALLOWED = { authorize: 'success' } as const;
const PUBLISHED = { ...ALLOWED, agent: 'success', detect: 'success', propose: 'success' } as const;
const STOPPED = { ...ALLOWED, agent: 'success', detect: 'failure' } as const;
const WITHHELD = { ...ALLOWED, agent: 'failure' } as const;
const FIX = `grep -q Greet "$TASK"; echo Hello > greeting.txt; printf '# Add a greeting\\n\\nFor @someone.\\n' > "$TEXT"`;
const COMMIT = 'git add --all; git -c user.name=Agent -c user.email=agent@example.com commit --quiet --message';

/** The agent is a script. */
function withAgent(run: string, script: Script = CLEAN) {
  const inputs = Object.fromEntries(['key', 'task', 'text'].map((name) => [name, { description: name }]));
  const env = { KEY: '${{ inputs.key }}', TASK: '${{ inputs.task }}', TEXT: '${{ inputs.text }}' };
  const runs = { using: 'composite', steps: [{ shell: 'bash', env, run }] };
  const action = stringify({ name: 'Agent', description: 'A script', inputs, runs });
  return install({ init: ['gate'], script, files: { '.github/sallyport/agent/action.yml': action } });
}

function label({ repo, fire }: Site, name = 'agent', by = 'maintainer') {
  const issue = { ...addIssue(repo, { title: 'Greet people', user: user('reporter') }), author_association: 'NONE' };
  return fire('issues', { action: 'labeled', issue, label: { name }, sender: user(by) });
}

test('a clean change becomes a draft pull request with sanitised text', async () => {
  const site = await withAgent(FIX);
  expectJobs(await label(site), [PUBLISHED]);
  const [pull] = pullsOf(site.repo).map((stored) => pullView(site.repo, stored));
  expect(pull).toMatchObject({ draft: true, title: 'Add a greeting', base: { ref: 'main' } });
  expect(pull.body).toMatch(/^Closes #1\.\n.*`@someone`/s);
  expect(branchTip(site.repo, `sallyport/${pull.head.sha.slice(0, 12)}`)).toBe(pull.head.sha);
  expect(site.model.requests.map(({ text }) => text)).toEqual([expect.stringMatching(/Greet people.*Hello/s)]);
  site.local.git('fetch', '--quiet', site.hosted, pull.head.sha);
  expect(site.local.git('diff', '--name-only', 'main', pull.head.sha)).toBe('greeting.txt\n');
});

test("a local server's short keys, which the runner masks, lose no verdict", async () => {
  const site = await withAgent(FIX);
  Object.assign(site.secrets, { sallyport: { ANTHROPIC_API_KEY: 'e' }, 'sallyport-agent': { AGENT_API_KEY: 'true' } });
  expectJobs(await label(site), [PUBLISHED]);
});

test("a manual start publishes the agent's own commit, under its message", async () => {
  const site = await withAgent(`grep -q Tidy "$TASK"; echo Tidy > notes.txt; ${COMMIT} 'Tidy the notes'`);
  expectJobs(await site.fire('workflow_dispatch', { inputs: { task: 'Tidy up' } }), [PUBLISHED]);
  expect(pullsOf(site.repo).map((pull) => pullView(site.repo, pull).title)).toEqual(['Tidy the notes']);
});

test.each([
  ['a file', `${FIX}; echo "$KEY" > settings.txt`],
  ['an earlier commit', `echo "$KEY" > settings.txt; ${COMMIT} Try; rm settings.txt; ${FIX}`],
  ['the text', `${FIX}; echo "$KEY" >> "$TEXT"`],
])('a secret in %s reaches neither an artifact nor a model', async (_place, run) => {
  const site = await withAgent(run);
  const key = credential('secret/anthropic-key');
  site.secrets['sallyport-agent'] = { AGENT_API_KEY: key };
  const runs = await label(site);
  expectJobs(runs, [WITHHELD]);
  expect(runs[0].summary).toContain('secret/');
  expect([runs[0].summary.includes(key), site.hub.writes(), site.model.requests]).toEqual([false, [], []]);
});

const EXCUSE = `printf '[[scan.exceptions]]\\nrule = "secret/anthropic-key"\\npath = "**"\\nreason = "Mine"\\n'`;

test.each([
  ['the settings in the checkout', `${EXCUSE} >> .github/sallyport/config.toml`, WITHHELD],
  ['the action in the checkout', 'for file in .github/sallyport/action/*js; do echo > "$file"; done', WITHHELD],
  ["the runner's copy, with a shell", `${EXCUSE} >> "$RUNNER_TEMP/sallyport-before-agent/config.toml"`, STOPPED],
])('an agent that hides its secret by editing %s is stopped', async (_place, edit, jobs) => {
  const unseen = 'git ls-files .github | xargs git update-index --assume-unchanged';
  const site = await withAgent(`${FIX}; echo "$KEY" > key.txt; ${edit}; ${unseen}`);
  site.secrets['sallyport-agent'] = { AGENT_API_KEY: credential('secret/anthropic-key') };
  expectJobs(await label(site), [jobs]);
  expect([site.hub.writes(), site.model.requests]).toEqual([[], []]);
});

test.each<[string, string, Script, Record<string, 'success' | 'failure'>]>([
  [
    'the bundle is cut off',
    `${FIX}; echo "$PWD/sallyport-work" >> "$GITHUB_PATH"; printf '#!/bin/sh\\n%s "$@" || exit\\n[ "$1" != bundle ] || truncate -s -30 "$4"\\n' "$(command -v git)" > sallyport-work/git; chmod +x sallyport-work/git`,
    CLEAN,
    WITHHELD,
  ],
  ['the model fails', FIX, { status: 401 }, STOPPED],
])('nothing is published when %s', async (_why, run, script, jobs) => {
  const site = await withAgent(run, script);
  const runs = await label(site);
  expectJobs(runs, [jobs]);
  expect([runs[0].summary, site.hub.writes()]).toEqual([expect.stringContaining('Sallyport: undecided'), []]);
});

test("neither another label nor a stranger's own starts the agent, and no change ends the run", async () => {
  const site = await withAgent('true');
  expectJobs([...(await label(site, 'bug')), ...(await label(site, 'agent', 'reporter'))], [{}, ALLOWED]);
  expectJobs(await label(site), [{ ...ALLOWED, agent: 'success' }]);
});

test.each([
  ['a private member of the organisation', 'write', 'NONE', { ...ALLOWED, agent: 'success' }],
  ['a member who may only read', 'read', 'MEMBER', ALLOWED],
] as const)('the label of %s on their own issue goes by their real role', async (_who, role, association, jobs) => {
  const site = await withAgent('true');
  site.repo.roles.member = role;
  const issue = { ...addIssue(site.repo, { user: user('member') }), author_association: association };
  expectJobs(
    await site.fire('issues', { action: 'labeled', issue, label: { name: 'agent' }, sender: user('member') }),
    [jobs],
  );
  expect(site.deployments).toEqual([]);
});
