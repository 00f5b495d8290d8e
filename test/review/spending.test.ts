import { expect, test } from 'vitest';
import { randomText } from '../support/credentials.ts';
import { addArtifact, addAttempt, addRun } from '../support/github/actions.ts';
import { issueOf } from '../support/github/issue-store.ts';
import { answer, CLEAN, HUMAN, remark } from './fixtures.ts';
import { startProject } from './support.ts';

test('a verdict is reused until the diff or the settings change, so editing is no way to retry', async () => {
  const project = await startProject({ script: [answer({ security: [remark('block')] }), CLEAN] });
  const pull = project.open();
  const issue = issueOf(project.repo, pull.number);
  await project.review(pull);
  project.hub.clock.advance({ days: 2 });
  issue.body = '';
  await project.review(pull);
  issue.body = `${HUMAN}Please look again.`;
  project.push(pull, {});
  const reused = await project.review(pull);
  expect(reused.state).toBe('failure');
  expect(reused.comment).toContain(`/blob/${pull.head.sha}/src/sum.js#L2): Strings are joined`);
  expect(project.model.requests).toHaveLength(2);

  project.configure('blocking_lenses = ["code"]');
  expect((await project.review(pull)).state).toBe('success');
  project.push(pull, { 'more.js': '1;\n' });
  await project.review(pull);
  expect(project.model.requests).toHaveLength(6);
});

test("an error is not reused, and a maintainer's rerun really runs", async () => {
  const project = await startProject({ script: [{ status: 401 }, CLEAN] });
  const pull = project.open();
  expect((await project.review(pull)).state).toBe('error');
  const intake = project.wake(pull);
  const { state, analysis } = await project.review(pull, intake);
  expect([state, project.model.requests.length]).toEqual(['success', 3]);

  project.configure('');
  await project.analyze(intake, Object.assign(analysis.run, { run_attempt: 2 }));
  expect(project.model.requests).toHaveLength(5);
  expect((await project.publish(analysis.run)).code).toBe(0);
  await project.review(
    pull,
    project.wake(undefined, { event: 'workflow_dispatch', display_title: 'Review pull request 1' }),
  );
  expect(project.model.requests).toHaveLength(7);
  await project.review(pull, project.wake(pull, { display_title: 'Review pull request 1' }));
  expect(project.model.requests).toHaveLength(7);
});

test("approving a newcomer's held run is no rerun, so it cannot wash a block away", async () => {
  const project = await startProject({ script: [answer({ security: [remark('block')] }), CLEAN] });
  const pull = project.open();
  const held = project.wake(pull, { conclusion: 'action_required' });
  await project.review(pull, held);
  const again = async () => (await project.review(pull, addAttempt(project.repo, held, 'maintainer'))).state;
  expect([await again(), project.model.requests.length]).toEqual(['failure', 2]);
  expect([await again(), project.model.requests.length]).toEqual(['success', 4]);
});

test('an answer that is not published yet is reused, but only from our own run', async () => {
  const project = await startProject();
  const pull = project.open();
  const first = await project.analyze(project.wake(pull));
  expect((await project.analyze(project.wake(pull))).outputs.artifact).toBe('sallyport-review');
  expect(project.model.requests).toHaveLength(2);

  project.hub.clock.advance({ hours: 1 });
  for (const head_repository of ['contributor/project', project.repo.name]) {
    const foreign = addRun(project.repo, {
      ...first.run,
      event: 'pull_request',
      head_repository,
      actor: 'contributor',
    });
    addArtifact(project.repo, foreign, 'sallyport-review-paid', { 'review.json': first.text });
  }
  await project.analyze(project.wake(pull));
  expect(project.model.requests).toHaveLength(4);
});

test('the daily caps count superseded runs, spare writers, and lift after a day', async () => {
  const project = await startProject({ settings: 'max_runs_per_author_per_day = 1\nmax_runs_per_day = 2' });
  const change = (by: string) => project.open({ by, files: { [`${by}.js`]: '1;\n' } });
  const pull = change('contributor');
  await project.analyze(project.wake(pull));
  project.push(pull, { 'more.js': '1;\n' });
  expect(await project.review(pull)).toMatchObject({
    state: 'error',
    comment: expect.stringContaining('for one author'),
  });
  expect((await project.review(change('second'))).state).toBe('success');
  expect((await project.review(change('third'))).comment).toContain('2 model runs a day is reached');
  expect((await project.review(change('maintainer'))).state).toBe('success');
  expect(project.model.requests).toHaveLength(6);
  project.hub.clock.advance({ days: 1 });
  expect((await project.review(pull)).state).toBe('success');
});

test('reviews of different forks that overlap stay within the daily cap, and use all of it', async () => {
  const project = await startProject({ settings: 'max_runs_per_day = 2' });
  const change = (by: string) => project.open({ by, files: { [`${by}.js`]: '1;\n' } });
  const start = (pull?: ReturnType<typeof change>) => {
    const intake = project.wake(pull);
    return { intake, run: Object.assign(project.startAnalysis(intake), { status: 'in_progress' }) };
  };
  const [first, second, third] = [change('first'), change('second'), change('third')];

  const sweep = start();
  expect((await project.review(first)).comment).toContain('reviews that are still running');
  sweep.run.status = 'completed';

  const slow = start(first);
  const quick = start(second);
  await project.analyze(quick.intake, quick.run);
  expect((await project.review(third)).comment).toContain('reviews that are still running');
  await project.analyze(slow.intake, slow.run);
  expect(project.model.requests).toHaveLength(4);
});

test('reviews that all stepped back for each other are taken up by the schedule, as far as the cap has room', async () => {
  const project = await startProject({ settings: 'max_runs_per_day = 1' });
  const pulls = ['first', 'second'].map((by) => project.open({ by, files: { [`${by}.js`]: '1;\n' } }));
  const overlapping = pulls.map((pull) => {
    const intake = project.wake(pull);
    return { intake, run: Object.assign(project.startAnalysis(intake), { status: 'in_progress' }) };
  });
  const outcomes = () => pulls.map(({ head }) => project.statusAt(head.sha)?.description?.split(/\W/)[0]).sort();
  for (const { intake, run } of overlapping) await project.analyze(intake, run);
  for (const { run } of overlapping) await project.publish(Object.assign(run, { status: 'completed' }));
  expect(outcomes()).toEqual(['Postponed', 'Postponed']);
  await project.publish((await project.analyze(project.wake())).run);
  expect(outcomes()).toEqual(['Not', 'Passed']);
});

test("a stranger's review takes the same number of requests however many runs the day has had", async () => {
  const project = await startProject({ settings: 'max_runs_per_day = 200' });
  const change = (by: string) => project.open({ by, files: { [`${by}.js`]: '1;\n' } });
  const requestsFor = async (by: string) => {
    const before = project.hub.requests.length;
    const analysis = await project.analyze(project.wake(change(by)));
    return { ...analysis, requests: project.hub.requests.length - before };
  };
  const [strangers, maintainers] = [await requestsFor('first'), await requestsFor('maintainer')];
  const quiet = await requestsFor('second');
  for (let copy = 0; copy < 40; copy++) {
    for (const { run, outputs, text } of [strangers, maintainers]) {
      addArtifact(project.repo, run, outputs.artifact, { 'review.json': text });
    }
  }
  // The copies carry no tally of each other, so one run reads them, once.
  await requestsFor('third');
  expect((await requestsFor('fourth')).requests).toBe(quiet.requests);
  project.configure('max_runs_per_day = 44');
  expect((await requestsFor('fifth')).stdout).toContain('44 model runs a day is reached');
});

test('the cap of a pull request lasts beyond the day', async () => {
  const project = await startProject({ settings: 'max_runs_per_pull_request = 1' });
  const pull = project.open();
  await project.review(pull);
  project.hub.clock.advance({ days: 2 });
  project.push(pull, { 'more.js': '1;\n' });
  expect(await project.review(pull)).toMatchObject({
    state: 'error',
    comment: expect.stringContaining('for one pull request'),
  });
  expect(project.model.requests).toHaveLength(2);
});

test('a verdict too long for the marker keeps its block, and says what it dropped', async () => {
  const lines = Array.from({ length: 30 }, (_, at) => `const value${at} = ${at};`);
  const prose = (seed: number) => randomText(`${seed}`, 900).toLowerCase().replace(/\d/g, ' ');
  const code = lines.map((line, at) => remark('note', line, prose(at)));
  const project = await startProject({ script: [answer({ code, security: [remark('block', lines[9])] }), CLEAN] });
  const pull = project.open({ files: { 'a.js': `${lines.join('\n')}\n` } });
  await project.review(pull);
  const { state, comment } = await project.review(pull);
  expect([state, project.model.requests.length]).toEqual(['failure', 2]);
  expect(comment).toMatch(/no room for \d+ further items/);
});
