import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CONFIG_PATH } from '../../src/config/source.ts';
import { hashOf, toLine } from '../../src/gate/ledger/record.ts';
import { verifyLedger } from '../../src/gate/ledger/verify.ts';
import { runCli } from '../support/cli.ts';
import { filesOf } from '../support/github/contents.ts';
import { startGitHub } from '../support/github/index.ts';
import type { Repo } from '../support/github/world.ts';
import { scratch } from '../support/scratch.ts';
import { newLedger } from './support.ts';

function chain(length: number, content = 'text') {
  const ledger = newLedger();
  for (let at = 1; at <= length; at++)
    ledger.add({ action: 'comment', target: `issue:${at}`, outcome: 'written', content });
  const lines = ledger.records.map(toLine);
  return { records: ledger.records, lines, text: lines.join(''), tip: ledger.tip as string };
}

const { records, lines, text, tip } = chain(4);
const pick = (...numbers: number[]) => numbers.map((number) => lines[number - 1]).join('');
const ledger = (content: string, ...args: string[]) =>
  runCli(['ledger', ...args, 'ledger.jsonl'], { cwd: scratch({ 'ledger.jsonl': content }) });

test('runs that share a file keep one chain, and lose no record', async () => {
  const file = join(scratch({}), 'ledger.jsonl');
  const [first, second] = [newLedger(), newLedger()];
  const entry = { action: 'comment', target: 'issue:1', outcome: 'written' } as const;
  for (const run of [first, second]) await run.continueIn(file);
  first.add(entry);
  second.add(entry);
  first.add(entry);
  expect(verifyLedger(readFileSync(file, 'utf8')).records).toEqual(first.records);
  expect(first.records.map(({ seq }) => seq)).toEqual([1, 2, 3]);
});

describe('ledger verify', () => {
  test('reads the first format as it was written', () => {
    expect(tip).toMatchInlineSnapshot(`"sha256:489ead675d2b27be9f2cc866a9987dbf5577606f49b085563518dcf8d4c67e81"`);
  });

  const forged = { ...(records[1] as (typeof records)[0]), target: 'issue:9' };
  test.each([
    ['changed', text.replace('issue:2', 'issue:9'), 'Line 2: record 2 was changed'],
    ['given another field', text.replace('"seq":2,', '"seq":2,"note":"x",'), 'Line 2: record 2 was changed'],
    ['given a field twice', text.replace('"seq":2,', '"seq":2,"decision":"deny",'), 'Line 2: record 2 was changed'],
    [
      'hashed anew',
      pick(1) + toLine({ ...forged, hash: hashOf(forged) }) + pick(3, 4),
      'record 2 or record 3 was changed',
    ],
    ['missing', pick(1, 3, 4), 'Line 2: record 2 is missing'],
    ['missing at the start', pick(2, 3, 4), 'Line 1: record 1 is missing'],
    ['reordered', pick(1, 3, 2, 4), 'Line 2: record 2 is out of order; it is on line 3'],
    ['repeated', pick(1, 2, 2, 3), 'Line 3: record 2 appears again'],
    ['cut short', text.slice(0, -20), 'Line 4: record 4 was changed or cut'],
  ])('names a record that was %s', async (_name, content, message) => {
    expect(await ledger(content, 'verify')).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
  });

  test('notices a cut tail with the tip, and says that it cannot without', async () => {
    expect(await ledger(pick(1, 2), 'verify')).toMatchObject({ code: 0, stdout: expect.stringContaining('unproven') });
    expect(await ledger(pick(1, 2), 'verify', '--tip', tip)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('after record 2'),
    });
    expect(await ledger('', 'verify', '--tip', tip)).toMatchObject({ code: 1 });
    expect(await ledger(chain(5).text, 'verify', '--tip', tip)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('record 4'),
    });
  });

  test('takes a ledger and a tip as people save and paste them', async () => {
    const saved = `\ufeff${text.replaceAll('\n', '\r\n\r\n').trimEnd()}`;
    expect(await ledger(saved, 'verify', '--tip', tip.slice(7).toUpperCase())).toMatchObject({ code: 0 });
  });

  test('fails, without a verdict, on what it cannot judge', async () => {
    expect(await ledger(text, 'verify', '--tip', '')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not a hash'),
    });
    expect(await ledger(text.replaceAll('/v1', '/v2'), 'verify')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Update'),
    });
    expect(await runCli(['ledger', 'verify', 'absent.jsonl'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('absent.jsonl'),
    });
  });

  test('notices any change of one character', () => {
    const change = fc.tuple(fc.nat(text.length - 2), fc.constantFrom(...'0aZ"{,:'));
    fc.assert(
      fc.property(change, ([at, character]) => {
        fc.pre(text[at] !== character);
        const { problem, records: sound } = verifyLedger(text.slice(0, at) + character + text.slice(at + 1), tip);
        expect(problem).toBeDefined();
        expect(sound).toHaveLength(text.slice(0, at).split('\n').length - 1);
      }),
    );
  });
});

test('ledger show prints the sound records, and fails on the rest', async () => {
  expect((await ledger(text, 'show')).stdout).toMatch(/^4 .* comment +issue:4 +allow +written +octo$/m);
  const broken = await ledger(pick(1, 3), 'show', '--format', 'json');
  expect([broken.code, JSON.parse(broken.stdout)]).toEqual([1, records.slice(0, 1)]);
});

describe('ledger export', () => {
  async function setUp(visibility: Repo['visibility'] = 'private') {
    const hub = await startGitHub();
    const sink = hub.addRepo('octo/audit', visibility);
    filesOf(hub.repo).set(CONFIG_PATH, '[audit]\nsink = "repo"\nsink_repo = "octo/audit"');
    const env = {
      ...hub.env({ contents: 'read' }),
      AUDIT_SINK_TOKEN: hub.token({ contents: 'write' }, { repo: sink }),
    };
    const run = (content = text, ...flags: string[]) =>
      runCli(['ledger', 'export', ...flags, 'ledger.jsonl'], { env, cwd: scratch({ 'ledger.jsonl': content }) });
    return { hub, sink, env, run };
  }

  test('is off by default', async () => {
    const { hub, run } = await setUp();
    filesOf(hub.repo).clear();
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('off') });
    expect(await ledger(text, 'export')).toMatchObject({ code: 0, stdout: expect.stringContaining('off') });
    expect(hub.writes()).toEqual([]);
  });

  test('adds the ledger once, even when the answer is lost', async () => {
    const { hub, sink, run } = await setUp();
    hub.fail({ on: /PUT/, when: 'after', answer: 'drop' });
    expect([(await run()).code, (await run()).code]).toEqual([0, 0]);
    expect([...filesOf(sink)]).toEqual([[`ledger/octo/project/2027/03/01/${tip.slice(7)}.jsonl`, text]]);
    expect(hub.writes()).toHaveLength(1);
  });

  test('loses nothing beside other exports', async () => {
    const { hub, sink, run } = await setUp();
    hub.fail({ on: /PUT/, answer: 409, times: 3 });
    const texts = ['a', 'b', 'c'].map((content) => chain(2, content).text);
    const results = await Promise.all([...texts, ...texts].map((content) => run(content)));
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0, 0]);
    expect([...filesOf(sink).values()].sort()).toEqual(texts.sort());
  });

  test.each(['public', 'internal'] as const)('refuses a sink that is %s', async (visibility) => {
    const { hub, run } = await setUp(visibility);
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining(`it is ${visibility}`) });
    expect(hub.writes()).toEqual([]);
  });

  test.each(['Octo/PROJECT', 'octo/old-name'])('refuses the governed repository as %s', async (name) => {
    const { hub, env, run } = await setUp();
    hub.repo.visibility = 'private';
    hub.repo.formerNames.push('octo/old-name');
    env.AUDIT_SINK_TOKEN = hub.token({ contents: 'write' });
    expect(await run(text, '--to', name)).toMatchObject({ code: 2, stderr: expect.stringContaining('describes') });
    expect(hub.writes()).toEqual([]);
  });

  test.each([404, 403, 500])('refuses when the question of visibility gets a %i', async (answer) => {
    const { hub, run } = await setUp();
    hub.fail({ on: /audit$/, answer, times: 9 });
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be proven') });
    expect(hub.writes()).toEqual([]);
  });

  test("refuses a broken or cut ledger, and never falls back on the job's own token", async () => {
    const { hub, env, run } = await setUp();
    expect((await run(pick(1, 3))).code).toBe(1);
    expect((await run(pick(1, 2), '--tip', tip)).code).toBe(1);
    env.AUDIT_SINK_TOKEN = '';
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('AUDIT_SINK_TOKEN is not set') });
    expect(hub.writes()).toEqual([]);
  });
});
