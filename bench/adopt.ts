// Adopts Sallyport in clones of real repositories with the README's three commands, then reviews their recent changes.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check, getFileInfo, resolveConfig } from 'prettier';
import { parseSettings } from '../src/config/schema.ts';
import { CONFIG_PATH } from '../src/config/source.ts';
import { BUILT_CLI, type RunOptions, runProcess } from '../test/support/cli.ts';
import { cloneOf, git } from './support/repositories.ts';

/** The last two have workflows that run agents. */
const REPOSITORIES = [
  'psf/black',
  'spf13/viper',
  'sharkdp/fd',
  'lostisland/faraday',
  'modelcontextprotocol/inspector',
  'dotnet/skills',
];
const CHANGES = 100;

const runCli = (args: string[], options: RunOptions): ReturnType<typeof runProcess> =>
  runProcess([...BUILT_CLI, ...args], options);

const linesOf = (output: Buffer): string[] => output.toString().split('\n').filter(Boolean);

/** By the project's own settings for Prettier, or its defaults. No other formatter of these projects reads our files. */
async function unformatted(cwd: string, paths: readonly string[]): Promise<number> {
  let count = 0;
  for (const filepath of paths.map((path) => join(cwd, path))) {
    if (!(await getFileInfo(filepath)).inferredParser) continue;
    const options = await resolveConfig(filepath, { editorconfig: true });
    if (!(await check(readFileSync(filepath, 'utf8'), { ...options, filepath }))) count += 1;
  }
  return count;
}

async function install(cwd: string): Promise<Record<string, number>> {
  await runCli(['init', 'scan'], { cwd });
  const allowed = await runCli(['allow', '--all', '--blocking', '--reason', 'Read at adoption'], { cwd });
  const scanned = await runCli(['scan', '--config', CONFIG_PATH, '--format=json'], { cwd });
  git(cwd, 'add', '--all');
  const added = linesOf(git(cwd, 'diff', '--cached', '--numstat')).map((line) => line.split('\t'));
  const isGenerated = (path = ''): boolean => git(cwd, 'check-attr', 'linguist-generated', path).includes(': true');
  const sumOf = (rows: string[][]): number => rows.reduce((sum, [lines]) => sum + Number(lines), 0);
  return {
    exceptions: Number(/Added (\d+)/.exec(allowed.stdout)?.[1] ?? 0),
    'scan exit': scanned.code,
    warnings: JSON.parse(scanned.stdout).findings.length,
    'check exit': (await runCli(['check'], { cwd })).code,
    unformatted: await unformatted(
      cwd,
      added.map(([, , path = '']) => path),
    ),
    'lines to read': sumOf(added.filter(([, , path]) => !isGenerated(path))),
    'all lines': sumOf(added),
  };
}

/** Each step of the default branch is one merged change. It has a description, so intake applies. */
async function review(cwd: string): Promise<Record<string, string>> {
  await runCli(['init', 'review', '--engine=none'], { cwd });
  // git keeps no labels. Where the project's own CI requires one, every merged change had one.
  const { lanes } = parseSettings(readFileSync(join(cwd, CONFIG_PATH), 'utf8'), CONFIG_PATH).review;
  const label = lanes.slice(0, 1).map((lane) => `--label=${lane}`);
  const changes = linesOf(git(cwd, 'log', '--first-parent', '--min-parents=1', `-${CHANGES}`, '--format=%H %P'));
  let passed = 0;
  for (const [commit = '', base, merged = commit] of changes.map((line) => line.split(' '))) {
    const args = ['review', `--git=${base}..${merged}`, `--config=${CONFIG_PATH}`, '--body=-', ...label];
    const { code, stdout, stderr } = await runCli(args, { cwd, stdin: git(cwd, 'log', '-1', '--format=%B', commit) });
    if (code === 0) passed += 1;
    else
      console.log(
        commit.slice(0, 8),
        code,
        /^(?:error|block|intake|not examined).*/m.exec(stdout + stderr)?.[0].slice(0, 160),
      );
  }
  return { 'review passes': `${passed} of ${changes.length}` };
}

const rows: Record<string, object> = {};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : REPOSITORIES) {
  const cwd = mkdtempSync(join(tmpdir(), 'sallyport-adopt-'));
  try {
    git(cwd, 'clone', '--quiet', '--shared', cloneOf(name), '.');
    console.log(name, git(cwd, 'rev-parse', '--short', 'HEAD').toString().trim());
    rows[name] = { ...(await install(cwd)), ...(await review(cwd)) };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
console.table(rows);
