import { expect, test } from 'vitest';
import { expectJobs, install, type Site } from '../support/act/site.ts';
import { runCli } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { addPull, pullView } from '../support/github/pulls.ts';
import { user } from '../support/github/world.ts';
import { type Files, scratch } from '../support/scratch.ts';
import { workflow, x } from '../support/workflows.ts';

const CONFIG = '.github/sallyport/config.toml';
const EXCUSE = '[[scan.exceptions]]\nrule = "secret/*"\npath = "key.txt"\nreason = "A fixture"\n';
const INJECTED = workflow({ issues: null }, [{ run: `echo "${x('github.event.issue.title')}"` }]);
const PASSED = [{ scan: 'success' } as const];
const FAILED = [{ scan: 'failure' } as const];

const scanning = (files?: Files, ...flags: string[]) => install({ init: ['scan', ...flags], script: [], files });

/** A fork's pull request with these commits, and the merge commit that GitHub makes for it. */
function propose({ local, push, repo, fire }: Site, ...commits: Files[]) {
  local.git('switch', '--quiet', '--force-create', 'change');
  const sha = commits.map((files) => local.commit(files)).at(-1) ?? '';
  local.git('switch', '--quiet', '--force-create', 'merged', 'main');
  local.git('merge', '--quiet', '--no-ff', '--no-edit', 'change');
  const merge_commit_sha = local.git('rev-parse', 'HEAD').trim();
  local.git('switch', '--quiet', 'main');
  push();
  const pull = addPull(repo, { head: { sha, ref: 'change', repo: { full_name: 'contributor/project' } } });
  const pull_request = { ...pullView(repo, pull), merge_commit_sha };
  return fire('pull_request', { action: 'opened', number: pull.number, pull_request, sender: user('contributor') });
}

test('a clean change passes with no key, though the default branch has an old fault', async () => {
  const site = await scanning({ '.github/workflows/old.yml': INJECTED });
  const runs = await propose(site, { 'notes.txt': 'Fine.\n' });
  expectJobs(runs, PASSED);
  expect(runs[0].summary).toMatch(/Sallyport check.*has the same: 1 item/s);
  expect([site.hub.writes(), site.model.requests]).toEqual([[], []]);
});

test("a removed secret and a new fault are annotated, whatever the change's own settings and action say", async () => {
  const site = await scanning();
  const tampering = {
    [CONFIG]: EXCUSE,
    '.github/sallyport/action/sallyport.min.cjs': '',
    '.github/workflows/new.yml': INJECTED,
  };
  const runs = await propose(site, { 'key.txt': githubToken() }, { 'key.txt': null, ...tampering });
  expectJobs(runs, FAILED);
  expect(runs[0].log).toMatch(/::error file=key.txt,line=1.*::error file=.github\/workflows\/new.yml/s);
  expect(runs[0].summary).toMatch(/install\/changed-file/);
});

test("the default branch's exceptions apply", async () => {
  expectJobs(await propose(await scanning({ [CONFIG]: EXCUSE }), { 'key.txt': githubToken() }), PASSED);
});

test('the pull request that installs the scan passes', async () => {
  const site = await scanning();
  const paths = site.local.git('ls-files', '.github').trim().split('\n');
  const files = Object.fromEntries(paths.map((path) => [path, site.local.git('show', `main:${path}`)]));
  site.local.git('reset', '--quiet', '--hard', site.local.base);
  expectJobs(await propose(site, files), PASSED);
});

test('so does one that adds the review, whose code the default branch lacks', async () => {
  const site = await scanning();
  site.local.git('switch', '--quiet', '--create', 'adding');
  expect((await runCli(['init', 'review'], { cwd: site.local.directory })).code).toBe(0);
  expectJobs(await propose(site, {}), [{ intake: 'success' }, ...PASSED]);
});

test('the action that "init action" writes runs it in a repository that holds no copy', async () => {
  const host = scratch();
  expect((await runCli(['init', 'action', host])).code).toBe(0);
  const site = await scanning({}, `--action=octo/sallyport@${'a'.repeat(40)}`);
  site.actions['octo/sallyport'] = host;
  expect(site.local.git('ls-files', '.github/sallyport/action')).toBe('');
  const runs = await propose(site, { 'key.txt': githubToken() });
  expectJobs(runs, FAILED);
  expect(runs[0].log).toContain('secret/github-token');
});
