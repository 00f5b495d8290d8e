import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scan } from '../../src/index.ts';
import { BUILT_CLI, runCli, runProcess } from '../support/cli.ts';
import { githubToken, randomText } from '../support/credentials.ts';
import { scratch, scratchRepository, writeFiles } from '../support/scratch.ts';

const TOKEN = githubToken();
const LEAK = `// client\nconst token = "${TOKEN}";\n`;
const CONFIG = '.github/sallyport/config.toml';
const EXCEPTION = '[[scan.exceptions]]\nrule = "secret/github-token"\npath = "src/**"\nreason = "Revoked"\n';

describe('sallyport scan', () => {
  it.each(['text', 'json', 'sarif', 'github'])('has the same exit codes and hides the secret in %s', async (format) => {
    const cwd = scratch({ clean: 'Hello\n', leak: LEAK });
    const run = (...paths: string[]) => runCli(['scan', '--format', format, ...paths], { cwd });
    const results = [await run('clean'), await run('leak'), await run('missing'), await run('missing', 'leak')];
    expect(results.map(({ code }) => code)).toEqual([0, 1, 2, 1]);
    expect(results[1].stdout).toContain('secret/github-token');
    expect(results[1].stdout).not.toContain(TOKEN.slice(0, 9));
    expect(results[2].stdout).toContain('it does not exist');
  });

  it('finds what a later commit removes, in a range, a patch, a bundle and stdin', async () => {
    const { directory: cwd, git, commit, base } = scratchRepository();
    const leaked = commit({ 'src/a.js': LEAK });
    commit({ 'src/a.js': null });
    const out = scratch({ 'a.patch': git('format-patch', '--stdout', base) });
    git('bundle', 'create', join(out, 'a.bundle'), `${base}..main`);
    const stdin = readFileSync(join(out, 'a.bundle'));
    for (const args of [['--git', `${base}..HEAD`], [join(out, 'a.patch')], [join(out, 'a.bundle')], ['-']]) {
      const { stdout } = await runCli(['scan', '--format', 'json', ...args], { cwd, stdin });
      expect(JSON.parse(stdout)).toMatchObject({
        findings: [{ file: args.at(-1), path: 'src/a.js', line: 2, commit: leaked, confidence: 'certain' }],
        unexamined: [],
      });
    }
    const elsewhere = { cwd: out, env: { GITHUB_WORKSPACE: cwd } };
    expect((await runCli(['scan', 'a.bundle'], elsewhere)).stdout).not.toContain('not examined');
  });

  it('takes exceptions from the base or from --config, and never from what it examines', async () => {
    const { directory: cwd, git, commit, base } = scratchRepository();
    const codeOf = async (...args: string[]) => (await runCli(['scan', ...args], { cwd })).code;
    writeFiles(cwd, { [CONFIG]: EXCEPTION, 'src/a.js': LEAK });
    git('add', '.');
    expect([await codeOf('--staged'), await codeOf(), await codeOf('--config', CONFIG)]).toEqual([1, 1, 0]);
    const excepted = commit({});
    writeFiles(cwd, { 'src/b.js': LEAK });
    git('add', '.');
    expect(await codeOf('--staged')).toBe(0);
    commit({});
    const ranges = [`${base}..HEAD`, 'HEAD', `${excepted}..HEAD`];
    expect(await Promise.all(ranges.map((range) => codeOf('--git', range)))).toEqual([1, 1, 0]);
  });

  it('keeps its findings when git fails later in the range', async () => {
    const { directory: cwd, git, commit, base } = scratchRepository();
    commit({ a: LEAK });
    commit({ b: 'lost\n' });
    writeFiles(cwd, { [`.git/objects/${git('rev-parse', 'HEAD:b').trim().replace(/^../, '$&/')}`]: null });
    const { code, stdout } = await runCli(['scan', '--git', `${base}..HEAD`], { cwd });
    expect([code, stdout]).toEqual([1, expect.stringContaining('not examined')]);
  });

  it('looks for the value of a named variable', async () => {
    const value = randomText('deploy', 20);
    const options = { stdin: `see ${btoa(value)}`, env: { DEPLOY_KEY: value } };
    expect((await runCli(['scan', '-', '--secret-env', 'DEPLOY_KEY'], options)).code).toBe(1);
    const mistaken = await runCli(['scan', '-', '--secret-env', value], options);
    expect(mistaken).toMatchObject({ code: 2, stderr: expect.not.stringContaining(value) });
  });

  it.each([
    [['--git', 'nope..HEAD'], '"nope" is not a commit'],
    [['--git', ''], '--git needs a range'],
    [['--config', 'none.toml'], 'Cannot read none.toml'],
    [['--secret-env', 'NOT_SET'], 'NOT_SET is empty or not set'],
  ])('explains what is wrong with %j', async (args, cause) => {
    const result = await runCli(['scan', ...args], { cwd: scratchRepository().directory });
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
  });

  it('runs as a built program', async () => {
    const { code, stdout } = await runProcess([...BUILT_CLI, 'scan', '-'], { stdin: LEAK, cwd: scratch() });
    expect([code, stdout.trimEnd().split('\n').at(-1)]).toEqual([
      1,
      'Blocked: 1 certain finding. Read 1 file, by rules alone.',
    ]);
  });
});

it('is a library function', async () => {
  expect(await scan({ content: LEAK })).toMatchObject({ findings: [{ rule: 'secret/github-token', line: 2 }] });
  await expect(scan({})).rejects.toThrow('Nothing to scan');
  await expect(scan({ content: LEAK, signal: AbortSignal.abort(new Error('Stop')) })).rejects.toThrow('Stop');
});

it('lists and explains rules', async () => {
  expect((await runCli(['rules'])).stdout).toMatch(/^ {2}secret\/github-token +\S/m);
  expect((await runCli(['rules', 'GitHub-Token'])).stdout).toMatch(
    /^secret\/github-token \(secret_leak\)\n.+Remedy: /s,
  );
  expect(await runCli(['rules', 'secret/githb-token'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "secret/github-token"?'),
  });
});
