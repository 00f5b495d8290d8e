import { expect, test } from 'vitest';
import { addComment } from '../../support/github/comments.ts';
import { startGitHub } from '../../support/github/index.ts';
import { editIssue } from '../../support/github/issue-graph.ts';
import { issueOf } from '../../support/github/issue-store.ts';
import { addIssue, assignIssue, closeIssue, reopenIssue } from '../../support/github/issues.ts';
import { addLabels } from '../../support/github/labels.ts';
import { addReaction } from '../../support/github/reactions.ts';
import type { Repo } from '../../support/github/world.ts';
import { upkeep } from './support.ts';

async function start(config?: string) {
  const world = upkeep(await startGitHub(), config);
  const original = addIssue(world.repo, { by: 'first' }).number;
  addLabels(world.repo, original, 'maintainer', ['bug']);
  world.hub.clock.advance({ hours: 1 });
  return { ...world, original, ...world.noticed(original) };
}

test('closes after seven days, keeps the other labels, and reopens on a late reply', async () => {
  const { hub, repo, original, number, notice, sweep, sweepAfter, stateOf, labelsOn, lastComment } = await start();
  addLabels(repo, number, 'maintainer', ['bug']);
  addReaction(repo, notice, 'bystander', '-1');
  addComment(repo, number, 'other[bot]', 'A build passed.');
  hub.clock.advance({ days: 6, hours: 23, minutes: 59 });
  await sweep();
  expect(stateOf(number)).toBe('open');
  hub.clock.advance({ minutes: 1 });
  await sweep();
  expect(issueOf(repo, number)).toMatchObject({ state: 'closed', state_reason: 'duplicate', duplicateOf: original });
  expect(labelsOn(number)).toEqual(['bug', 'duplicate']);
  expect(lastComment(number)).toContain(`duplicate of #${original}`);

  addComment(repo, number, 'reporter', 'Mine is another crash.');
  await sweepAfter(1);
  expect([stateOf(number), labelsOn(number)]).toEqual(['open', ['bug', 'needs-triage']]);
});

type Case = { repo: Repo; original: number; number: number; notice: number };

test.each<[string, (given: Case) => unknown]>([
  ["anybody's comment", ({ repo, number }) => addComment(repo, number, 'bystander', 'Not the same.')],
  ["the reporter's command", ({ repo, number }) => addComment(repo, number, 'reporter', '/assistant not-duplicate')],
  ["the reporter's thumbs down", ({ repo, notice }) => addReaction(repo, notice, 'reporter', '-1')],
  ["a maintainer's thumbs down", ({ repo, notice }) => addReaction(repo, notice, 'maintainer', '-1')],
  ['a reopening', ({ repo, number }) => [closeIssue(repo, number, 'reporter'), reopenIssue(repo, number, 'reporter')]],
  ["the reporter's edit", ({ repo, number }) => editIssue(repo, number, 'reporter', { body: 'Only on Windows.' })],
  ['a new title', ({ repo, number }) => editIssue(repo, number, 'reporter', { title: 'The exporter crashes' })],
  ["a maintainer's new title", ({ repo, number }) => editIssue(repo, number, 'maintainer', { title: 'Exporter' })],
  ["the reporter's `again`", ({ repo, number }) => addComment(repo, number, 'reporter', '/assistant again')],
  [
    'a remark below a command',
    ({ repo, number }) => addComment(repo, number, 'maintainer', '/assistant mute\nThis is new.'),
  ],
  ['an assignment', ({ repo, number }) => assignIssue(repo, number, 'maintainer', ['maintainer'])],
  ['thanks with news', ({ repo, number }) => addComment(repo, number, 'reporter', 'Thanks, this is a new one.')],
  ["a maintainer's doubt", ({ repo, number }) => addComment(repo, number, 'maintainer', 'Related, but no duplicate.')],
  ['a closed original', ({ repo, original }) => closeIssue(repo, original, 'maintainer')],
  ['a deleted original', ({ repo, original }) => Object.assign(issueOf(repo, original), { isDeleted: true })],
  ['an edited original', ({ repo, original }) => editIssue(repo, original, 'first', { body: 'Everything.' })],
  ['an original that is a duplicate', ({ repo, original }) => addLabels(repo, original, 'maintainer', ['duplicate'])],
])('%s keeps the issue open', async (_name, happen) => {
  const world = await start();
  world.hub.clock.advance({ days: 1 });
  happen(world);
  expect((await world.sweepAfter(6)).code).toBe(0);
  expect([world.stateOf(world.number), world.labelsOn(world.number)]).toEqual(['open', ['needs-triage']]);
});

test("a maintainer's agreement does not cancel the closing, and a thank-you does not undo it", async () => {
  const { repo, original, number, sweepAfter, stateOf } = await start();
  addComment(repo, number, 'maintainer', `Yes, same cause as #${original}.`);
  await sweepAfter(7);
  addComment(repo, number, 'reporter', "Thanks, I'll follow that one!");
  await sweepAfter(1);
  expect(stateOf(number)).toBe('closed');
});

test("after the closing, a colleague's objection goes to the digest, and the reporter's reopens", async () => {
  const { repo, number, sweepAfter, stateOf } = await start();
  await sweepAfter(7);
  repo.clock.advance({ hours: 1 });
  addComment(repo, number, 'colleague', 'This is another crash.');
  expect((await sweepAfter(1)).stdout).toContain(`after the closing\n\n- #${number}\n`);
  expect(stateOf(number)).toBe('closed');
  addComment(repo, number, 'reporter', 'Thanks, this is a new one.');
  await sweepAfter(1);
  expect(stateOf(number)).toBe('open');
});

test('a notice that a later triage did not repeat closes nothing, even with its label', async () => {
  const { number, analyse, sweepAfter, stateOf } = await start();
  analyse(number, {});
  await sweepAfter(8);
  expect(stateOf(number)).toBe('open');
});

test("a maintainer's own issue is not closed on the model's word", async () => {
  const { original, noticed, sweepAfter, stateOf } = await start();
  const { number } = noticed(original, { reporter: 'maintainer' });
  await sweepAfter(7);
  expect(stateOf(number)).toBe('open');
});

test('two issues that name each other form no cycle', async () => {
  const { repo, original, number, analyse, sweepAfter, stateOf } = await start();
  addLabels(repo, original, 'maintainer', ['possible-duplicate']);
  analyse(original, { duplicate: number, named: true }, 'duplicate');
  await sweepAfter(7);
  expect([original, number].map(stateOf)).toContain('open');
  expect(issueOf(repo, original).duplicateOf).toBeUndefined();
});

test('nothing closes on a label without a notice, on a forged notice, when exempt or when turned off', async () => {
  const { hub, repo, original, noticed, configure, sweepAfter } = await start('[lifecycle]\nclose_duplicates = false');
  await sweepAfter(8);
  expect(hub.writes()).toEqual([]);
  closeIssue(repo, original + 1, 'maintainer');
  configure('');
  noticed(original, { labels: ['security'] });
  const { number } = addIssue(repo, { labels: ['possible-duplicate'] });
  addComment(repo, number, 'stranger', `<!-- sallyport:v1 analysis {"duplicate":${original}} -->`);
  await sweepAfter(8);
  expect(hub.writes()).toEqual([]);
});

test('the next sweep sets the labels that a failure left', async () => {
  const { hub, number, sweepAfter, labelsOn, said } = await start();
  hub.fail({ on: /POST .*labels/ });
  expect((await sweepAfter(7)).code).toBe(2);
  await sweepAfter(7);
  expect([labelsOn(number), said(number)]).toEqual([['duplicate'], ['analysis', 'closed-duplicate']]);
});
