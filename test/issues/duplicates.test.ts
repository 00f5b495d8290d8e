import { expect, test } from 'vitest';
import { editIssue } from '../support/github/issue-graph.ts';
import { addIssue, closeIssue } from '../support/github/issues.ts';
import { addLabels } from '../support/github/labels.ts';
import { BOT, type Repo } from '../support/github/world.ts';
import { asking, triage } from './samples.ts';
import { assistant } from './support.ts';

const title = 'Parser crashes on an empty file';
const sure = {
  answer: triage({ duplicates: [{ number: 1, confidence: 'high', reason: 'The same crash.' }], ...asking }),
};
const confirming = (same_problem: boolean) => [sure, { answer: { same_problem } }];
const triaged = (repo: Repo) => addLabels(repo, 1, 'maintainer', ['bug']);

test('a duplicate gets its notice after a second question that sees only the two issues', async () => {
  const { open, say, repo, model, posted, labelsOn } = await assistant({ script: confirming(true) });
  addIssue(repo, { title, by: 'early' });
  addIssue(repo, { title: 'Parser docs', body: 'A third issue' });
  triaged(repo);
  await open({ title });
  expect(model.requests.map(({ text }) => text.includes('A third issue'))).toEqual([true, false]);
  expect(posted(3)[0]).toMatch(/"duplicate":1.*the same as #1.*in 7 days/s);
  expect(labelsOn(3)).toEqual(['bug', 'needs-triage', 'possible-duplicate']);
  await say(3, 'bystander', 'This one is different.');
  expect(labelsOn(3)).toEqual(['bug', 'needs-triage']);
});

test.each<[string, boolean, (repo: Repo) => unknown]>([
  ['the second question says no', false, triaged],
  ['nobody with rights touched the original', true, (repo) => addLabels(repo, 1, BOT, ['bug'])],
  ['its body was edited since', true, (repo) => [triaged(repo), editIssue(repo, 1, 'early', { body: 'Everything' })]],
  ['its title was edited since', true, (repo) => [triaged(repo), editIssue(repo, 1, 'early', { title: `${title}!` })]],
  ['it is closed', true, (repo) => [triaged(repo), closeIssue(repo, 1, 'maintainer')]],
  ['it is a duplicate itself', true, (repo) => addLabels(repo, 1, 'maintainer', ['possible-duplicate'])],
])('a candidate is only related if %s', async (_, isSame, prepare) => {
  const { open, repo, posted, labelsOn } = await assistant({ script: confirming(isSame) });
  addIssue(repo, { title, by: 'early' });
  prepare(repo);
  await open({ title });
  expect(posted(2)[0]).toMatch(/Related.*#1: The same crash/s);
  expect(labelsOn(2)).not.toContain('possible-duplicate');
});

test("a new triage that names no duplicate takes back the model's notice, but not a maintainer's", async () => {
  const { open, say, repo, labelsOn } = await assistant({ script: [...confirming(true), { answer: triage() }] });
  addIssue(repo, { title, by: 'early' });
  triaged(repo);
  await open({ title });
  expect(labelsOn(2)).toContain('possible-duplicate');
  await say(2, 'maintainer', '/assistant again');
  expect(labelsOn(2)).not.toContain('possible-duplicate');
  await say(2, 'maintainer', '/assistant duplicate of #1\nBoth end in the lexer.');
  await say(2, 'maintainer', '/assistant again');
  expect(labelsOn(2)).toContain('possible-duplicate');
});

test('apply checks the original again', async () => {
  const { apply, repo, labelsOn } = await assistant();
  for (const _ of [1, 2]) addIssue(repo);
  const results = JSON.stringify([{ outcome: 'answered', engine: 'claude', ...sure }]);
  await apply([{ name: 'triage', number: 2 }], results);
  expect(labelsOn(2)).toEqual(['bug', 'needs-info']);
});

test('the search finds an original beyond the recent issues, and a failed search stops nothing', async () => {
  const { open, repo, hub, model } = await assistant({ config: '[context]\nmax_issues = 5' });
  addIssue(repo, { title: 'Reading fails', body: 'It throws ZebraError' });
  for (let count = 0; count < 20; count++) addIssue(repo, { title: 'Something else' });
  hub.clock.advance({ days: 2 });
  await open({ title: 'Help repo:other/private', body: 'I get a ZebraError' });
  expect(model.requests[0]?.text).toContain('Reading fails');
  hub.fail({ on: /search/, answer: 422 });
  expect(await open({ title })).toMatchObject({ code: 0, log: expect.stringContaining('without a search') });
});

test('issues of a related repository are linked if it is public', async () => {
  const related = ['octo/engine', 'octo/secret'].map((repository) => ({
    kind: 'issue',
    number: 1,
    repository,
    reason: 'Upstream.',
  }));
  const { open, hub, posted } = await assistant({
    script: { answer: triage({ related, belongs_in: 'octo/engine' }) },
    config: '[related]\nrepositories = ["octo/engine", "octo/secret"]',
  });
  addIssue(hub.addRepo('octo/engine'), { title });
  addIssue(hub.addRepo('octo/secret', 'private'), { title });
  await open({ title });
  expect(posted(1)[0]).toMatch(/belong in `octo\/engine`.*octo\/engine\/issues\/1/s);
  expect(posted(1)[0]).not.toContain('octo/secret');
});
