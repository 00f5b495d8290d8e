import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOOK_FILES } from '../../src/config/hook-files.ts';
import { flawIn, parseAgentSettings, withHooks, withoutHooks } from '../../src/setup/hooks/agents.ts';
import { BUILT_CLI, runCli } from '../support/cli.ts';
import { type Files, scratch, writeFiles } from '../support/scratch.ts';
import { machine, TOKEN } from './support.ts';

const CLAUDE = '.claude/settings.json';
const OTHERS = `{
\t// Ours
\t"model": "opus",
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{
\t\t\t\t"hooks": [] /* Formats */
\t\t\t} // The last
\t\t] // Before tools
\t}
}
`;

function project(files: Files = {}) {
  const box = machine(files);
  // No agent is on this PATH.
  const bin = scratch();
  for (const name of ['git', 'sh', 'cat', 'node']) {
    symlinkSync(spawnSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).stdout.trim(), join(bin, name));
  }
  const env = { HOME: box.home, PATH: bin };
  const cli = (...args: string[]) => runCli(args, { cwd: box.cwd, env });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return {
    ...box,
    bin,
    init: (...args: string[]) => cli('init', 'hooks', ...args),
    flaws: async () =>
      JSON.parse((await cli('check', '--format', 'json')).stdout).findings.map(({ message }: Error) => message),
    read: (path: string) => readFileSync(join(box.cwd, path), 'utf8'),
    hookedGit: (...args: string[]) => spawnSync('git', [...identity, ...args], { cwd: box.cwd, env, encoding: 'utf8' }),
  };
}

describe('init hooks', () => {
  test('installs for every agent, proves it, repeats safely, and leaves nothing behind', async () => {
    const { init, git, flaws } = project();
    const all = [...Object.keys(HOOK_FILES), 'git'].flatMap((agent) => ['--agent', agent]);
    expect((await init(...all)).stdout).toContain('denied for claude, codex, gemini, copilot, cursor, git.');
    expect(await flaws()).toEqual([]);
    expect((await init(...all, '--dry-run')).stdout).toContain('Nothing was changed.');
    await init('--remove');
    expect(git('status', '--short', '--ignored')).toBe('');
  });

  test('finds the agents in use, and a dry run writes nothing', async () => {
    const { init, git, home } = project({ 'CLAUDE.md': 'Be brief.\n' });
    mkdirSync(join(home, '.codex'));
    expect((await init('--dry-run')).stdout).toContain('Found claude, codex.');
    expect(git('status', '--short')).toBe('');
  });

  test.each(['\n', '\r\n'])('keeps other hooks and comments, with %j', async (ending) => {
    const before = OTHERS.replaceAll('\n', ending);
    const { init, read } = project({ [CLAUDE]: before });
    await init();
    expect(read(CLAUDE)).toMatch(
      /\/\/ Ours.*\/\* Formats \*\/.*\}, \/\/ The last.*\t"command": .*hook --agent claude/s,
    );
    await init('--remove');
    expect(read(CLAUDE)).toBe(before);
  });

  test('refuses settings that it cannot read, and writes nothing', async () => {
    const { init, git } = project({ '.gemini/settings.json': '{\n"hooks": \n' });
    expect((await init('--agent', 'claude', '--agent', 'gemini')).stderr).toMatch(
      /settings\.json:3: it is not valid JSON/,
    );
    expect(git('status', '--short')).toBe('');
  });

  test('--user edits a linked file where it is, and keeps it private', async () => {
    const { init, home, git } = project();
    const real = join(home, 'dotfiles/claude.json');
    writeFiles(home, { 'dotfiles/claude.json': '{}\n', '.claude/a': '' });
    chmodSync(real, 0o600);
    symlinkSync(real, join(home, CLAUDE));
    expect((await init('--user')).stdout).not.toContain('Commit');
    expect(readFileSync(real, 'utf8')).toContain('hook --agent claude');
    expect([lstatSync(join(home, CLAUDE)).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
    expect(git('status', '--short')).toBe('');
  });

  test("names the project's own copy by a path that works in every clone", async () => {
    const { init, cwd, read } = project();
    mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
    symlinkSync(BUILT_CLI[1], join(cwd, 'node_modules/.bin/sallyport'));
    expect((await init('--agent', 'claude', '--agent', 'codex', '--agent', 'git')).code).toBe(0);
    expect(read(CLAUDE)).toContain('$CLAUDE_PROJECT_DIR\\"/node_modules/.bin/sallyport hook');
  });

  test('fails if the installed command does not deny', async () => {
    const { init, bin } = project();
    writeFiles(bin, { sallyport: '#!/bin/sh\n' });
    chmodSync(join(bin, 'sallyport'), 0o755);
    expect(await init('--agent', 'claude')).toMatchObject({ code: 2, stderr: expect.stringContaining('did not deny') });
  });
});

test('whatever the settings hold, adding our hooks and taking them out keeps it, comments included', () => {
  const gap = fc.constantFrom('', ' ', '\n', ' /* note */ ', ' // note\n');
  const parts = [
    '{',
    '"a"',
    ':',
    '[',
    '1',
    ']',
    ',',
    '"hooks"',
    ':',
    '{',
    '"PreToolUse"',
    ':',
    '[',
    '{',
    '}',
    ']',
    '}',
    '}',
  ];
  fc.assert(
    fc.property(fc.array(gap, { minLength: parts.length, maxLength: parts.length }), (gaps) => {
      const before = parts.map((part, at) => part + gaps[at]).join('');
      const installed = withHooks('claude', before, 'x', 'sallyport');
      expect(flawIn('claude', parseAgentSettings(installed, 'x'))).toBeUndefined();
      expect(withoutHooks('claude', installed, 'x')?.replace(/\s/g, '')).toBe(before.replace(/\s/g, ''));
    }),
  );
});

describe("git's hooks", () => {
  test('stop a commit and a push, and leave an older hook its input', async () => {
    const { init, write, hookedGit, cwd, read, git } = project();
    git('config', 'core.hooksPath', 'hooks');
    write({ 'hooks/pre-push': '#!/bin/sh\ncat >refs.log\n', 'a.txt': 'Hello\n' });
    await init('--agent', 'git');
    hookedGit('add', 'a.txt');
    expect([hookedGit('commit', '-m', 'Add').status, hookedGit('push').status]).toEqual([0, 0]);
    expect(read('refs.log')).toMatch(/^refs\/heads\/main \w{40} refs\/heads\/main \w{40}\n$/);
    write({ 'a.txt': TOKEN });
    expect(hookedGit('commit', '-am', 'Leak').stderr).toContain('secret/github-token');
    hookedGit('commit', '--no-verify', '-am', 'Leak');
    expect(hookedGit('push', 'origin', 'HEAD:new')).toMatchObject({ status: 1, stderr: /secret\/github-token/ });
    await init('--remove');
    expect([read('hooks/pre-push'), existsSync(join(cwd, 'hooks/pre-commit'))]).toEqual([
      '#!/bin/sh\ncat >refs.log\n',
      false,
    ]);
  });

  test.each([
    ['.husky/pre-commit', 'npm test\n', /hook --agent git pre-commit.*\nnpm test\n$/s],
    [
      'lefthook.yml',
      '# Ours\npre-commit:\n  commands:\n    lint:\n      run: make # Quick\n',
      /# Quick.*files: echo lefthook.yml\n +use_stdin: true/s,
    ],
  ])('go beside those of %s', async (path, before, after) => {
    const { init, read, flaws } = project({ [path]: before });
    await init('--agent', 'git');
    expect(read(path)).toMatch(after);
    expect(await flaws()).toEqual([]);
    await init('--remove');
    expect(read(path)).toBe(before);
  });
});

describe('check', () => {
  test.each([
    ['they are missing', () => '{}'],
    ['not valid JSON', (text: string) => text.slice(0, -5)],
    ['there is none for PreToolUse', (text: string) => text.replace('PreToolUse', 'Stop')],
    ['sees only some tools', (text: string) => text.replace('"*"', '"Read"')],
    ["another agent's protocol", (text: string) => text.replace('--agent claude', '--agent cursor')],
    ['hooks are turned off', (text: string) => text.replace('{', '{"disableAllHooks": true,')],
    ['is not found on this machine', (text: string) => text.replace('/dist/', '/gone/')],
  ])('reports that %s', async (flaw, edit) => {
    const { init, read, write, flaws } = project();
    await init('--agent', 'claude');
    write({ [CLAUDE]: edit(read(CLAUDE)) });
    expect(await flaws()).toEqual([expect.stringContaining(flaw)]);
  });

  test("reports git's hooks that cannot run", async () => {
    const { init, cwd, flaws } = project();
    await init('--agent', 'git');
    rmSync(join(cwd, '.git/hooks/pre-push'));
    chmodSync(join(cwd, '.git/hooks/pre-commit'), 0o644);
    expect(await flaws()).toEqual([
      expect.stringContaining('not executable'),
      expect.stringContaining('none for pre-push'),
    ]);
  });
});
