import { cpSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandsIn } from '../../src/code/shell/invocation.ts';
import { readShell } from '../../src/code/shell/read.ts';
import { parseSettings } from '../../src/config/schema.ts';
import { BUILT_CLI, ROOT, runCli, runProcess } from '../support/cli.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';
import { MANUAL, tokensOf } from './pages.ts';

const NEEDS_GITHUB = /^(?:replay|stats|issues|gate|gh-aw|review (?:intake|analyze|publish))\b|--online\b/;
const NEEDS_KEY = /^(?!init\b).*--engine[ =](?!none\b)/;
/** Such as FINGERPRINT, which the reader fills in. */
const HAS_BLANK = /\b(?!HEAD\b)[A-Z]{3,}\b/;
/** The built-in cases take minutes, and have tests of their own. */
const IS_SLOW = /^eval(?: --|$)/;
const NEEDS_INSTALLATION = /^init .*--(?:update|remove)\b|--config \.github/;

const blocksOf = (page: string, language: string) =>
  tokensOf(page)
    .filter(({ type, info }) => type === 'fence' && info === language)
    .map(({ content }) => content);

function codeInTables(page: string) {
  return tokensOf(page)
    .flatMap((token, at, tokens) => (tokens[at - 1]?.type === 'td_open' ? (token.children ?? []) : []))
    .filter(({ type, content }) => type === 'code_inline' && content.startsWith('sallyport ') && !content.includes('…'))
    .map(({ content }) => content);
}

function argumentsIn(script: string) {
  return commandsIn(readShell(script).body)
    .map(({ command }) => command.words.map(({ literal }) => literal ?? 'VALUE'))
    .filter(([program]) => program === 'sallyport')
    .map((words) => words.slice(1));
}

/** A branch with one commit, and the files that the pages name. `..` and HOME are scratch folders too. */
function readersProject() {
  const { directory, git, commit } = scratchRepository({
    'README.md': '# Example\n',
    '.github/workflows/ci.yml': 'on: push\njobs:\n  test:\n    steps:\n      - run: npm test\n',
    'issue.md': 'It crashes.\n',
    'reply.md': 'Which version do you use?\n',
    'description.md': '- [x] Written by a human\n',
    'my-cases/cases.toml': 'expect = []\n[case.thanks]\npublish = "Thanks for the report."\n',
  });
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  git('switch', '--quiet', '--create', 'work');
  commit({ 'sum.js': 'export const sum = (a, b) => a + b;\n' });
  const stdin = git('diff', 'main');
  const home = scratch();
  const cwd = join(home, 'project');
  renameSync(directory, cwd);
  mkdirSync(join(home, '.claude'));
  cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
  cpSync(join(ROOT, 'test/review/stored/ledger.jsonl'), join(cwd, 'ledger.jsonl'));
  return { cwd, env: { HOME: home }, stdin };
}

const sessions = MANUAL.flatMap((page) =>
  blocksOf(page, 'console').flatMap((block) =>
    block
      .split(/^\$ /m)
      .slice(1)
      .map((entry) => ({ page, command: entry.split('\n', 1)[0], output: entry.slice(entry.indexOf('\n') + 1) })),
  ),
);

const scripts = MANUAL.flatMap((page) =>
  [...blocksOf(page, 'sh'), ...codeInTables(page)].map(argumentsIn).flatMap((commands) => {
    return commands.length > 0 ? { page, commands, first: commands[0].join(' ') } : [];
  }),
);

test('the manual prints commands', () => {
  expect(sessions.length).toBeGreaterThan(0);
  expect(scripts.length).toBeGreaterThan(20);
});

test.each(sessions)('$page shows the output of $command', async ({ command, output }) => {
  const bin = scratch();
  symlinkSync(BUILT_CLI[1], join(bin, 'sallyport'));
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: bin };
  const { stdout } = await runProcess(['sh', '-c', `exec 2>&1; ${command}`], { env });
  expect(stdout.trimEnd()).toBe(output.trimEnd());
});

test.each(scripts)('$page: the commands from $first on work', async ({ commands }) => {
  let site: ReturnType<typeof readersProject> | undefined;
  let isInstalled = false;
  for (const args of commands) {
    const line = args.join(' ');
    if ([NEEDS_GITHUB, NEEDS_KEY, HAS_BLANK, IS_SLOW].some((pattern) => pattern.test(line))) {
      // The help is shown only once the other arguments have been accepted.
      expect(await runCli([...args, '--help']), line).toMatchObject({ code: 0, stderr: '' });
      continue;
    }
    site ??= readersProject();
    if (NEEDS_INSTALLATION.test(line) && !isInstalled) await runCli(['init', 'issues'], site);
    isInstalled ||= args[0] === 'init';
    // Two ways to install one flow are alternatives.
    const isAlternative = args[0] === 'init' && args.includes('--engine') && args !== commands[0];
    const { code, stdout, stderr } = await runCli(args, isAlternative ? readersProject() : site);
    expect(code, `sallyport ${line}\n${stderr}${stdout.slice(-500)}`).toBeLessThan(2);
  }
});

test("the commands of threat-detect reach the example's threat", async () => {
  const [script] = blocksOf('docs/threat-detect.md', 'sh');
  const { cwd } = readersProject();
  const bin = scratch();
  symlinkSync(join(ROOT, 'dist/threat-detect.cjs'), join(bin, 'threat-detect'));
  const outputs = { GITHUB_OUTPUT: join(bin, 'output'), GITHUB_ENV: join(bin, 'env') };
  const { code, stdout, stderr } = await runProcess(['sh', '-c', script], {
    cwd,
    env: { PATH: `${bin}:${process.env.PATH}`, ...outputs },
  });
  expect(stderr).toContain('reason=result_recorded exit=1');
  expect(code, stdout + stderr).toBe(1);
  expect(readFileSync(outputs.GITHUB_OUTPUT, 'utf8')).toContain('malicious_patch');
});

const examplesIn = (language: string) =>
  MANUAL.flatMap((page) => blocksOf(page, language).map((text) => ({ page, text })));

test.each(examplesIn('js'))('$page: the example of the library runs', async ({ text }) => {
  const { cwd } = readersProject();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/sallyport'));
  writeFileSync(join(cwd, 'example.mjs'), text);
  expect(await runProcess([process.execPath, 'example.mjs'], { cwd })).toMatchObject({ code: 0, stderr: '' });
});

// The cases of `eval` are no settings, and have tests of their own.
test.each(examplesIn('toml').filter(({ page }) => page !== 'docs/eval.md'))(
  '$page: the example of settings is valid',
  ({ page, text }) => {
    expect(() => parseSettings(text, page)).not.toThrow();
  },
);
