import { expect, test } from 'vitest';
import { upkeep } from '../issues/upkeep/support.ts';
import { expectJobs, install } from '../support/act/site.ts';
import { addRun, runEvent } from '../support/github/actions.ts';
import { addAlert } from '../support/github/alerts.ts';
import { filesOf } from '../support/github/contents.ts';
import { labelsOf } from '../support/github/labels.ts';
import { addRelease } from '../support/github/releases.ts';

const SWEPT = [{ lifecycle: 'success' }] as const;
const PUSH = { ref: 'refs/heads/main' };

const installed = () => install({ init: ['issues'], script: [] });

test('the daily sweep reminds and closes, and a dry run by hand writes nothing', async () => {
  const { hub, fire } = await installed();
  const { asked, said, stateOf } = upkeep(hub);
  const issue = asked();
  hub.clock.advance({ days: 15 });
  const [dry] = await fire('workflow_dispatch', { inputs: { dry_run: 'true' } }, /lifecycle/);
  expect([dry.log, hub.writes()]).toEqual([expect.stringContaining('planned comment issue:1'), []]);
  expectJobs(await fire('schedule', {}, /lifecycle/), [{}, ...SWEPT]);
  hub.clock.advance({ days: 15 });
  expectJobs(await fire('schedule', {}, /lifecycle/), [{}, ...SWEPT]);
  expect([said(issue), stateOf(issue)]).toEqual([['reminder', 'closed-unanswered'], 'closed']);
});

test('a push marks a fixed issue, and a release or the release workflow closes it', async () => {
  const { hub, repo, fire } = await installed();
  const { asked, merge, said } = upkeep(hub);
  const [first, second, overdue] = [asked(), asked(), asked()];
  hub.clock.advance({ days: 15 });
  merge(`Fixes #${first}`);
  expectJobs(await fire('push', PUSH, /lifecycle/), [...SWEPT]);
  addRelease(repo, 'v1');
  expectJobs(await fire('release', { action: 'released' }), [...SWEPT]);
  merge(`Fixes #${second}`);
  addRelease(repo, 'v2');
  expectJobs(await fire('workflow_run', runEvent(repo, addRun(repo, { name: 'Release', event: 'push' }))), [...SWEPT]);
  expect([first, second, overdue].map(said)).toEqual([['fixed', 'released'], ['released'], []]);
});

test('a push creates the starter labels', async () => {
  const { repo, fire } = await installed();
  expectJobs(await fire('push', PUSH, /labels/), [{ labels: 'success' }]);
  expect(labelsOf(repo).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['bug', 'needs-info', 'stale', 'duplicate', 'pinned', 'fixed-in-next-release']),
  );
});

test("the findings run is red until the starter file's example accepts the alert", async () => {
  const { repo, fire } = await installed();
  const alert = addAlert(repo, { rule: 'js/hardcoded-credentials', path: 'test/fixtures/login.js' });
  const red = await fire('schedule', {}, /findings/);
  expectJobs(red, [{}, { findings: 'failure' }]);
  expect(red[1].log).toContain(`Alert 1: ${alert.html_url}`);
  expect(red[1].log).not.toContain('login.js');

  const path = '.github/sallyport/findings.toml';
  filesOf(repo).set(path, String(filesOf(repo).get(path)).replace(/^# (?=\[\[|\w+ = )/gm, ''));
  const scan = runEvent(repo, addRun(repo, { name: 'CodeQL', event: 'push' }));
  expectJobs(await fire('workflow_run', scan), [{ findings: 'success' }]);
  expect(alert.state).toBe('dismissed');
});
