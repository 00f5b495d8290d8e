import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FLOW_NAMES } from '../../src/setup/flow.ts';
import { runCli } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { scratchRepository } from '../support/scratch.ts';

async function blockers(cwd: string, ...args: string[]) {
  const { findings, unexamined } = JSON.parse((await runCli(['scan', '--format=json', ...args], { cwd })).stdout);
  return [...findings.filter(({ confidence }: { confidence: string }) => confidence === 'certain'), ...unexamined];
}

test('the rules block neither the commit that installs Sallyport nor one that changes its engine', async () => {
  const { directory: cwd, commit, git, base } = scratchRepository({ '.gitignore': '*.min.*\npackage-lock.json\n' });
  await runCli(['init', ...FLOW_NAMES], { cwd });
  commit({});
  for (const engine of ['claude', 'gemini']) {
    await runCli(['init', '--update', '--engine', engine], { cwd });
    commit({});
  }
  expect(await blockers(cwd, '--git', `${base}..HEAD`)).toEqual([]);
  // Nor would the repository's own patterns have kept a file out of the commit.
  expect(git('ls-files', '--cached', '--ignored', '--exclude-standard')).toBe('');
});

test("a scan of the tree is silent on this version's own code, and reads a copy that differs", async () => {
  const { directory: cwd } = scratchRepository();
  await runCli(['init', 'scan'], { cwd });
  expect((await runCli(['scan'], { cwd })).stdout).toMatch(/^Note: .*own code.*\nPassed: no findings/);
  appendFileSync(join(cwd, '.github/sallyport/action/part-2.min.cjs'), `// ${githubToken()}\n`);
  expect(await blockers(cwd)).toContainEqual(expect.objectContaining({ rule: 'secret/github-token' }));
});
