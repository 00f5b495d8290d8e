import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLEAN, makeFifo } from '../support/artifacts.ts';
import { type Files, scratch } from '../support/scratch.ts';
import { threatDetect } from '../support/threat-detect.ts';

const clean = JSON.stringify({ ...CLEAN, reasons: [] });
const threat = (...reasons: string[]) => JSON.stringify({ ...CLEAN, secret_leak: true, reasons });
const ended = (reason: string, exit = 2) => `THREAT_DETECTION_STATUS: reason=${reason} exit=${exit}\n`;
const STRICT = { GH_AW_DETECTION_CONTINUE_ON_ERROR: 'False' };

function conclude(files: Files | string, env = {}, ...flags: string[]) {
  return threatDetect(['conclude', '--result-file', 'r.json', ...flags], {
    cwd: typeof files === 'string' ? files : scratch(files),
    env: { RUN_DETECTION: 'true', GITHUB_OUTPUT: 'output', GITHUB_ENV: 'variables', ...env },
  });
}

test.each([
  ['skipped', { RUN_DETECTION: 'TRUE' }],
  ['success', {}],
])('appends the outputs of a run that is %s', async (conclusion, env) => {
  const run = await conclude({ 'r.json': clean, output: 'earlier=1\n' }, { ...STRICT, ...env });
  expect(run).toMatchObject({ code: 0, stderr: '' });
  expect(run.read('output')).toBe(`earlier=1\nconclusion=${conclusion}\nsuccess=true\nreason=\nthreat_kinds=\n`);
  expect(run.read('variables')).toBe(`GH_AW_DETECTION_CONCLUSION=${conclusion}\nGH_AW_DETECTION_REASON=\n`);
});

test.each<[string, string, Files]>([
  ['threat_detected', 'ERR_VALIDATION', { 'r.json': threat() }],
  ['parse_error', 'ERR_PARSE', { 'r.json': '' }],
  ['agent_failure', 'ERR_SYSTEM', {}],
])('%s warns only where the host asks for that', async (reason, code, files) => {
  const warned = await conclude(files, {
    GH_AW_DETECTION_CONTINUE_ON_ERROR: 'True',
    DETECTION_AGENTIC_EXECUTION_OUTCOME: 'failure',
  });
  expect(warned).toMatchObject({ code: 0, stdout: expect.stringContaining(`\n::warning::${code}: `) });
  const kinds = reason === 'threat_detected' ? 'secret_leak' : '';
  expect(warned.read('output')).toBe(`reason=${reason}\nconclusion=warning\nsuccess=false\nthreat_kinds=${kinds}\n`);
  for (const word of [undefined, '', 'yes']) {
    expect((await conclude(files, { GH_AW_DETECTION_CONTINUE_ON_ERROR: word })).code).toBe(1);
  }
  expect(warned.stdout.includes('tooling failure, not a security finding')).toBe(reason !== 'threat_detected');
  const failed = await conclude(files, STRICT);
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining(`\n::error::${code}: `) });
  expect(failed.read('variables')).toBe(`GH_AW_DETECTION_REASON=${reason}\nGH_AW_DETECTION_CONCLUSION=failure\n`);
});

test.each([
  ['a BOM', `\ufeff${clean}`],
  ['a second value', clean + clean],
  ['a duplicate key', clean.replace('{', '{"secret\\u005fleak":true,')],
  ['null reasons', clean.replace('[]', 'null')],
  ['no reasons', JSON.stringify(CLEAN)],
  ['another field', clean.replace('{', '{"a":1,')],
  ['a string for a boolean', clean.replace('false', '"false"')],
  ['a malformed warning', clean.replace('{', '{"warnings":["a"],')],
  ['over a mebibyte', clean.padEnd(2 ** 20 + 1)],
])('a result with %s is a parse error', async (_, result) => {
  expect((await conclude({ 'r.json': result })).read('output')).toContain('reason=parse_error');
});

test.each([
  ['parse_error', ended('invalid_report_exhausted')],
  ['parse_error', `${ended('engine_error')}cut off ${ended('output_write_error')}`],
  [
    'parse_error',
    `${'filler\n'.repeat(50_000)}${ended('invalid_report_exhausted')}  [engine] ${ended('engine_error')}`,
  ],
  ...['engine_error', 'engine_timeout', 'cancelled', 'config_error', 'new'].map((reason) => [
    'agent_failure',
    ended(reason),
  ]),
])('without a result, the last status of the log gives %s (%#)', async (reason, log) => {
  const run = await conclude({ 'detection.log': log });
  expect(run.read('output')).toContain(`reason=${reason}`);
  expect(run.stdout).toMatch(/- detection\.log\n.*stats.*\n.*THREAT_DETECTION_STATUS: [\s\S]*not found at: /);
});

test('a clean result does not pass beside the log of a run that did not', async () => {
  const beside = (log: string) => conclude({ 'r.json': clean, log }, STRICT, '-detection-log=log');
  expect(await beside(ended('result_recorded', 1))).toMatchObject({ code: 1 });
  expect(await beside(ended('engine_error'))).toMatchObject({ code: 1 });
  expect(await beside(ended('engine_error') + ended('result_recorded', 0))).toMatchObject({ code: 0 });
});

test('a FIFO does not hang it', async () => {
  const directory = scratch();
  for (const name of ['r.json', 'detection.log']) makeFifo(join(directory, name));
  expect((await conclude(directory)).read('output')).toContain('reason=agent_failure');
});

test('reasons come from a full result that agrees, and keep their lines without forming commands', async () => {
  const full = threat(`first\n::error::second ##[x]\n${'y'.repeat(501)}`);
  const { stdout } = await conclude({ 'r.json': threat('own'), 'r_full.json': full });
  expect(stdout).toMatch(/\[1\] first\n +\| ::error::second ##\\\[x\]\n +\| y{500}\n +\| y\n/);
  expect(stdout.match(/^\s*::/gm)).toHaveLength(1);
  for (const [other, ...flags] of [[clean], ['{'], [full, '--full-result-file=']]) {
    const run = await conclude({ 'r.json': threat('own'), 'r_full.json': other ?? '' }, {}, ...flags);
    expect(run.stdout).toContain('[1] own');
  }
});

test('warnings have a block of their own, and change nothing', async () => {
  const warnings = [{ field: 'patch', code: 'ERR_VALIDATION', message: 'It is missing.' }];
  const run = await conclude({ 'r.json': JSON.stringify({ ...CLEAN, reasons: [], warnings }) }, STRICT);
  expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/⚠️.*\n.*patch.*It is missing/) });
});

test('a bad flag or a shared file writes nothing, and an unwritable output changes no exit code', async () => {
  for (const run of [await conclude({}, {}, '--bad'), await conclude({}, { GITHUB_ENV: './output' })]) {
    expect([run.code, run.read('output')]).toEqual([1, undefined]);
  }
  const run = await conclude({ 'r.json': clean }, { GITHUB_OUTPUT: 'absent/output' });
  expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining('GITHUB_OUTPUT') });
});
