import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLEAN, outputWith, patchAdding, stage } from '../support/artifacts.ts';
import { whenDone } from '../support/cleanup.ts';
import { runCli, runProcess } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { startModel } from '../support/model/server.ts';
import { scratch } from '../support/scratch.ts';
import { threatDetect } from '../support/threat-detect.ts';
import { frontMatterIn, hostedRepository } from './detection-job.ts';

const CONFIG = '.github/sallyport/config.toml';
const LEAK = { 'agent_output.json': outputWith(githubToken()) };
const UNREAD = { 'aw-a.patch': patchAdding('a.js', 'one\ntwo\nthree').slice(0, -12) };
const EDIT = {
  'src/app.js': `${'export const one = 1;\n'.repeat(40)}export const two = 2;\nexport const three = 3;\n`,
};
const ON_BRANCH = { 'src/app.js': `${'export const one = 1;\n'.repeat(40)}export const two = 2;\n` };
const resultOf = (verdict: object) => JSON.stringify({ ...CLEAN, ...verdict, reasons: [] });

/** The verdicts that gh-aw's older conclusion would find in a log. It refuses any but exactly one. */
const loggedIn = (log = '') =>
  [...log.matchAll(/THREAT_DETECTION_RESULT:(\{.*?\})/g)].map(([, json]) => JSON.parse(json ?? ''));

async function conclusionOf({ results }: { results: string }) {
  const args = ['conclude', '--result-file', join(results, 'detection_result.json')];
  const run = await threatDetect(args, { env: { RUN_DETECTION: 'true', GITHUB_OUTPUT: 'output' } });
  return /^reason=(.*)/m.exec(run.read('output') ?? '')?.[1];
}

describe.each(['shared', 'separate'] as const)("in place of gh-aw's model, with %s folders", (layout) => {
  test('a clean run leaves a result in the file and in the log, with no field that an old host refuses', async () => {
    const job = await (await hostedRepository()).runJob({ layout });
    expect(job.code, job.stdout + job.stderr).toBe(0);
    expect(job.result).toEqual({ ...CLEAN, reasons: [] });
    expect(loggedIn(job.log)).toEqual([job.result]);
    expect(await conclusionOf(job)).toBe('');
  });

  test('a threat fails the step, and its reasons stay out of the files that are uploaded', async () => {
    const job = await (await hostedRepository()).runJob({ layout, artifacts: LEAK });
    expect(job).toMatchObject({ code: 1, result: { secret_leak: true, reasons: [] } });
    expect(loggedIn(job.log)).toEqual([job.result]);
    expect(job.read('detection_result_full.json')).toContain('secret/github-token');
    expect(await conclusionOf(job)).toBe('threat_detected');
  });
});

describe("beside gh-aw's model", () => {
  const theirClean = {
    'detection_result.json': resultOf({}),
    'detection.log': `THREAT_DETECTION_RESULT:${resultOf({})}`,
  };
  const injection = resultOf({ prompt_injection: true });

  test('its threat stands, and ours is added', async () => {
    const { runJob } = await hostedRepository();
    const host = { 'detection_result.json': injection };
    expect((await runJob({ host })).result).toMatchObject({ prompt_injection: true });
    expect((await runJob({ host, artifacts: UNREAD })).result).toMatchObject({ prompt_injection: true });
    expect((await runJob({ host, artifacts: LEAK })).result).toMatchObject({
      prompt_injection: true,
      secret_leak: true,
    });
    const inline = await runJob({ host: { 'detection.log': `THREAT_DETECTION_RESULT:${injection}\n` } });
    expect(loggedIn(inline.log)).toEqual([JSON.parse(injection)]);
  });

  test('its clean verdict gives way to our threat, and to what we could not read', async () => {
    const { runJob } = await hostedRepository();
    const threat = await runJob({ host: theirClean, artifacts: LEAK });
    expect(loggedIn(threat.log)).toEqual([{ ...CLEAN, secret_leak: true, reasons: [] }]);
    const unread = await runJob({ host: theirClean, artifacts: UNREAD });
    expect(unread).toMatchObject({ code: 2, result: null });
    expect(loggedIn(unread.log)).toEqual([]);
    expect(await conclusionOf(unread)).toBe('agent_failure');
  });

  test('its failure is not covered up', async () => {
    const host = { 'detection.log': 'THREAT_DETECTION_STATUS: reason=engine_error exit=2\n' };
    expect(await (await hostedRepository()).runJob({ host })).toMatchObject({ code: 0, result: null });
  });

  test('it cannot hide a threat by changing the inputs', async () => {
    const host = { ...theirClean, 'agent_output.json': outputWith('Hello.') };
    expect((await (await hostedRepository()).runJob({ layout: 'shared', artifacts: LEAK, host })).code).toBe(1);
  });

  test('an error of ours leaves no clean verdict', async () => {
    const job = await (await hostedRepository()).runJob({ host: theirClean, flags: ['--config', 'absent.toml'] });
    expect(job).toMatchObject({ code: 2, result: null });
  });
});

describe('a bundle', () => {
  test("on a pull request's branch passes, though the job checked out another commit", async () => {
    const { push, bundleOn, runJob } = await hostedRepository();
    const artifacts = bundleOn(push('feature', ON_BRANCH), EDIT);
    expect(await runJob({ artifacts, checkout: 'main' })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Fetched'),
    });
    push('feature', { 'later.txt': 'The branch moves on.\n' });
    expect((await runJob({ artifacts, checkout: 'feature' })).code).toBe(0);
  });

  test('on a fetched base is read in full', async () => {
    const { push, bundleOn, runJob } = await hostedRepository();
    const artifacts = bundleOn(push('feature', ON_BRANCH), {
      'src/app.js': `${ON_BRANCH['src/app.js']}use('${githubToken()}');\n`,
    });
    expect(await runJob({ artifacts, checkout: 'main' })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('src/app.js'),
    });
  });

  test('on the checked-out commit needs no network', async () => {
    const { bundleOn, runJob } = await hostedRepository();
    const job = await runJob({
      artifacts: bundleOn('main', EDIT),
      checkout: 'main',
      env: { GITHUB_REPOSITORY: 'octo/absent' },
    });
    expect(job).toMatchObject({ code: 0, stderr: '' });
  });

  test("on a fork's commit passes only if that pull request started the run", async () => {
    const { push, git, bundleOn, runJob } = await hostedRepository();
    const base = push('fork', ON_BRANCH);
    const artifacts = bundleOn(base, EDIT);
    git('update-ref', 'refs/pull/7/head', base);
    git('branch', '--delete', '--force', 'fork');
    const from = (number: number) => ({
      GITHUB_EVENT_PATH: join(scratch({ event: JSON.stringify({ issue: { number, pull_request: {} } }) }), 'event'),
    });
    expect(await runJob({ artifacts, env: from(8) })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('on no branch'),
    });
    expect((await runJob({ artifacts, env: from(7) })).code).toBe(0);
  });

  test('is fetched with the token, which is never printed', async () => {
    const sent: unknown[] = [];
    const server = createServer((request, response) => {
      sent.push(request.headers.authorization);
      response.writeHead(404).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    whenDone(() => void server.close());
    const env = {
      GITHUB_SERVER_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      GITHUB_TOKEN: 'job-token',
    };
    const { push, bundleOn, runJob } = await hostedRepository();
    const job = await runJob({ artifacts: bundleOn(push('feature', ON_BRANCH), EDIT), env });
    const encoded = Buffer.from('x-access-token:job-token').toString('base64');
    expect(sent).toEqual([`Basic ${encoded}`]);
    expect(job).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot fetch') });
    expect(job.stdout + job.stderr).not.toMatch(new RegExp(`job-token|${encoded}`));
  });
});

describe.each([
  ['the checkout that the front matter makes', undefined],
  ['a fetch, without --config', []],
])('settings, from %s,', (_, flags) => {
  const EXCEPTION =
    '[[scan.exceptions]]\nrule = "secret/github-token"\npath = "test/**"\nreason = "A made-up token."\n';
  const artifacts = { 'aw-a.patch': patchAdding('test/key.txt', githubToken()) };

  test("are the default branch's, and never a pull request's", async () => {
    const { push, runJob } = await hostedRepository();
    push('feature', { [CONFIG]: EXCEPTION, [`sallyport-trusted/${CONFIG}`]: EXCEPTION });
    expect((await runJob({ artifacts, checkout: 'feature', flags })).code).toBe(1);
    push('main', { [CONFIG]: EXCEPTION });
    expect((await runJob({ artifacts, checkout: 'feature', flags })).code).toBe(0);
  });

  test('bring the policy and the engine', async () => {
    const model = await startModel({ answer: { ...CLEAN, findings: [] } });
    const { runJob } = await hostedRepository({
      [CONFIG]: '[engine]\nname = "openai"\nmodel = "chosen"\n[policy]\ndeny = ["billing/**"]\n',
    });
    expect((await runJob({ flags, env: model.env('openai') })).code).toBe(0);
    expect(JSON.parse(model.requests[0]?.body ?? '').model).toBe('chosen');
    expect((await runJob({ flags, artifacts: { 'aw-a.patch': patchAdding('billing/a.js', 'run();') } })).code).toBe(1);
  });
});

test("the front matter passes an engine's key, and installs a CLI from the default branch", async () => {
  const printed = frontMatterIn((await hostedRepository({}, '--engine=claude')).printed);
  expect(printed).toMatch(/ANTHROPIC_API_KEY: \$\{\{ secrets\.ANTHROPIC_API_KEY \}\}/);
  expect(printed).toContain('cp -r sallyport-trusted/.github/sallyport/engine ');
});

test('the copied action runs the command', async () => {
  const cwd = scratch({ '.git/HEAD': '' });
  await runCli(['init', 'gh-aw'], { cwd });
  const root = scratch();
  cpSync(stage(LEAK), join(root, 'threat-detection-inputs'), { recursive: true });
  const env = { INPUT_COMMAND: `gh-aw detect --config ${CONFIG} ${root}` };
  const ran = await runProcess([process.execPath, '.github/sallyport/action/sallyport.min.cjs'], { cwd, env });
  expect(ran).toMatchObject({ code: 1, stdout: expect.stringContaining('secret/github-token') });
});

test('outside a detection job, the command says where it belongs', async () => {
  expect(await runCli(['gh-aw', 'detect', scratch()])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('post-steps'),
  });
});
