import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Finding } from '../../src/scan/finding.ts';
import { runCli } from '../support/cli.ts';
import { githubToken, randomText } from '../support/credentials.ts';
import { type Files, scratchRepository, writeFiles } from '../support/scratch.ts';

const CONFIG = '.github/sallyport/config.toml';
const leak = (seed = 1) => `const token = "${githubToken(seed)}";\n`;
const WARNING = 'agent({ rejectUnauthorized: false });\n';

function project(files: Files) {
  const repository = scratchRepository(files);
  const run = (...args: string[]) => runCli(args, { cwd: repository.directory });
  const json = async (...args: string[]) => JSON.parse((await run(...args, '--format', 'json')).stdout);
  const paths = async (...args: string[]) => (await json('scan', ...args)).findings.map(({ path }: Finding) => path);
  return { ...repository, run, json, paths, settings: () => readFileSync(join(repository.directory, CONFIG), 'utf8') };
}

describe('sallyport allow', () => {
  test('--all makes the scan pass, and a new secret still blocks', async () => {
    const { run, directory } = project({ 'a.js': leak(1), 'b.js': leak(2) });
    expect((await run('allow', '--all', '--reason', 'Test "keys"')).code).toBe(0);
    const { code, stdout } = await run('scan', '--config', CONFIG);
    expect(stdout).toContain(`2 findings excepted by ${CONFIG}.`);
    expect(code).toBe(0);
    writeFiles(directory, { 'a.js': leak(1) + leak(3) });
    expect((await run('scan', '--config', CONFIG)).code).toBe(1);
  });

  test('--all leaves ignored files alone', async () => {
    const { run, settings, directory } = project({ '.gitignore': '.env\n', 'a.js': leak(2) });
    writeFiles(directory, { '.env': leak(1) });
    await run('allow', '--all', '--reason', 'Read');
    expect(settings().match(/fingerprint/g)).toHaveLength(1);
  });

  test.each([
    ['comments and CRLF', '# Ours\r\n[policy] # Paths\r\ndeny = ["x"]\r\n'],
    ['no last line break', '[review]\nlanes = [] # None'],
    ['an inline list', '[scan]\n# Ours\nexceptions = [{ rule = "secret/*", path = "t/", reason = "x" }] # End\n'],
  ])('keeps settings with %s, and is safe to repeat', async (_name, text) => {
    const { run, json, settings } = project({ 'a.js': leak(), [CONFIG]: text });
    const [{ fingerprint }] = (await json('scan')).findings;
    await run('allow', fingerprint.toUpperCase(), '--reason', 'Revoked');
    const written = settings();
    for (const comment of text.match(/#.*/g) ?? []) expect(written).toContain(comment);
    expect(/[^\r]\n/.test(written)).toBe(!text.includes('\r'));
    expect((await run('scan', '--config', CONFIG)).code).toBe(0);
    await run('allow', fingerprint, '--reason', 'Again');
    expect(settings()).toBe(written);
  });

  test("covers the project's own shapes of secret", async () => {
    const shape = '[[scan.secrets]]\nname = "Acme key"\nprefix = "acme_live_"\nalphabet = "base62"\nlength = 32\n';
    const { run } = project({ 'a.js': `acme_live_${randomText('acme', 32)}\n`, [CONFIG]: shape });
    expect((await run('allow', '--all', '--reason', 'Revoked')).stdout).toContain('Added 1 exception');
    expect((await run('scan', '--config', CONFIG)).code).toBe(0);
  });

  test('finds a fingerprint that only the history has', async () => {
    const { run, json, commit } = project({ 'a.js': leak() });
    commit({ 'a.js': null });
    const [{ fingerprint }] = (await json('scan', '--git', 'HEAD')).findings;
    await run('allow', fingerprint, '--reason', 'Revoked');
    expect((await run('scan', '--git', 'HEAD', '--config', CONFIG)).code).toBe(0);
  });

  test.each([
    [['--all'], 'needs a reason'],
    [['--reason', 'x'], 'Name some fingerprints'],
    [['0123456789abcdef', '--reason', 'x'], 'No finding here'],
    [['0123456789abcdef', '--reason', 'x', '--rule', 'secret/githb-token'], 'Did you mean'],
    [[githubToken(), '--reason', 'x'], '16 hexadecimal digits'],
  ])('refuses bad input, case %#', async (args, cause) => {
    const { code, stderr } = await project({ 'a.js': leak() }).run('allow', ...args);
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain(githubToken());
    expect(code).toBe(2);
  });
});

describe('a first scan', () => {
  const FIXTURES = '[[scan.exceptions]]\nrule = "secret/*"\npath = "test/"\nreason = "Fixtures"\n';

  test('secret/* lifts every secret in a path, and every format counts them', async () => {
    const { run, json, paths } = project({ 'test/a.js': leak(1), 'a.js': leak(2), [CONFIG]: FIXTURES });
    expect(await paths('--config', CONFIG)).toEqual(['a.js']);
    expect((await json('scan', '--config', CONFIG)).excepted).toEqual({ count: 1, file: CONFIG });
    expect((await run('scan', '--config', CONFIG, '--format', 'sarif')).stdout).toContain('"count": 1');
    expect((await run('scan', '--config', CONFIG, '--format', 'github')).stdout).toContain('1 finding excepted');
  });

  test('settings among the files are named, and not applied', async () => {
    const { code, stdout } = await project({ 'test/a.js': leak(), [CONFIG]: FIXTURES }).run('scan');
    expect(stdout).toMatch(/would lift 1 finding.*--config \.github\/sallyport\/config\.toml/);
    expect(code).toBe(1);
  });

  test('--tracked and --exclude narrow it', async () => {
    const { paths, directory } = project({ 'é/a.js': leak(1), 'lib/vendor/b.js': leak(2), 'c.min.js': leak(3) });
    writeFiles(directory, { 'é/new.js': leak(4) });
    expect(await paths('--tracked')).toEqual(['c.min.js', 'lib/vendor/b.js', 'é/a.js']);
    expect(await paths('--tracked', 'é')).toEqual(['é/a.js']);
    expect(await paths('--exclude', 'vendor', '--exclude', '*.min.js')).toEqual(['é/a.js', 'é/new.js']);
    expect(await paths('--git', 'HEAD', '--exclude', 'lib/')).toEqual(['c.min.js', 'é/a.js']);
  });

  test('--quiet counts warnings without printing them', async () => {
    const { stdout } = await project({ 'a.js': WARNING }).run('scan', '--quiet');
    expect(stdout).toMatch(/^Passed: 1 suspect finding\./);
  });

  test('a repeated finding is printed once', async () => {
    const { stdout } = await project({ 'a.js': leak() + leak(), 'b.js': leak() }).run('scan');
    expect(stdout.match(/^error/gm)).toHaveLength(1);
    expect(stdout).toMatch(/also at: a\.js:2\n.*also at: b\.js:1 \(fingerprint: \w{16}\)/);
  });

  test("agents' instructions are no change in a tree, and one warning in a change", async () => {
    const { paths } = project({ 'AGENTS.md': 'Be brief.\n', 'docs/CLAUDE.md': 'Be kind.\n' });
    expect(await paths()).toEqual([]);
    expect(await paths('--git', 'HEAD')).toEqual(['AGENTS.md']);
  });
});
