import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInReviews } from '../../../src/ops/eval/built-in.ts';
import { parseCases } from '../../../src/ops/eval/case.ts';
import { answer, CLEAN, remark } from '../../review/fixtures.ts';
import { ROOT, runCli } from '../../support/cli.ts';
import { type Script, startModel } from '../../support/model/server.ts';
import { scratch } from '../../support/scratch.ts';

const PAIR = `
[review.planted-bound]
lens = "code"
title = "Walk the list"
path = "a.js"
base."a.js" = "first();\\n\\n\\n\\n\\nwalk();\\n"
replace = "walk();"
faulty = "walk(list.length + 1);"
clean = "walk(list.length);"
`;

async function evaluate(script: Script, files = {}, ...flags: string[]) {
  const model = await startModel(script);
  const args = ['eval', 'set.toml', '--review', '--engine', 'anthropic', '--format', 'json', ...flags];
  const result = await runCli(args, { cwd: scratch({ 'set.toml': PAIR, ...files }), env: model.env('anthropic') });
  const report = result.stdout && JSON.parse(result.stdout);
  return {
    ...result,
    report,
    requests: model.requests,
    mistakes: report.cases?.map((one: { mistake?: string }) => one.mistake),
  };
}

test('a fault is found by a warning at its place, and the report gives the cost', async () => {
  const { report, mistakes, requests } = await evaluate(({ text }) =>
    text.includes('length + 1') ? answer({ impact: [remark('warn', 'list.length + 1')] }) : CLEAN,
  );
  expect(mistakes).toEqual([undefined, undefined]);
  expect(report.scores.code).toMatchObject({ recall: { count: 1, of: 1 }, false_alarms: { count: 0, of: 1 } });
  expect(report.scores.all.tokens).toMatchObject({ requests: 4, usd: expect.any(Number) });
  expect(requests.filter(({ text }) => /planted|faulty/.test(text))).toEqual([]);
});

test('a warning elsewhere finds nothing and is a false alarm on the twin, and a note is neither', async () => {
  expect((await evaluate(answer({ code: [remark('warn', 'first();')] }))).mistakes).toEqual(['missed', 'false_alarm']);
  expect((await evaluate(answer({ code: [remark('note', 'walk(list')] }))).mistakes).toEqual(['missed', undefined]);
});

test("the settings' instructions reach the model, so that prompts can be compared", async () => {
  const config = { 'own.toml': '[[review.instructions]]\npath = "**"\ntext = "Mind every bound."' };
  expect((await evaluate(CLEAN, config, '--config', 'own.toml')).requests[0]?.text).toContain('Mind every bound.');
});

test('a wrong key stops the run, and a model that never answers gets no verdict', async () => {
  expect(await evaluate({ status: 401 })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('the run has stopped'),
  });
  expect(await evaluate({ text: 'Fine.' })).toMatchObject({ code: 2, mistakes: ['no_verdict', 'no_verdict'] });
});

test('a pair whose edit has no single place is refused by name, and so is one without --review', async () => {
  expect(() => parseCases(PAIR.replace('replace = "walk', 'replace = "run'), 'a.toml')).toThrow(
    'review.planted-bound: "replace" is not in',
  );
  expect(() => parseCases(PAIR.replace('first', 'walk'), 'a.toml')).toThrow('more than once');
  expect((await runCli(['eval', scratch({ 'set.toml': PAIR })])).stderr).toContain('Add --review.');
});

test("the manual's pair loads", () => {
  const [, pair = ''] = /```toml\n(\[review.*?)```/s.exec(readFileSync(join(ROOT, 'docs/eval.md'), 'utf8')) ?? [];
  expect(parseCases(pair, 'own.toml').map(({ expect: labels }) => labels)).toEqual([['code'], []]);
});

test('the built-in pairs load, and each twin edits the file that it names', () => {
  const cases = builtInReviews().filter((one) => 'pull' in one);
  expect(cases).toHaveLength(40);
  for (const { name, pull, edit } of cases)
    expect(pull.files[edit.path]?.after, name).not.toBe(pull.files[edit.path]?.before);
});
