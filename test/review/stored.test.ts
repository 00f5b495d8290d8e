// The files in stored/ were written by version 0.1.0.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verifyLedger } from '../../src/gate/ledger/verify.ts';
import { readState } from '../../src/markdown/state.ts';
import { parseAnalysis } from '../../src/review/stages/artifact.ts';
import { unpackOpinion } from '../../src/review/stages/memory.ts';
import { runCli } from '../support/cli.ts';
import { addArtifact } from '../support/github/actions.ts';
import { addComment } from '../support/github/comments.ts';
import { addLabels } from '../support/github/labels.ts';
import { BOT } from '../support/github/world.ts';
import { scratch } from '../support/scratch.ts';
import { startProject } from './support.ts';

const stored = (name: string) => readFileSync(join(import.meta.dirname, 'stored', name), 'utf8');
const marker = readState(stored('comment.md'))?.data ?? {};

async function upgraded(settings = '') {
  const project = await startProject({ settings });
  const pull = project.open();
  addComment(project.repo, pull.number, BOT, stored('comment.md').replaceAll(`${marker.head}`, pull.head.sha));
  project.hub.clock.advance({ hours: 1 });
  return { project, pull };
}

test("an old marker's opinion opens whole", () => {
  const [{ review }] = parseAnalysis(stored('artifact.txt')).entries;
  const findings = review.opinion?.findings.map(({ excerpt, ...finding }) => finding);
  expect(findings).toHaveLength(2);
  expect(unpackOpinion(`${marker.opinion}`)).toEqual({ ...review.opinion, findings });
});

test('an old comment is updated in place, and keeps its block and its count of runs', async () => {
  const { project, pull } = await upgraded();
  const { state, comment } = await project.review(pull);
  expect([state, project.ownComments(pull).length]).toEqual(['failure', 1]);
  expect(readState(comment)?.data.charged).toBe(2);
});

test('an override can be given under an old comment', async () => {
  const { project, pull } = await upgraded('review_override_owners = ["maintainer"]');
  addLabels(project.repo, pull.number, 'maintainer', ['owner-override-security']);
  expect((await project.review(pull)).state).toBe('success');
});

test('an old artifact counts against the caps', async () => {
  const project = await startProject({ settings: 'max_runs_per_day = 1' });
  const run = project.startAnalysis(project.wake());
  addArtifact(project.repo, run, 'sallyport-review-paid', { 'review.json': stored('artifact.txt') });
  expect((await project.review(project.open())).comment).toContain('1 model runs a day is reached');
});

test('an old ledger opens whole, up to the tip that its run printed', async () => {
  const file = join(import.meta.dirname, 'stored/ledger.jsonl');
  const tip = 'sha256:6a2423eb94f7c04b5499864d63a7d96cc6a90afd8985588c8534437aa92037c5';
  expect((await runCli(['ledger', 'verify', '--tip', tip, file])).code).toBe(0);
  const { stdout } = await runCli(['ledger', 'show', file]);
  const records = stored('ledger.jsonl').trim().split('\n');
  expect(records).toHaveLength(6);
  for (const record of records) expect(stdout).toContain(JSON.parse(record).action);
});

test('an old ledger is continued, with the cost under its hash', async () => {
  const project = await startProject();
  const file = join(scratch({ 'ledger.jsonl': stored('ledger.jsonl') }), 'ledger.jsonl');
  await project.publish((await project.analyze(project.wake(project.open()))).run, '--ledger', file);
  const text = readFileSync(file, 'utf8');
  expect(text.startsWith(stored('ledger.jsonl'))).toBe(true);
  expect(await runCli(['ledger', 'show', file])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/2 requests, .*\$/),
  });
  expect(verifyLedger(text.replace('"requests":2', '"requests":1')).problem).toBeDefined();
});
