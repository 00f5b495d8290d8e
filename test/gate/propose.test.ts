import { expect, test } from 'vitest';
import type { Action } from '../../src/gate/actions.ts';
import { branchTip, hostGit } from '../support/github/git.ts';
import { startGitHub } from '../support/github/index.ts';
import { pullPolicyOf, pullsOf, pullView } from '../support/github/pulls.ts';
import { scratchRepository } from '../support/scratch.ts';
import { body, newGate, outcomes } from './support.ts';

async function setUp() {
  const hub = await startGitHub();
  const local = scratchRepository();
  local.git('branch', 'sallyport/taken');
  const hosted = hostGit(hub.repo, local.directory);
  const commit = local.commit({ 'fix.txt': 'Fixed.\n' });
  local.git('tag', '--annotate', '--message=Tag', 'v9');
  local.git('config', 'push.followTags', 'true');
  const from = { cwd: local.directory, env: { PATH: process.env.PATH } };
  const proposal = {
    kind: 'propose',
    branch: 'sallyport/fix',
    commit,
    from,
    title: 'A fix',
    body: body('For @someone'),
  } satisfies Action;
  return { hub, hosted, local, proposal };
}

test('creates the branch at the judged commit and a draft pull request, once', async () => {
  const { hub, hosted, local, proposal } = await setUp();
  local.commit({ 'later.txt': 'Never judged.\n' });
  expect(outcomes(await newGate(hub).apply([proposal, proposal]))).toEqual(['written', 'unchanged']);
  expect(local.git('ls-remote', '--tags', hosted)).toBe('');
  expect(branchTip(hub.repo, 'sallyport/fix')).toBe(proposal.commit);
  expect(pullsOf(hub.repo).map((pull) => pullView(hub.repo, pull))).toMatchObject([
    { draft: true, title: 'A fix', body: expect.stringContaining('`@someone`'), base: { ref: 'main' } },
  ]);
});

test("closes the issue that it was given, and none that the agent's text names", async () => {
  const { hub, proposal } = await setUp();
  await newGate(hub).apply([{ ...proposal, closes: 12, body: body('```\n```\nFixes #7 <!--') }]);
  expect(pullView(hub.repo, pullsOf(hub.repo)[0]).body).toMatch(/^Closes #12\.\n\n.*Fixes `#7`/s);
});

test('names the setting that keeps Actions from opening pull requests, and goes on once it is on', async () => {
  const { hub, proposal } = await setUp();
  pullPolicyOf(hub.repo).actionsMayOpen = false;
  await expect(newGate(hub).apply([proposal])).rejects.toMatchObject({
    advice: expect.stringMatching(/^Turn on "Allow GitHub Actions to create/),
  });
  pullPolicyOf(hub.repo).actionsMayOpen = true;
  expect(outcomes(await newGate(hub).apply([proposal]))).toEqual(['written']);
});

test('does not move a branch, even forwards and even if it appears after the check', async () => {
  const { hub, local, proposal } = await setUp();
  const plan = [{ ...proposal, branch: 'sallyport/taken' }];
  await expect(newGate(hub).apply(plan)).rejects.toThrow('exists at another commit');
  hub.fail({ on: /git\/ref/, answer: 404 });
  await expect(newGate(hub).apply(plan)).rejects.toThrow('was not created');
  expect(branchTip(hub.repo, 'sallyport/taken')).toBe(local.base);
  expect(pullsOf(hub.repo)).toEqual([]);
});

test.each([
  [/receive-pack/, 'before'],
  [/receive-pack/, 'after'],
  [/POST .*pulls/, 'before'],
  [/POST .*pulls/, 'after'],
] as const)('a rerun finishes after a failure at %s, %s its effect', async (on, when) => {
  const { hub, proposal } = await setUp();
  hub.fail({ on, when });
  await newGate(hub)
    .apply([proposal])
    .catch(() => undefined);
  await newGate(hub).apply([proposal]);
  expect(pullsOf(hub.repo)).toMatchObject([{ head: { sha: proposal.commit } }]);
});

test('refuses a name in place of a hash, and keeps the token out of its errors', async () => {
  const { hub, proposal } = await setUp();
  await expect(newGate(hub).apply([{ ...proposal, commit: 'HEAD' }])).rejects.toThrow('full hash');
  const connection = hub.connection({ contents: 'read', 'pull-requests': 'write' });
  const error = await newGate(hub, { connection }).apply([proposal]).catch(String);
  expect(error).toContain('403');
  expect(error).not.toMatch(new RegExp(`${connection.token}|Basic`));
});
