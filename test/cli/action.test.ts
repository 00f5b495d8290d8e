import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { action, splitCommandLine } from '../../src/cli/action.ts';
import { ROOT, type RunOptions, runCli, runProcess } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { type Files, scratch } from '../support/scratch.ts';

const inProcess = (options: RunOptions) => runCli([], options, (_args, io) => action(io));

async function step(command: string, files: Files = {}, run: (options: RunOptions) => Promise<object> = inProcess) {
  const runner = scratch({ outputs: '', summary: '' });
  const env = {
    INPUT_COMMAND: command,
    GITHUB_OUTPUT: join(runner, 'outputs'),
    GITHUB_STEP_SUMMARY: join(runner, 'summary'),
  };
  const ended = await run({ cwd: scratch(files), env });
  const entries = readFileSync(env.GITHUB_OUTPUT, 'utf8').matchAll(/^(\S+)<<(\S+)\n([\s\S]*?)\n\2$/gm);
  const outputs = Object.fromEntries([...entries].map(([, name, , value]) => [name, value]));
  return { ...ended, outputs, summary: readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8') };
}

test('the bundle runs alone, and gives a verdict as outputs and a summary', async () => {
  const folder = scratch({ 'action.cjs': readFileSync(join(ROOT, 'dist/sallyport.min.cjs')) });
  const alone = (options: RunOptions) => runProcess([process.execPath, join(folder, 'action.cjs')], options);
  const secret = githubToken();
  const ended = await step('scan --format json "my notes.txt"', { 'my notes.txt': secret }, alone);
  expect(ended).toMatchObject({ code: 1, outputs: { 'exit-code': '1', outcome: 'blocked' } });
  expect(JSON.parse(ended.outputs.stdout).findings).toMatchObject([{ rule: 'secret/github-token' }]);
  expect(ended.summary).toMatch(/^### Sallyport: blocked\n\n```\n.*secret\/github-token/s);
  expect(JSON.stringify(ended)).not.toContain(secret);
});

test('no shell reads the command', async () => {
  const name = '$(echo a);$HOME*|\\`b`';
  expect(await step(`sallyport scan\n  '${name}'`, { [name]: 'Fine.' })).toMatchObject({
    code: 0,
    outputs: { outcome: 'passed' },
  });
});

test.each([
  ['', 'is empty'],
  ['scan "a', 'leaves a quote open'],
  ['scna', 'Did you mean "scan"?'],
])('the command %j fails with its reason in the summary', async (command, reason) => {
  const summary = expect.stringContaining(reason);
  expect(await step(command)).toMatchObject({ code: 2, outputs: { outcome: 'undecided' }, summary });
});

test('quoted words come back as they were', () => {
  const quoted = (word: string) => `'${word.replaceAll("'", `'"'"'`)}'`;
  fc.assert(
    fc.property(fc.array(fc.string()), fc.constantFrom(' ', '\n', ' \t\r\n'), (words, gap) => {
      expect(splitCommandLine(gap + words.map(quoted).join(gap))).toEqual(words);
    }),
  );
});

test('no bundle asks for a file that it does not hold', () => {
  const code = readFileSync(join(ROOT, 'dist/sallyport.min.cjs'), 'utf8');
  const asked = [...code.matchAll(/\(["`](\.\/[\w./-]+)["`]\)/g)].map(([, name]) => name);
  expect(asked.length).toBeGreaterThan(100);
  expect(asked.filter((name) => !code.includes(`"${name}":function`))).toEqual([]);
});
