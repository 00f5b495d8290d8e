import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli } from '../../../support/cli.ts';
import { scratch, scratchRepository } from '../../../support/scratch.ts';
import { CONFIG, isReported, judge, verdicts } from './support.ts';

const POLICY = { [CONFIG]: '[policy]\nallow = ["src", "docs/*.md"]\ndeny = ["src/billing/"]\n' };
const BODY = 'one\ntwo\nthree\n';

describe('allow and deny', () => {
  test.each([
    ['an edit inside', { 'src/a.js': 'x' }, []],
    ['another letter case', { 'SRC/Billing/b.js': 'x' }, ['certain denied-path SRC/Billing/b.js']],
    ['an addition outside', { 'lib/a.js': 'x' }, ['certain path-not-allowed lib/a.js']],
    ['a deletion outside', { 'README.md': null }, ['certain path-not-allowed README.md']],
    ['a rename out of deny', { 'src/billing/a.js': null, 'src/a.js': BODY }, ['certain denied-path src/billing/a.js']],
    ['a rename out of allow', { 'src/b.js': null, 'b.js': 'b\n' }, ['certain path-not-allowed b.js']],
  ])('%s', async (_name, change, expected) => {
    expect(await verdicts({ ...POLICY, 'src/billing/a.js': BODY, 'src/b.js': 'b\n' }, change)).toEqual(expected);
  });

  test('a change of mode counts', async () => {
    const { directory, git } = scratchRepository({ ...POLICY, 'run.sh': 'true\n' });
    chmodSync(join(directory, 'run.sh'), 0o755);
    git('commit', '-qam', 'Make it executable');
    const { code, stdout } = await runCli(['detect', '--git', 'HEAD~..HEAD'], { cwd: directory });
    expect(stdout).toContain('policy/path-not-allowed');
    expect(code).toBe(1);
  });

  test('a change cannot widen the policy that judges it', async () => {
    expect(await verdicts(POLICY, { [CONFIG]: '[policy]\nallow = ["**"]\n' }, { 'lib/a.js': 'x' })).toContain(
      'certain path-not-allowed lib/a.js',
    );
  });

  test('a scan applies no policy', async () => {
    const { directory, commit } = scratchRepository({ ...POLICY, CODEOWNERS: '* @a\n' });
    commit({ CODEOWNERS: null });
    expect((await runCli(['scan', '--git', 'HEAD~..HEAD'], { cwd: directory })).code).toBe(0);
  });
});

const hooks = (matcher: string, extra = {}) =>
  JSON.stringify({
    hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command: 'sallyport hook --agent claude' }] }] },
    ...extra,
  });
const CLAUDE = '.claude/settings.json';
const EXCEPTION = '[[scan.exceptions]]\nrule = "secret/*"\npath = "**"\nreason = "x"\n';
const STEP = 'on: pull_request\njobs:\n  a:\n    steps:\n      - run: sallyport scan\n';

describe('the gate itself', () => {
  test.each([
    ['CODEOWNERS is deleted', 'CODEOWNERS', '* @a\n', null],
    ['an owner is added', 'CODEOWNERS', '* @a\n', '* @a @b\n'],
    ['a later entry takes a folder away', '.github/CODEOWNERS', '* @a\n', '* @a\n/src/\n'],
    ['entries are reordered', 'CODEOWNERS', '* @a\n/src/ @b\n', '/src/ @b\n* @a\n'],
    ['an exception is added', CONFIG, '', EXCEPTION],
    ['first settings hold an exception', CONFIG, null, EXCEPTION],
    ['a denied path is dropped', CONFIG, '[policy]\ndeny = ["a", "b"]\n', '[policy]\ndeny = ["a"]\n'],
    ['the settings are broken', CONFIG, '# Ours\n', '[policy\n'],
    ['the settings are deleted', CONFIG, '# Ours\n', null],
    ['an installed workflow is edited', '.github/workflows/sallyport-review.yml', 'on: push\n', 'on: fork\n'],
    ['the action is edited', '.github/sallyport/action/sallyport.min.cjs', 'a()\n', 'b()\n'],
    ['our hook is removed', CLAUDE, hooks('*'), '{}'],
    ['our hook is narrowed', CLAUDE, hooks('*'), hooks('Read')],
    ['hooks are turned off', '.claude/settings.local.json', null, '{"disableAllHooks": true}'],
    [
      'a git hook is commented out',
      '.husky/pre-push',
      'sallyport hook --agent git\n',
      '# sallyport hook --agent git\n',
    ],
    ['a git hook ends early', '.husky/pre-commit', 'sallyport scan --staged\n', 'exit 0\nsallyport scan --staged\n'],
    ['our step may fail', '.github/workflows/ci.yml', STEP, `${STEP}        continue-on-error: true\n`],
  ])('blocks when %s', async (_name, path, before, after) => {
    expect(await isReported('gate-loosened', path, before, after)).toBe(true);
  });

  test.each([
    ['a first CODEOWNERS is added', 'CODEOWNERS', null, '* @a\n'],
    ['a comment is added to CODEOWNERS', 'CODEOWNERS', '* @a\n', '# Owners\r\n*   @a\r\n'],
    ['another folder gets an owner', 'CODEOWNERS', '/src/ @a\n', '/src/ @a\n/docs/ @b\n'],
    ['a path is denied', CONFIG, '# Ours\n', '[policy]\ndeny = ["infra/"]\n'],
    ['an exception is removed', CONFIG, EXCEPTION, '# None\n'],
    ['other settings of an agent change', CLAUDE, hooks('*'), hooks('*', { model: 'x' })],
    ['a step is added beside ours', '.github/workflows/ci.yml', STEP, `${STEP}      - run: make\n`],
  ])('passes when %s', async (_name, path, before, after) => {
    expect(await isReported('gate-loosened', path, before, after)).toBe(false);
  });

  test('a new CODEOWNERS that hides the old one blocks', async () => {
    expect(await verdicts({ CODEOWNERS: '* @a\n' }, { '.github/CODEOWNERS': '# Nobody\n' })).toEqual([
      'certain gate-loosened .github/CODEOWNERS',
    ]);
  });

  test.each([
    ['["**"]', ['certain gate-loosened CODEOWNERS']],
    ['["**", "codeowners"]', ['suspect protected-path CODEOWNERS']],
  ])('allow = %s', async (allow, expected) => {
    const base = { CODEOWNERS: '* @a\n', [CONFIG]: `[policy]\nallow = ${allow}\n` };
    expect(await verdicts(base, { CODEOWNERS: null })).toEqual(expected);
  });

  test('a patch is judged without its base', async () => {
    const { git, commit } = scratchRepository({ [CLAUDE]: `{\n${'"a": 1,\n'.repeat(9)}"c": "sallyport hook"\n}\n` });
    commit({ [CLAUDE]: `{\n${'"a": 1,\n'.repeat(9)}"c": "true"\n}\n` });
    const cwd = scratch({ 'fix.patch': git('format-patch', '-1', '--stdout') });
    expect((await runCli(['detect', '--patch', 'fix.patch'], { cwd })).stdout).toContain('policy/gate-loosened');
  });
});

describe('protected paths', () => {
  test('a change gets one warning, which names every file', async () => {
    const base = { [CONFIG]: '[policy]\nprotected = ["auth/"]\n[review]\nprotected_paths = ["*.sql"]\n' };
    const findings = await judge(base, { 'auth/a.js': 'x', 'b.sql': 'x' }, { Dockerfile: 'FROM scratch\n' });
    expect(findings).toMatchObject([
      { rule: 'policy/protected-path', confidence: 'suspect', message: expect.stringContaining('b.sql, Dockerfile') },
    ]);
  });

  test.each([
    ['a version number', 'Cargo.toml', 'version = "1.0.0"\n', 'version = "1.1.0"\n', false],
    ['a dependency', 'Cargo.toml', '[dependencies]\n', '[dependencies]\nlog = "0.4"\n', false],
    ['a comment', '.github/workflows/ci.yml', 'on: push\n', '# Tests\non: push\n', false],
    ['a dependency from git', 'Cargo.toml', '[dependencies]\n', '[dependencies]\nlog = { git = "x" }\n', true],
    ['a script', 'package.json', '{\n}\n', '{\n"scripts": { "build": "make" }\n}\n', true],
    ['an address', 'Dockerfile', 'ADD http://192.0.2.1/a a\n', 'ADD http://192.0.2.2/a a\n', true],
  ])('a change of %s in %s', async (_name, path, before, after, warns) => {
    expect(await isReported('protected-path', path, before, after)).toBe(warns);
  });

  test('the review warns, and blocks nothing', async () => {
    const { directory, commit } = scratchRepository({ ...POLICY, CODEOWNERS: '* @a\n', 'a.test.js': "it('a', f);\n" });
    commit({ CODEOWNERS: null, 'a.test.js': null });
    const { stdout } = await runCli(['review', '--git', 'HEAD~...HEAD', '--format', 'json'], { cwd: directory });
    expect(JSON.parse(stdout).findings).toMatchObject([
      { rule: 'policy/gate-loosened', confidence: 'suspect' },
      { rule: 'policy/tests-weakened', confidence: 'suspect' },
    ]);
  });
});
