import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rotated } from '../../../src/issues/order.ts';
import { addComment } from '../../support/github/comments.ts';
import { startGitHub } from '../../support/github/index.ts';
import { addEvent, issueOf, issuesOf } from '../../support/github/issue-store.ts';
import { addIssue, assignIssue, closeIssue } from '../../support/github/issues.ts';
import { addLabels } from '../../support/github/labels.ts';
import { BOT } from '../../support/github/world.ts';
import { scratch } from '../../support/scratch.ts';
import { upkeep } from './support.ts';

const start = async (config?: string) => upkeep(await startGitHub(), config);
const times = <T>(length: number, make: () => T) => Array.from({ length }, make);

test("one issue's failure fails the run, and does not stop the rest", async () => {
  const { hub, asked, sweepAfter, said } = await start();
  const issues = times(3, asked);
  hub.fail({ on: /POST .*issues\/2\/comments/ });
  const { code, stderr } = await sweepAfter(15);
  expect([code, issues.map(said)]).toEqual([2, [['reminder'], [], ['reminder']]]);
  expect(stderr).toContain('error: #2: GitHub answered 502');
});

test('a dry run prints the plan and writes nothing', async () => {
  const { hub, asked, sweep } = await start('[digest]\nissue = true');
  asked();
  hub.clock.advance({ days: 15 });
  const { code, stdout } = await sweep(['--dry-run']);
  expect([code, hub.writes()]).toEqual([0, []]);
  expect(stdout).toMatch(/planned comment issue:1\n.*planned report report:digest/s);
});

test('the end of the release workflow starts no sweep when that is turned off', async () => {
  const { hub, asked, sweep } = await start('[releases]\nsweep_after_release_workflow = false');
  asked();
  hub.clock.advance({ days: 15 });
  expect((await sweep([], { GITHUB_EVENT_NAME: 'workflow_run' })).code).toBe(0);
  expect(hub.writes()).toEqual([]);
});

test('an issue that was pinned after it was listed stays open', async () => {
  const { hub, repo, asked, sweepAfter, stateOf } = await start();
  const issue = asked();
  await sweepAfter(15);
  const strike = hub.faults.strike.bind(hub.faults);
  hub.faults.strike = (request) => {
    if (request.path.endsWith(`/${issue}/comments`)) addLabels(repo, issue, 'maintainer', ['pinned']);
    return strike(request);
  };
  await sweepAfter(15);
  expect(stateOf(issue)).toBe('open');
});

test('locks 25 a sweep, oldest first, and never one that is exempt or was unlocked', async () => {
  const { hub, repo, sweepAfter, said } = await start('[lifecycle]\nlock_closed_after_days = 60');
  const issues = times(29, () => addIssue(repo));
  for (const { number } of issues) closeIssue(repo, number, 'maintainer');
  addLabels(repo, 1, 'maintainer', ['pinned']);
  addEvent(repo, issueOf(repo, 2), 'maintainer', 'unlocked');
  const unlocked = () => issues.filter(({ locked }) => !locked).map(({ number }) => number);
  await sweepAfter(59);
  expect(hub.writes()).toEqual([]);
  await sweepAfter(1);
  expect(unlocked()).toEqual([1, 2, 28, 29]);
  await sweepAfter(1);
  expect([unlocked(), said(3)]).toEqual([[1, 2], ['locked']]);
});

test('the digest lists numbers by whom they wait for, in the summary and in one issue', async () => {
  const { hub, repo, asked, noticed, merge, sweep, sweepAfter } = await start('[digest]\nissue = true');
  const GITHUB_STEP_SUMMARY = join(scratch(), 'summary.md');
  addIssue(repo, { title: 'A title by @stranger', labels: ['needs-triage'] });
  addIssue(repo, { labels: ['needs-triage', 'assistant-deferred'] });
  const [answered] = [asked(), asked()];
  merge(`Fixes #${asked()}`);
  hub.clock.advance({ days: 4 });
  addComment(repo, answered, 'reporter', 'Version 2.');
  addComment(repo, noticed(1).number, 'reporter', 'Not the same.');
  await sweep([], { GITHUB_STEP_SUMMARY });
  const summary = readFileSync(GITHUB_STEP_SUMMARY, 'utf8').replace(/\s+/g, ' ');
  expect(summary).toMatch(
    /3 days - #1 #.* answered - #3 #.* after all - #7 #.* model runs - #2 #.* reporters - #4 #.* release - #5 $/,
  );
  expect(summary).not.toContain('stranger');

  addComment(repo, answered, 'maintainer', 'Thank you.');
  await sweepAfter(1);
  const digests = [...issuesOf(repo).values()].filter(({ title }) => title === 'Triage digest');
  expect(digests.map(({ body }) => [body?.includes('#4'), body?.includes('#3')])).toEqual([[true, false]]);
});

test('issues that only rest cost no request of their own', async () => {
  const { repo, asked, sweepAfter, labelsOn } = await start();
  const [answered] = [asked(), asked(), asked({ by: BOT })];
  addComment(repo, answered, 'reporter', 'Version 2.');
  const examinedAfter = async (days: number) => /examined: (\d+)/.exec((await sweepAfter(days)).stdout)?.[1];
  expect([await examinedAfter(14), labelsOn(answered)]).toEqual(['1', []]);
  expect([await examinedAfter(1), await examinedAfter(14), await examinedAfter(1)]).toEqual(['2', '0', '1']);
  expect(await examinedAfter(100)).toBe('0');
});

test('a waiting issue that is left to the maintainers rests too', async () => {
  const { hub, repo, asked, sweepAfter } = await start();
  assignIssue(repo, asked(), 'maintainer', ['maintainer']);
  addComment(repo, asked(), 'maintainer', 'I can reproduce this.');
  const { stdout } = await sweepAfter(15);
  expect(stdout).toMatch(/cares about it\n\n- #1\n- #2\n.*examined: 0\./s);
  expect(hub.writes()).toEqual([]);
});

test('a maintainer whose membership is private nudges, and does not answer', async () => {
  const { hub, repo, asked, sweepAfter, labelsOn } = await start();
  const issue = asked();
  await sweepAfter(15);
  hub.clock.advance({ days: 1 });
  repo.roles.unlisted = 'write';
  addComment(repo, issue, 'unlisted', 'Could you send the log?').author_association = 'NONE';
  await sweepAfter(1);
  expect(labelsOn(issue)).toEqual(['needs-info']);
});

test('sweeps that are all cut off pass, leave quota, and get past issues that never need anything', async () => {
  const { hub, repo, asked, sweepAfter, stateOf } = await start();
  const due = [asked(), asked()];
  await sweepAfter(15);
  hub.clock.advance({ days: 14 });
  times(24, () => addIssue(repo, { labels: ['possible-duplicate'] }));
  hub.quota.limits.core = 175;
  for (let run = 0; run < 2; run++) {
    const { code, stdout, stderr } = await sweepAfter(1);
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/^The sweep stopped early. Issues left for the next run: \d+/),
    ]);
    expect(stdout).toContain('Failures: 0.');
  }
  expect(due.map(stateOf)).toEqual(['closed', 'closed']);
});

test('a digest for which no quota is left waits too, and the summary says so', async () => {
  const { hub, asked, sweep } = await start('[digest]\nissue = true\n[gate]\nmax_per_hour = 2');
  const GITHUB_STEP_SUMMARY = join(scratch(), 'summary.md');
  times(2, asked);
  hub.clock.advance({ days: 15 });
  expect((await sweep([], { GITHUB_STEP_SUMMARY })).code).toBe(0);
  expect(readFileSync(GITHUB_STEP_SUMMARY, 'utf8')).toContain('left for the next run: 1.');
});

test.each([1, 24])('runs %i hours apart that each reach a tenth of a list cover it in 21', (hours) => {
  const items = Array.from({ length: 5000 }, (_, at) => at);
  const reached = Array.from({ length: 21 }, (_, run) =>
    rotated(items, new Date(Date.UTC(2027, 2, 1, run * hours)).toISOString()).slice(0, 500),
  );
  expect(new Set(reached.flat()).size).toBe(5000);
});

test("stops at the gate's limit of writes, and goes on an hour later", async () => {
  const { hub, asked, sweep, sweepAfter, labelsOn } = await start('[gate]\nmax_per_hour = 5');
  const issues = times(4, asked);
  expect((await sweepAfter(15)).stderr).toContain('left for the next run: 2. The limit of 5 writes');
  hub.clock.advance({ hours: 1 });
  expect((await sweep()).code).toBe(0);
  expect(issues.map(labelsOn)).toEqual(times(4, () => ['needs-info', 'stale']));
});

test('waiting issues are read one by one when the query for their histories times out', async () => {
  const { hub, asked, sweepAfter, said } = await start('[releases]\nclose_with_release = false');
  const issue = asked();
  hub.fail({ on: /POST \/graphql/, answer: 502, times: 4 });
  expect([(await sweepAfter(15)).code, said(issue)]).toEqual([0, ['reminder']]);
});
