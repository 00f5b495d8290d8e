import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addComment } from '../support/github/comments.ts';
import { startGitHub } from '../support/github/index.ts';
import { addIssue, closeIssue } from '../support/github/issues.ts';
import { addLabels } from '../support/github/labels.ts';
import { addRelease } from '../support/github/releases.ts';
import { BOT } from '../support/github/world.ts';
import { followUp } from './samples.ts';
import { assistant } from './support.ts';
import { upkeep } from './upkeep/support.ts';

/** As version 0.1.0 posted them, on the stand-in's first days. */
const POSTED: Record<string, string> = JSON.parse(
  readFileSync(join(import.meta.dirname, 'comments-0.1.0.json'), 'utf8'),
);

test('an old reminder closes on the day that it named, and an old closing reopens', async () => {
  const { hub, repo, asked, sweepAfter, stateOf, said } = upkeep(await startGitHub());
  const [reminded, closed] = [asked(), asked()];
  hub.clock.advance({ days: 15 });
  for (const issue of [reminded, closed]) addComment(repo, issue, BOT, POSTED.reminder);
  addComment(repo, closed, BOT, POSTED['closed-unanswered']);
  closeIssue(repo, closed, BOT, 'not_planned');
  hub.clock.advance({ hours: 1 });
  addComment(repo, closed, 'reporter', 'Version 2.');
  await sweepAfter(14);
  expect([reminded, closed].map(stateOf)).toEqual(['open', 'open']);
  await sweepAfter(1);
  expect(said(reminded)).toEqual(['reminder', 'closed-unanswered']);
});

test('an old reminder on a wait of years closes nothing', async () => {
  const { hub, repo, asked, sweepAfter, stateOf, labelsOn } = upkeep(await startGitHub());
  hub.clock.advance({ days: -900 });
  const issue = asked();
  hub.clock.advance({ days: 915 });
  addComment(repo, issue, BOT, POSTED.reminder);
  addLabels(repo, issue, BOT, ['stale']);
  await sweepAfter(15);
  expect([stateOf(issue), labelsOn(issue)]).toEqual(['open', ['needs-info']]);
});

test('an old duplicate notice gets the seven days, and an old closing survives a thank-you', async () => {
  const { repo, sweepAfter, stateOf } = upkeep(await startGitHub());
  for (const by of ['maintainer', 'reporter', 'reporter']) addIssue(repo, { by });
  addLabels(repo, 2, BOT, ['possible-duplicate']);
  for (const issue of [2, 3]) addComment(repo, issue, BOT, POSTED.notice);
  addComment(repo, 3, BOT, POSTED['closed-duplicate']);
  closeIssue(repo, 3, BOT, 'duplicate');
  addComment(repo, 3, 'reporter', 'Thanks, I will follow #1.');
  await sweepAfter(6);
  expect([2, 3].map(stateOf)).toEqual(['open', 'closed']);
  await sweepAfter(1);
  expect(stateOf(2)).toBe('closed');
});

test("an old fix's notice is all that its release needs", async () => {
  const { hub, repo, merge, sweepAfter, said } = upkeep(await startGitHub());
  for (let count = 0; count < 4; count++) addIssue(repo);
  merge('The link is gone.');
  addComment(repo, 4, BOT, POSTED.fixed);
  addLabels(repo, 4, BOT, ['fixed-in-next-release']);
  hub.clock.advance({ days: 30 });
  addRelease(repo, 'v0.9.1', { commits: [] });
  addRelease(repo, 'v1.0.0');
  expect((await sweepAfter(1)).code).toBe(0);
  expect(said(4)).toEqual(['fixed', 'released']);
});

test("an old question's runs and fingerprint still count, and an old release's reply is judged", async () => {
  const { repo, hub, edit, say, event, commenting } = await assistant({ script: { answer: followUp() } });
  addIssue(repo, { body: 'It crashes.' });
  for (const kind of ['question', 'follow-up']) addComment(repo, 1, BOT, POSTED[kind]);
  addLabels(repo, 1, BOT, ['needs-info']);
  addComment(repo, addIssue(repo).number, BOT, POSTED.released);
  closeIssue(repo, 2, BOT);
  hub.clock.advance({ hours: 1 });
  expect((await edit(1, 'reporter', { body: 'It crashes.\r\n' })).tasks).toEqual([]);
  expect((await say(1, 'reporter', 'Version 2.')).tasks).toMatchObject([{ name: 'follow-up', key: '2' }]);
  expect((await event('issue_comment', commenting(2, 'reporter', 'Still there.'))).tasks).toMatchObject([
    { name: 'release-reply' },
  ]);
});
