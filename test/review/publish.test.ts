import { expect, test } from 'vitest';
import { githubToken } from '../support/credentials.ts';
import { addArtifact, deleteRun } from '../support/github/actions.ts';
import { issueOf } from '../support/github/issue-store.ts';
import { closeIssue } from '../support/github/issues.ts';
import { addStatus } from '../support/github/statuses.ts';
import { HUMAN } from './fixtures.ts';
import { startProject } from './support.ts';

const QUEUE = { event: 'merge_group', head_branch: `gh-readonly-queue/main/pr-1-${'a'.repeat(40)}` };

test("a run that only shares our workflow's name is refused before its artifact is read", async () => {
  const project = await startProject({ engine: false });
  const { run } = await project.analyze(project.wake(project.open()));
  const fork = { id: 1, full_name: 'contributor/project' };
  const before = project.hub.requests.length;
  for (const forged of [{ event: 'pull_request' }, { path: '.github/workflows/x.yml' }, { head_repository: fork }]) {
    const { code, stderr } = await project.publish({ ...run, ...forged });
    expect([code, stderr]).toEqual([2, expect.stringContaining("is not Sallyport's analysis")]);
  }
  expect(project.hub.requests).toHaveLength(before);
});

test('a forged artifact puts an error on the true head, and nothing anywhere else', async () => {
  const project = await startProject({ engine: false });
  const [pull, victim] = [project.open(), project.open({ files: { 'other.js': '1;\n' } })];
  const intake = project.wake(pull);
  const { run, text } = await project.analyze(intake);
  const forgeries: Record<string, (own: string) => string | Buffer> = {
    'another head': (own) => own.replace(pull.head.sha, victim.head.sha).replace('"number":1', '"number":2'),
    'another run': () => text,
    'an unknown field': (own) => own.replace('"unlisted"', '"state":"success","unlisted"'),
    'a doubled key': (own) => own.replace('"findings"', '"findings":[],"findings"'),
    'no pull request': (own) => own.replace(/"pull":\{.*?\},/, ''),
    'a shell script': () => 'head_sha=$(id)',
    'a huge file': (own) => own.padEnd(17 * 2 ** 20),
    'no zip': () => Buffer.from('PK'),
  };
  for (const [name, forge] of Object.entries(forgeries)) {
    const other = project.startAnalysis(intake);
    const forged = forge(text.replace(`"run":${run.id}`, `"run":${other.id}`));
    addArtifact(project.repo, other, 'sallyport-review', Buffer.isBuffer(forged) ? forged : { 'review.json': forged });
    expect((await project.publish(other)).code, name).toBe(2);
    expect(project.statusAt(pull.head.sha), name).toMatchObject({
      state: 'error',
      target_url: expect.stringContaining(`${other.id}`),
    });
  }
  expect(project.statusAt(victim.head.sha)).toBeUndefined();
});

test('a moved head, a closed pull request and a dry run post nothing', async () => {
  const project = await startProject({ engine: false });
  const pull = project.open();
  const { sha } = pull.head;
  const { run } = await project.analyze(project.wake(pull));
  const changes = [
    () => project.push(pull, { 'more.js': '1;\n' }),
    () => closeIssue(project.repo, Object.assign(pull, { head: { ...pull.head, sha } }).number, 'maintainer'),
  ];
  expect((await project.publish(run, '--dry-run')).stdout).toContain('planned status');
  for (const change of changes) {
    change();
    expect(await project.publish(run)).toMatchObject({ code: 0, stdout: expect.stringContaining('Nothing to post') });
  }
  expect(project.hub.writes()).toEqual([]);
});

test('neither an older result nor an older crash overwrites a newer one', async () => {
  const project = await startProject({ engine: false });
  const pull = project.open();
  const crashed = project.startAnalysis(project.wake(pull));
  const older = await project.analyze(project.wake(pull));
  issueOf(project.repo, pull.number).body = '';
  await project.review(pull);
  await project.publish(older.run);
  await project.publish(crashed);
  expect(project.statusAt(pull.head.sha)?.state).toBe('failure');
  expect(project.hub.writes()).toHaveLength(2);
});

test('a skipped analysis is no crash, and posts nothing', async () => {
  const project = await startProject({ engine: false });
  project.open();
  const analysis = Object.assign(project.startAnalysis(project.wake()), { conclusion: 'skipped' });
  expect([(await project.publish(analysis)).code, project.hub.writes()]).toEqual([0, []]);
});

test('after a crash, the title alone leads to the heads of every kind of run', async () => {
  const project = await startProject({ engine: false });
  const heads = ['1', '2', '3', '4', '5', '6'].map((digit) => digit.repeat(40));
  const [pushed, orphaned, asked, , passed] = heads.slice(0, 5).map((sha) => project.open({ sha }));
  addStatus(project.repo, passed?.head.sha ?? '', { context: 'asdd/review', state: 'success' });
  const deleted = project.wake(orphaned);
  deleteRun(project.repo, deleted);
  const crashes = [
    [project.wake(pushed), 'error - - - success -'],
    [deleted, 'error error - - success -'],
    [
      project.wake(undefined, { event: 'workflow_dispatch', display_title: `Review pull request ${asked?.number}` }),
      'error error error - success -',
    ],
    [project.wake(), 'error error error error success -'],
    [project.wake(undefined, { ...QUEUE, head_sha: heads[5] }), 'error error error error success error'],
  ] as const;
  for (const [intake, states] of crashes) {
    expect((await project.publish(project.startAnalysis(intake))).code).toBe(2);
    expect(heads.map((sha) => project.statusAt(sha)?.state ?? '-').join(' ')).toBe(states);
  }
  expect(project.statusAt(project.source.base)).toBeUndefined();
});

test('pull requests that share a head get the worst status, and each its own comment', async () => {
  const project = await startProject({ engine: false });
  const good = project.open();
  const early = await project.analyze(project.wake(good));
  const bad = project.open({ sha: good.head.sha, body: '' });
  await project.publish(early.run);
  expect(project.statusAt(good.head.sha)?.state).toBe('pending');

  const { state, description, comment } = await project.review(good);
  expect([state, description]).toEqual(['failure', 'Pull request 2: Blocked: intake failed (disclosure).']);
  expect(comment).toContain('Passed by rules alone');
  expect(project.ownComments(bad)[0]?.body).toContain('Blocked');
});

test('a sweep picks up heads that lack our status, and verdicts that are older than an edit', async () => {
  const project = await startProject({ engine: false });
  const [pull, draft] = [project.open(), project.open({ draft: true, sha: 'd'.repeat(40) })];
  addStatus(project.repo, pull.head.sha, { context: 'asdd/review', state: 'success' }, 'stranger');
  const sweep = () => project.review(pull, project.wake());
  expect((await sweep()).description).toBe('Passed by rules alone.');
  expect((await sweep()).analysis.stdout).toContain('no open pull request to review');
  Object.assign(issueOf(project.repo, pull.number), { body: '', updated_at: project.hub.clock.stamp() });
  expect((await sweep()).state).toBe('failure');
  project.hub.clock.advance({ minutes: 1 });
  Object.assign(issueOf(project.repo, pull.number), { body: HUMAN, updated_at: project.hub.clock.stamp() });
  expect((await sweep()).state).toBe('success');
  expect(project.statusAt(draft.head.sha)).toBeUndefined();
});

test('talk on reviewed pull requests does not keep a sweep from one that has no status', async () => {
  const project = await startProject({ engine: false });
  const [waiting, ...reviewed] = [...'0123456789a'].map((digit) => project.open({ sha: digit.repeat(40) }));
  for (const { head } of reviewed) addStatus(project.repo, head.sha, { context: 'asdd/review', state: 'success' });
  project.hub.clock.advance({ minutes: 1 });
  for (const { number } of reviewed) issueOf(project.repo, number).updated_at = project.hub.clock.stamp();
  await project.publish(project.startAnalysis(project.wake()));
  expect(project.statusAt(waiting?.head.sha ?? '')?.state).toBe('error');
});

test('a merge queue gets the rules and a status, with no intake, model or comment', async () => {
  const project = await startProject();
  const clean = project.commitOn('main', { 'a.js': '1;\n' }, 'Unsigned');
  const leaking = project.commitOn(clean, { '.env': `TOKEN=${githubToken()}\n` }, 'Unsigned');
  for (const head_sha of [clean, leaking]) {
    await project.publish((await project.analyze(project.wake(undefined, { ...QUEUE, head_sha }))).run);
  }
  expect([clean, leaking].map((sha) => project.statusAt(sha)?.state)).toEqual(['success', 'failure']);
  expect(project.hub.writes().filter((write) => !write.includes('/statuses/'))).toEqual([]);
  expect(project.model.requests).toEqual([]);
});

test('a comment that GitHub refuses keeps no status back', async () => {
  const project = await startProject({ engine: false });
  const pull = project.open();
  issueOf(project.repo, pull.number).locked = true;
  expect(await project.review(pull)).toMatchObject({ state: 'success', published: { code: 2 } });
});
