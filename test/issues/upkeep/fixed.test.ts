import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deniedIn } from '../../../src/issues/releases/merges.ts';
import { startGitHub } from '../../support/github/index.ts';
import { editIssue } from '../../support/github/issue-graph.ts';
import { issueOf } from '../../support/github/issue-store.ts';
import { addIssue, reopenIssue } from '../../support/github/issues.ts';
import { addLabels, removeLabel } from '../../support/github/labels.ts';
import { addRelease } from '../../support/github/releases.ts';
import { upkeep } from './support.ts';

async function start(config?: string) {
  const world = upkeep(await startGitHub(), config);
  return { ...world, issue: world.asked() };
}

test('marks a fixed issue, and closes it with the first final release that contains every fix', async () => {
  const { hub, repo, issue, merge, sweep, sweepAfter, labelsOn, said, stateOf, lastComment } = await start();
  const first = merge(`Fixes #${issue}`);
  await sweep();
  expect(labelsOn(issue)).toEqual(['fixed-in-next-release']);
  expect(lastComment(issue)).toContain(`#${first.number}`);
  merge(`Closes #${issue}`);
  await sweep();
  addRelease(repo, 'v2.0.0-rc.1', { prerelease: true });
  addRelease(repo, 'draft', { draft: true });
  addRelease(repo, 'v1.9.1', { commits: [first.commit] });
  await sweepAfter(40);
  expect(stateOf(issue)).toBe('open');

  addRelease(repo, 'v2.0.0');
  hub.clock.advance({ hours: 1 });
  addRelease(repo, 'v2.0.1');
  await sweep();
  expect(issueOf(repo, issue)).toMatchObject({ state_reason: 'completed', milestone: { title: 'v2.0.0' }, labels: [] });
  expect(said(issue)).toEqual(['fixed', 'fixed', 'released']);
  expect(lastComment(issue)).toContain('/releases/tag/v2.0.0)');
});

test('a fix does not count again after a reopening, or once its label is taken off', async () => {
  const { repo, issue, merge, sweep, sweepAfter, labelsOn, stateOf } = await start();
  const other = addIssue(repo).number;
  merge(`Fixes #${issue}, fixes #${other}`);
  await sweep();
  removeLabel(repo, other, 'maintainer', 'fixed-in-next-release');
  addRelease(repo, 'v1');
  await sweepAfter(1);
  reopenIssue(repo, issue, 'maintainer');
  addRelease(repo, 'v2');
  await sweepAfter(1);
  expect([issue, other].flatMap((number) => [stateOf(number), labelsOn(number)])).toEqual(['open', [], 'open', []]);
  merge(`Fixes #${issue}`);
  addRelease(repo, 'v3');
  await sweepAfter(1);
  expect(issueOf(repo, issue)).toMatchObject({ state: 'closed', milestone: { title: 'v3' } });
});

test('a label set by hand waits for a later release', async () => {
  const { hub, repo, issue, sweepAfter, stateOf } = await start();
  addRelease(repo, 'v1');
  hub.clock.advance({ hours: 1 });
  addLabels(repo, issue, 'maintainer', ['fixed-in-next-release']);
  await sweepAfter(1);
  expect(stateOf(issue)).toBe('open');
  addRelease(repo, 'v2');
  await sweepAfter(1);
  expect(issueOf(repo, issue).milestone?.title).toBe('v2');
});

test('a denial, another branch or repository, and an edit after the merge fix nothing', async () => {
  const { hub, repo, issue, merge, sweep } = await start();
  merge(`This does not fix #${issue}.`);
  merge(`Fixes #${issue}`, { base: { ref: 'next' } });
  merge(`Fixes octo/other#${issue}`);
  editIssue(repo, merge('A typo.').number, 'contributor', { body: `Fixes #${issue}` });
  expect((await sweep()).code).toBe(0);
  expect(hub.writes()).toEqual([]);
});

test('a linked issue that the token may not see stops no sweep', async () => {
  const { issue, merge, sweep, labelsOn } = await start();
  merge(`Fixes octo/private#1, fixes #${issue}`);
  expect([(await sweep()).code, labelsOn(issue)]).toEqual([0, ['fixed-in-next-release']]);
});

test('closing with a release can be turned off', async () => {
  const { hub, repo, issue, merge, sweepAfter } = await start('[releases]\nclose_with_release = false');
  merge(`Fixes #${issue}`);
  addRelease(repo, 'v1');
  await sweepAfter(1);
  expect(hub.writes()).toEqual([]);
});

test('--fixes-only acts on the merge and the release, and reads no other issue', async () => {
  const { hub, repo, issue, asked, merge, sweep, said } = await start();
  const overdue = asked();
  hub.clock.advance({ days: 20 });
  merge(`Fixes #${issue}`);
  await sweep(['--fixes-only']);
  hub.clock.advance({ days: 20 });
  addRelease(repo, 'v1');
  await sweep(['--fixes-only']);
  expect(said(issue)).toEqual(['fixed', 'released']);
  expect(hub.requests.filter(({ path }) => path.includes(`/issues/${overdue}`))).toEqual([]);
});

test.each([
  ["It doesn't fully fix #1", [1]],
  ['Does **not** close: https://github.com/octo/project/issues/1', [1]],
  ['Partially fixes #1, and fixes #2', [1]],
  ["Won't fix #1 alone. With the second commit it fixes #1.", []],
  ['Crash when the file is not there\r\nFixes #1', []],
  ['Do not crash. Fixes #1', []],
  ['Do not crash and fix #1', []],
  ['This not only fixes #1', []],
])('denied in %j: %j', (body, numbers) => {
  expect([...deniedIn(body)]).toEqual(numbers);
});

test('a plain claim on a line of its own is never a denial', () => {
  const words = fc.array(fc.oneof(fc.constantFrom('not ', 'fixes #7', "n't ", '\n'), fc.string()));
  fc.assert(fc.property(words, (before) => !deniedIn(`${before.join('')}.\nFixes #7`).has(7)));
});
