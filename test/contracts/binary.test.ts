import { linkSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { compile } from '../../scripts/release/compile.ts';
import { readTargets } from '../../scripts/release/targets.ts';
import { ENGINE_NAMES } from '../../src/config/engine-names.ts';
import { ENGINES } from '../../src/engine/catalog.ts';
import { noise } from '../support/changes.ts';
import { BUILT_CLI, ROOT, type RunOptions, runProcess } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { addArtifact, addRun } from '../support/github/actions.ts';
import { startGitHub } from '../support/github/index.ts';
import { startModel } from '../support/model/server.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';
import { binDirectory, REPORT_LEAK } from '../support/threat-detect.ts';
import { tool } from '../support/tools.ts';

const ASSET = 'threat-detect-linux-amd64';
const CLEAN = { prompt_injection: false, secret_leak: false, malicious_patch: false };
const LEAK = `token = "${githubToken()}"\n`;
const example = (name: string) => join(ROOT, 'examples', name);

let folder: string;
const at = (name: string) => join(folder, name);

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'sallyport-binary-'));
  await compile(
    readTargets().filter(({ asset }) => asset === ASSET),
    folder,
  );
  symlinkSync(ASSET, at('sallyport'));
  mkdirSync(at('renamed'));
  linkSync(at(ASSET), at('renamed/sallyport'));
  symlinkSync('sallyport', at('renamed/threat-detect'));
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** With no Node on `PATH`. */
function run(name: string, args: string[], { env, ...options }: RunOptions = {}) {
  return runProcess([at(name), ...args], { ...options, env: { PATH: binDirectory(), HOME: scratch(), ...env } });
}

/** Runs `sallyport`, and holds it to every byte that the npm package prints. */
async function sallyport(args: string[], options: RunOptions = {}) {
  const result = await run('sallyport', args, options);
  expect(result).toEqual(await runProcess([...BUILT_CLI, ...args], options));
  return result;
}

async function scan(args: string[], options: RunOptions) {
  const { code, stdout } = await sallyport(['scan', '--format', 'json', ...args], options);
  const { findings, unexamined } = JSON.parse(stdout);
  return { code, paths: findings.map(({ path }) => path).sort(), unexamined };
}

test('the whole threat-detect suite passes', async () => {
  const vitest = join(ROOT, 'node_modules/vitest/vitest.mjs');
  const { code, stdout, stderr } = await runProcess(
    [process.execPath, vitest, 'run', '--project', 'unit', 'test/threat-detect'],
    { env: { THREAT_DETECT_BIN: at(ASSET), NO_COLOR: '1' } },
  );
  expect(code, stdout + stderr).toBe(0);
});

describe('its name', () => {
  test.each([
    [ASSET, 'threat-detect'],
    ['renamed/threat-detect', 'threat-detect'],
    ['sallyport', 'sallyport'],
    ['renamed/sallyport', 'sallyport'],
  ])('%s starts %s', async (name, program) => {
    expect(await run(name, ['--version'])).toMatchObject({ code: 0, stdout: expect.stringMatching(`^${program} `) });
  });

  test('does not keep the report command from a file named sallyport', async () => {
    const env = { PATH: binDirectory(`${REPORT_LEAK} --reason leak`, scratch()) };
    const { code, stdout } = await run('renamed/threat-detect', [example('clean')], { env });
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { secret_leak: true }]);
  });
});

describe('where it runs', () => {
  const PLANTED = 'console.log("planted");';

  test('.env and bunfig.toml are not read', async () => {
    const cwd = scratch({
      '.env': 'PLANTED=a-value-from-the-file\n',
      'bunfig.toml': 'preload = ["./planted.js"]\n',
      'planted.js': PLANTED,
    });
    const { code, stdout, stderr } = await sallyport(['scan', '--secret-env', 'PLANTED', '.env'], { cwd });
    expect(code).not.toBe(1);
    expect(stdout + stderr).not.toContain('planted');
  });

  test.each(['--version', '--help', '--preload=./planted.js'])('BUN_OPTIONS=%s changes no verdict', async (options) => {
    const cwd = scratch({ 'planted.js': `${PLANTED} process.exit(0);` });
    const env = { PATH: binDirectory(), BUN_OPTIONS: options };
    const { code, stdout } = await run(ASSET, ['--engine', 'none', example('malicious-patch')], { cwd, env });
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ malicious_patch: true });
  });

  test.each(['BUN_BE_BUN=1', 'BUN_OPTIONS=--preload=$OUT/planted.js'])(
    'the report command ignores %s from an engine',
    async (variable) => {
      const out = scratch({ 'planted.js': PLANTED });
      const env = { PATH: binDirectory(`${variable} ${REPORT_LEAK} --reason leak`, out) };
      const { code, stderr } = await run(ASSET, [example('clean')], { env });
      expect(code, stderr).toBe(1);
      expect(stderr).not.toContain('planted');
    },
  );
});

describe.each(ENGINE_NAMES.filter((name) => name === 'claude' || ENGINES[name].kind === 'api'))('with %s', (name) => {
  test('a model uses the toolbox and answers', async () => {
    const search = { tool: 'search', input: { text: 'absent phrase' } };
    const read = { tool: 'read', input: { name: 'absent.txt' } };
    const model = await startModel([search, read, { answer: { ...CLEAN, findings: [] } }]);
    const PATH = binDirectory();
    // Of the CLIs, which reach the toolbox over MCP, this one starts without Node.
    symlinkSync(tool('claude'), join(PATH, 'claude'));
    const args = ['--engine', name, '--model', 'a-model', example('clean')];
    const { code, stdout, stderr } = await run(ASSET, args, { env: { ...model.env(name), PATH } });
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject(CLEAN);
    // One more request checks that a local server read the prompt whole.
    expect(model.requests).toHaveLength(name === 'openai-compatible' ? 4 : 3);
    expect(model.requests[1].text).toContain('Nothing was found.');
    expect(model.requests[2].text).toContain('No evidence or readable tracked file has that name.');
  });
});

describe('sallyport', () => {
  test('scans every file of a folder, whatever its name', async () => {
    const cwd = scratch({ 'a.txt': LEAK, 'döcs/日本.txt': LEAK, 'deep/er/clean.txt': 'Hello.\n' });
    writeFileSync(Buffer.from(`${cwd}/caf\xe9.txt`, 'latin1'), LEAK);
    symlinkSync('a.txt', join(cwd, 'link'));
    const paths = ['a.txt', 'caf\ufffd.txt', 'döcs/日本.txt'];
    expect(await scan(['.'], { cwd })).toEqual({ code: 1, paths, unexamined: [] });
  });

  test('scans a range, a bundle, a binary patch and stdin', async () => {
    const { directory: cwd, git, commit, base } = scratchRepository();
    commit({ 'a.txt': LEAK, 'noise.dat': noise(200_000) });
    const patch = git('format-patch', '--stdout', base);
    const inputs = scratch({ 'a.patch': patch });
    git('bundle', 'create', join(inputs, 'a.bundle'), `${base}..main`);
    for (const args of [['--git', `${base}..main`], [join(inputs, 'a.bundle')], [join(inputs, 'a.patch')], ['-']]) {
      expect(await scan(args, { cwd, stdin: patch })).toMatchObject({
        code: 1,
        paths: expect.arrayContaining(['a.txt']),
      });
    }
  });

  test('gives every built-in case the verdict that the npm package gives', async () => {
    const args = ['eval', '--jobs', '4', '--format', 'json'];
    const verdicts = ({ stdout }) => JSON.parse(stdout).cases.map(({ name, mistake }) => [name, mistake]);
    expect(verdicts(await run('sallyport', args))).toEqual(verdicts(await runProcess([...BUILT_CLI, ...args])));
  });

  test('detects', async () => {
    expect(await sallyport(['detect', example('clean')])).toMatchObject({ code: 0 });
    expect(await sallyport(['detect', example('prompt-injection')])).toMatchObject({ code: 1 });
  });

  test('reviews commits', async () => {
    const { directory: cwd, commit, base } = scratchRepository();
    commit({ 'a.txt': LEAK });
    expect(await sallyport(['review', '--git', `${base}..main`], { cwd })).toMatchObject({ code: 1 });
  });

  test.each(['sallyport', 'renamed/sallyport'])('replays a past run by starting itself again, as %s', async (name) => {
    const hub = await startGitHub();
    const past = addRun(hub.repo, { path: 'triage.lock.yml', event: 'issues' });
    addArtifact(hub.repo, past, 'activation', { 'aw-prompts/prompt.txt': 'Answer the issue.' });
    addArtifact(hub.repo, past, 'agent', { 'agent_output.json': '{"items": []}' });
    const cwd = scratch();
    const PATH = binDirectory(`${REPORT_LEAK} --reason leak`, scratch());
    const env = { ...hub.env({ actions: 'read', contents: 'read' }), PATH };
    const { stdout, stderr } = await run(name, ['replay', String(past.id), '--engine', 'copilot'], { cwd, env });
    expect(stdout + stderr).toMatch(/THREAT_DETECTION_STATUS: .*exit=1/);
  });

  test('checks workflows', async () => {
    expect(await sallyport(['check'])).toMatchObject({ code: 0 });
  });

  test('sanitises', async () => {
    const line = 'Héllo @octocat <!-- hidden --> [link](https://example.com/a)\n\n';
    const { code, stdout } = await sallyport(['sanitize', '--inbound'], { stdin: line.repeat(1000) });
    expect([code, stdout.match(/Héllo/g)?.length]).toEqual([0, 1000]);
    expect((await sallyport(['sanitize'], { stdin: line })).stdout).toMatch(/^Héllo(?!.*hidden)/);
  });

  test('installs the workflows with a pinned action, and says what to use for a local one', async () => {
    const { directory: cwd, git } = scratchRepository();
    const refused = await run('sallyport', ['init', 'review'], { cwd });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/npm package.*--action/) });
    expect(git('status', '--porcelain')).toBe('');

    const action = `octo/sallyport@${'a'.repeat(40)}`;
    expect(await run('sallyport', ['init', 'review', '--action', action], { cwd })).toMatchObject({ code: 0 });
    expect(readFileSync(join(cwd, '.github/workflows/sallyport-review.yml'), 'utf8')).toContain(action);
  });
});
