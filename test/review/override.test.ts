import { expect, test } from 'vitest';
import { githubToken } from '../support/credentials.ts';
import { issueOf } from '../support/github/issue-store.ts';
import { addLabels, removeLabel } from '../support/github/labels.ts';
import type { StoredPull } from '../support/github/pulls.ts';
import { answer, remark } from './fixtures.ts';
import { startProject } from './support.ts';

const settings = 'review_override_owners = ["Maintainer"]';

test('only a named owner overrides, for one head, and the ledger names them', async () => {
  const project = await startProject({ settings, engine: false });
  const pull = project.open({ body: '' });
  const relabel = (by: string) => {
    removeLabel(project.repo, pull.number, by, 'owner-override');
    addLabels(project.repo, pull.number, by, ['owner-override']);
  };
  await project.review(pull);
  addLabels(project.repo, pull.number, 'triager', ['owner-override']);
  expect((await project.review(pull)).state).toBe('failure');

  relabel('maintainer');
  const overridden = await project.review(pull);
  expect(overridden.description).toBe('Passed by the override of maintainer, for this commit only.');
  expect(overridden.comment).toContain('no ticked disclosure box');
  expect(project.records().filter(({ action }) => action === 'override')).toMatchObject([
    { accountable: 'maintainer', target: `commit:${pull.head.sha}` },
  ]);
  expect((await project.review(pull)).state).toBe('success');

  project.push(pull, { 'more.js': '1;\n' });
  expect(await project.review(pull)).toMatchObject({
    state: 'failure',
    comment: expect.stringContaining('does not count'),
  });
  expect((await project.review(pull, project.wake(pull, { actor: 'maintainer' }))).state).toBe('failure');
});

test('a label that is set while a new push is being analysed does not cover that push', async () => {
  const project = await startProject({ settings, engine: false });
  const pull = project.open({ body: '' });
  await project.review(pull);
  project.push(pull, { 'more.js': '1;\n' });
  const { run } = await project.analyze(project.wake(pull));
  addLabels(project.repo, pull.number, 'maintainer', ['owner-override']);
  await project.publish(run);
  expect((await project.review(pull)).state).toBe('failure');
});

test("a model's security block takes the wider label, and a certain finding yields to none", async () => {
  const project = await startProject({ settings, script: answer({ security: [remark('block')] }) });
  const overridden = async (pull: StoredPull, label: string) => {
    await project.review(pull);
    addLabels(project.repo, pull.number, 'maintainer', [label]);
    return project.review(pull);
  };
  const pull = project.open({ body: '' });
  expect((await overridden(pull, 'owner-override')).description).toBe('Blocked: 1 blocking finding.');
  expect((await overridden(pull, 'owner-override-security')).state).toBe('success');
  const leak = project.open({ files: { '.env': `TOKEN=${githubToken()}\n` } });
  expect((await overridden(leak, 'owner-override-security')).state).toBe('failure');
});

test('what the rules could not examine takes the wider label', async () => {
  const project = await startProject({ settings, engine: false });
  const pull = project.open({ files: { '.github/workflows/x.yml': 'jobs: [unclosed\n' } });
  const states = [(await project.review(pull)).state];
  for (const label of ['owner-override', 'owner-override-security']) {
    addLabels(project.repo, pull.number, 'maintainer', [label]);
    states.push((await project.review(pull)).state);
  }
  expect(states).toEqual(['error', 'error', 'success']);
});

test('a label on a draft does not cover a later push, even when the owner marks it ready', async () => {
  const project = await startProject({ settings, engine: false });
  const pull = project.open({ body: '', draft: true, labels: ['owner-override'] });
  project.push(pull, { 'more.js': '1;\n' });
  pull.draft = false;
  expect((await project.review(pull, project.wake(pull, { actor: 'maintainer' }))).state).toBe('failure');
});

test("a label on a draft's new commit does not cover the old one when that is pushed back", async () => {
  const project = await startProject({ settings, engine: false });
  const pull = project.open({ body: '' });
  const refused = pull.head.sha;
  await project.review(pull);
  pull.draft = true;
  project.push(pull, { 'more.js': '1;\n' });
  await project.review(pull);
  addLabels(project.repo, pull.number, 'maintainer', ['owner-override']);
  Object.assign(pull, { draft: false, head: { ...pull.head, sha: refused } });
  expect((await project.review(pull)).state).toBe('failure');
});

test.each(['a retarget', 'an edit', 'a silent removal of the label'])('an override ends with %s', async (change) => {
  const project = await startProject({ settings, engine: false });
  project.source.git('branch', 'release');
  const pull = project.open({ body: '' });
  await project.review(pull);
  addLabels(project.repo, pull.number, 'maintainer', ['owner-override']);
  expect((await project.review(pull)).state).toBe('success');
  if (change === 'a retarget') pull.base.ref = 'release';
  else if (change === 'an edit') issueOf(project.repo, pull.number).title = 'Something else';
  else removeLabel(project.repo, pull.number, 'maintainer', 'owner-override');
  expect((await project.review(pull, project.wake())).state).toBe('failure');
});
