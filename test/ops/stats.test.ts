import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { renderComment } from '../../src/markdown/comment.ts';
import { modelText, pieChart } from '../../src/markdown/parts.ts';
import { parseStats } from '../../src/ops/stats/schema.ts';
import { runCli } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { addBusyDay, addDetectionRun, DATE, verdict } from '../support/detection-day.ts';
import { addJob } from '../support/github/actions.ts';
import { addComment } from '../support/github/comments.ts';
import { startGitHub } from '../support/github/index.ts';
import { issuesOf } from '../support/github/issue-store.ts';
import { addIssue } from '../support/github/issues.ts';
import type { FakeGitHub } from '../support/github/server.ts';
import { BOT } from '../support/github/world.ts';
import { scratch } from '../support/scratch.ts';

async function stats(hub: FakeGitHub, flags: string[] = [], variables = {}) {
  const cwd = scratch();
  const env = { ...hub.env({ actions: 'read', issues: 'read' }), TARGET_DATE: DATE, ...variables };
  const ran = await runCli(['stats', '--pause', '0', ...flags], { cwd, env });
  const file = join(cwd, 'detection-stats/stats.json');
  if (!existsSync(file)) return { ...ran, file };
  const summary = readFileSync(join(cwd, 'detection-stats/summary.md'), 'utf8');
  return { ...ran, file, summary, json: parseStats(readFileSync(file, 'utf8'), file) };
}

const publish = (hub: FakeGitHub, ...args: string[]) =>
  runCli(['stats', 'publish', ...args], { env: hub.env({ contents: 'read', issues: 'write' }) });

test('it writes the figures, and a summary with charts and threats first', async () => {
  const hub = await startGitHub();
  addBusyDay(hub.repo, 100);
  const { code, stdout, json, summary } = await stats(hub);
  expect(code).toBe(0);
  expect(stdout).toContain('8 detection jobs, with an error rate of 25%. 2 of 5 verdicts named a threat (40%).');
  expect(summary).toContain('```mermaid\npie showData\n  title Job outcomes\n  "success" : 5\n  "failure" : 2\n');
  expect(summary).toContain(`](${json?.notable_runs[0]?.run_url})`);
  expect(json?.notable_runs.map(({ threats, conclusion }) => [threats.length, conclusion])).toEqual([
    [1, 'success'],
    [2, 'failure'],
    [0, 'failure'],
    [0, 'success'],
  ]);
  expect(json?.notable_runs[2]?.failed_steps).toEqual(['Set up job']);
  expect(json?.records[0]).toMatchObject({ verdict: 'present', prompt_injection: false });
  expect(json?.records[5]).toMatchObject({ verdict: 'absent', prompt_injection: null });
  expect(hub.writes()).toEqual([]);
});

test('each way to lack a verdict is told apart', async () => {
  const hub = await startGitHub();
  const { repo } = hub;
  const retried = addDetectionRun(repo, { artifact: verdict({ secret_leak: true }) });
  hub.clock.advance({ minutes: 5 });
  addJob(repo, retried.run, { name: 'detection' });
  retried.run.run_attempt = 2;
  Object.assign(addDetectionRun(repo).artifact ?? {}, { expired: true });
  addDetectionRun(repo, { artifact: Buffer.from('no archive') });
  addDetectionRun(repo, { artifact: verdict({ secret_leak: 'false' }) });
  addDetectionRun(repo, { artifact: { 'detection.log': 'It ended early.' } });
  addDetectionRun(repo, { job: { status: 'in_progress', conclusion: null, steps: [] } });
  const { run } = addDetectionRun(repo, { file: 'triage.lock.yml@main' });
  for (let at = 0; at < 120; at++) addJob(repo, run, { name: `agent ${at}` });
  const { json } = await stats(hub);
  const expected = ['absent', 'expired', 'unreadable', 'malformed', 'absent', 'skipped', 'present'];
  expect(json?.records.map((record) => record.verdict)).toEqual(expected);
  expect(json).toMatchObject({ soft_failures: { count: 2 }, job_outcomes: { in_progress: 1 }, by_workflow: [{}] });
});

test("reasons come from the host's comments, also after midnight, and not from a stranger's", async () => {
  const hub = await startGitHub();
  const [first, second] = [0, 86_399].map((at) => addDetectionRun(hub.repo, { second: at }).run);
  const { number } = addIssue(hub.repo, { by: BOT, title: '[aw] Detection Runs' });
  const body = (reason: string, url = '') =>
    `| Conclusion | \`warning\` |\n| Reason | \`${reason}\` |\n[View run](${url})`;
  addComment(hub.repo, number, 'stranger', body('threat_detected', first?.html_url));
  addComment(hub.repo, number, BOT, body('parse_error', second?.html_url));
  addComment(hub.repo, number, BOT, body('agent_failure', `${hub.repo.htmlUrl}/actions/runs/1`));
  const { json } = await stats(hub);
  expect(json?.reported_reasons).toEqual({ parse_error: 1 });
  expect(json?.notable_runs).toMatchObject([{ run_id: second?.id, reported_conclusion: 'warning' }]);

  hub.fail({ on: /search/, answer: 422 });
  expect((await stats(hub)).json?.collection).toMatchObject({ complete: false, rates_cover_partial_day: false });
});

test('variables stand in for flags, and an outcome-only scan downloads nothing', async () => {
  const hub = await startGitHub();
  addDetectionRun(hub.addRepo('octo/agents'));
  const { json, stdout } = await stats(hub, [], { TARGET_REPO: 'octo/agents', FETCH_RESULTS: 'False' });
  expect(json).toMatchObject({ verdict_availability: { not_fetched: 1 }, collection: { complete: true } });
  expect(stdout).toContain('No verdict was looked up.');
  expect(hub.requests.filter(({ path }) => path.includes('artifacts'))).toEqual([]);
});

test('a day that is not over is partial', async () => {
  const { summary } = await stats(await startGitHub(), ['--date', '2027-03-01']);
  expect(summary).toMatch(/\(partial\).*This report is partial.*The day is not over/s);
});

test.each([
  [['--date', '2027-02-30'], {}, 'is not a date'],
  [[], { MAX_REQUESTS: 'many' }, '--max-requests (MAX_REQUESTS) cannot be "many"'],
  [['--fetch-results', 'no'], {}, 'true or false'],
  [['--repo', 'octo/missing'], {}, 'GitHub answered 404'],
  [[], { GH_TOKEN: 'wrong' }, 'GitHub answered 401'],
  [[], { GITHUB_TOKEN: '' }, 'No token was given'],
])('a setup error, %j %j, ends in 2 with no report', async (flags, variables, message) => {
  const { code, stderr, json } = await stats(await startGitHub(), flags, variables);
  expect({ code, json }).toEqual({ code: 2, json: undefined });
  expect(stderr).toContain(message);
});

test('a day has one issue, which a partial report cannot replace and the next day closes', async () => {
  const hub = await startGitHub();
  const token = githubToken();
  addDetectionRun(hub.repo, { name: `@octo <img src=x> | ${token}` });
  const partial = await stats(hub, ['--max-requests', '3']);
  const [whole, next] = [await stats(hub), await stats(hub, ['--date', '2027-03-01'])];
  expect(readFileSync(whole.file, 'utf8')).not.toContain(token);
  expect((await publish(hub, '--dry-run', whole.file)).stdout).toContain('planned report report:detection-stats');
  expect(hub.writes()).toEqual([]);

  for (const { file } of [partial, whole, whole, partial, next, partial])
    expect((await publish(hub, file)).code).toBe(0);
  const issues = [...issuesOf(hub.repo).values()];
  expect(issues.map(({ title, state }) => [title, state])).toEqual([
    ['Detection in octo/project on 2027-02-28', 'closed'],
    ['Detection in octo/project on 2027-03-01 (partial)', 'open'],
  ]);
  expect(hub.writes()).toHaveLength(4);
  expect(issues[0]?.body).toContain('```mermaid');
  expect(issues[0]?.body?.replace(/`[^`\n]+`/g, '')).not.toMatch(/@octo|(?<!\\)<img/);
});

test('a secret in the names of a collected day costs only the tables that name runs', async () => {
  const hub = await startGitHub();
  addDetectionRun(hub.repo, { name: 'Triage' });
  const text = readFileSync((await stats(hub)).file, 'utf8').replaceAll('Triage', githubToken());
  expect((await publish(hub, join(scratch({ 'stats.json': text }), 'stats.json'))).code).toBe(0);
  expect(issuesOf(hub.repo).get(1)?.body).toMatch(/1 detection job.*runs are left out/s);
});

describe('a report on a private repository', () => {
  async function counted(place: 'public' | 'private', variables = {}) {
    const hub = await startGitHub();
    hub.repo.visibility = place;
    const repo = hub.addRepo('octo/secret', 'private');
    addDetectionRun(repo);
    const GH_TOKEN = hub.token({ actions: 'read', issues: 'read' }, { repo });
    return { hub, ...(await stats(hub, ['--repo', repo.name], { GH_TOKEN, ...variables })) };
  }

  test("is not made in a public repository's workflow", async () => {
    const { code, stderr, file } = await counted('public', { GITHUB_ACTIONS: 'true' });
    expect(stderr).toContain('octo/secret is not public');
    expect([code, existsSync(file)]).toEqual([2, false]);
  });

  test('is not published in a public repository', async () => {
    const { hub, file } = await counted('public');
    expect((await publish(hub, file)).stderr).toContain('octo/secret is not public');
    expect(hub.writes()).toEqual([]);
  });

  test('is made and published in a private one', async () => {
    const { hub, file } = await counted('private', { GITHUB_ACTIONS: 'true' });
    expect((await publish(hub, file)).code).toBe(0);
    expect(hub.writes()).toHaveLength(1);
  });
});

test('a file that holds no statistics is refused', async () => {
  const file = join(scratch({ 'stats.json': '{"version":2}' }), 'stats.json');
  const { code, stderr } = await publish(await startGitHub(), file);
  expect(code).toBe(2);
  expect(stderr).toContain('holds no statistics: version');
});

test('only our own chart is drawn, and its labels cannot add to it', () => {
  const chart = pieChart('A\ntitle', { 'a" : 1\n%%{init}': 2, none: 0 });
  expect(renderComment([chart, modelText('```mermaid\npie\n```')], {})).toBe(
    '```mermaid\npie showData\n  title A title\n  "a 1 init" : 2\n```\n\n```\npie\n```',
  );
});
