import { expect, test } from 'vitest';
import { CLEAN } from '../support/artifacts.ts';
import { type Files, scratch } from '../support/scratch.ts';
import { threatDetect } from '../support/threat-detect.ts';

const NO = ['--prompt-injection', 'false', '--secret-leak=F', '-malicious-patch', '0'];
const LEAK = [...NO, '--secret-leak'];
const FILE = ['--reasons-file', 'reasons.json'];

const report = (args: string[], files: Files = {}, env = {}) =>
  threatDetect(['report-result', ...args], {
    cwd: scratch(files),
    env: { THREAT_DETECTION_RESULT_FILE: 'sink', ...env },
  });

test("records a verdict, with the command line's reasons before the file's", async () => {
  const run = await report([...LEAK, ...FILE, '--reason', 'a', '--reason', 'b'], {
    'reasons.json': '\ufeff["$(c)"]\r\n',
  });
  expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/^THREAT_DETECTION_RESULT_RECORDED: /) });
  expect(run.json('sink')).toEqual({ ...CLEAN, secret_leak: true, reasons: ['a', 'b', '$(c)'] });
});

test.each(['[]', 'null', JSON.stringify(['😀'.repeat(2000)])])('accepts the reasons file %#', async (reasons) => {
  expect(await report([...NO, ...FILE], { 'reasons.json': reasons })).toMatchObject({ code: 0 });
});

test('the first valid verdict stands, and an invalid one is replaced', async () => {
  const first = JSON.stringify({ ...CLEAN, secret_leak: true, reasons: ['a'] });
  const again = await report(NO, { sink: first });
  expect(again).toMatchObject({ code: 0, stdout: expect.stringMatching(/RECORDED: .*already/) });
  expect(again.read('sink')).toBe(first);
  expect((await report(NO, { sink: '{' })).json('sink')).toEqual({ ...CLEAN, reasons: [] });
});

test.each<[string, string[], Files?]>([
  ['missing required flag --malicious-patch', NO.slice(0, 3)],
  ['invalid value "no"', [...NO, '--malicious-patch', 'no']],
  ['not defined', [...NO, '--verdict']],
  ['usage', ['-h']],
  ['quote each', [...NO, '--reason', 'two', 'words']],
  ['at least one reason', LEAK],
  ['blank', [...LEAK, '--reason', ' ']],
  ['2000', [...LEAK, '--reason', 'x'.repeat(2001)]],
  ['21 reasons', [...LEAK, '--reason', 'a', ...FILE], { 'reasons.json': JSON.stringify(Array(20).fill('b')) }],
  ['does not exist', [...NO, ...FILE]],
  ['array of strings', [...NO, ...FILE], { 'reasons.json': '' }],
  ['array of strings', [...NO, ...FILE], { 'reasons.json': '[1]' }],
])('refuses on both streams and records nothing: %s', async (cause, args, files) => {
  const run = await report(args, files);
  expect(run).toMatchObject({ code: 2, stderr: run.stdout });
  expect(run.stdout).toMatch(new RegExp(`^THREAT_DETECTION_RESULT_ERROR: .*${cause}.*again`));
  expect(run.read('sink')).toBeUndefined();
});

test('refuses an ineligible threat, and says what it needs', async () => {
  const run = (value: string, args = [...LEAK, '--reason', 'a']) =>
    report(args, {}, { THREAT_DETECTION_ELIGIBLE_SECRET_LEAK: value });
  expect(await run('false')).toMatchObject({ code: 2, stderr: expect.stringMatching(/secret_leak.*agent output/) });
  expect(await run('false', NO)).toMatchObject({ code: 0 });
  expect(await run('perhaps')).toMatchObject({ code: 0 });
});

test('exits 3 without a sink that it can write', async () => {
  expect(await report(NO, {}, { THREAT_DETECTION_RESULT_FILE: '' })).toMatchObject({ code: 3 });
  expect(await report([...NO, '--result-file', 'absent/sink'])).toMatchObject({ code: 3 });
});
