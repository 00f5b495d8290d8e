import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { scratchRepository, writeFiles } from '../support/scratch.ts';

function project() {
  const { directory: cwd, git, commit } = scratchRepository({ 'old.txt': `${githubToken()}\n`, 'a.txt': 'Fine.\n' });
  const stage = (files: Record<string, string>) => {
    writeFiles(cwd, files);
    git('add', '--all');
  };
  const hook = async (names: string[], env = {}) =>
    (await runCli(['scan', '--pre-commit', '--', ...names], { cwd, env })).code;
  return { stage, commit, hook };
}

test('a commit is judged by what it adds', async () => {
  const { stage, hook } = project();
  expect(await hook([])).toBe(0);
  stage({ 'new.txt': 'Fine.\n' });
  expect(await hook(['new.txt'])).toBe(0);
  stage({ 'new.txt': githubToken() });
  expect(await hook(['new.txt'])).toBe(1);
});

test('a run over all files reads those that are not staged, under the exceptions of HEAD', async () => {
  const { commit, hook } = project();
  expect(await hook(['a.txt', 'old.txt'])).toBe(1);
  const exception = '[[scan.exceptions]]\nrule = "secret/*"\npath = "old.txt"\nreason = "A fixture"\n';
  commit({ '.github/sallyport/config.toml': exception });
  expect(await hook(['a.txt', 'old.txt'])).toBe(0);
});

test('a run over a range reads its commits', async () => {
  const { commit, hook } = project();
  commit({ 'key.txt': githubToken() });
  commit({ 'key.txt': null });
  expect(await hook([], { PRE_COMMIT_FROM_REF: 'HEAD~2', PRE_COMMIT_TO_REF: 'HEAD' })).toBe(1);
});
