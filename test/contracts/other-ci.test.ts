import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT, runCli, runProcess } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { scratch, scratchRepository, writeFiles } from '../support/scratch.ts';
import { PATH, workflow, x } from '../support/workflows.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const [, preCommit, gitlab] = [...read('docs/install.md').matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) =>
  parse(text),
);
const EXCUSE = {
  '.github/sallyport/config.toml': '[[scan.exceptions]]\nrule = "secret/*"\npath = "key.txt"\nreason = "A fixture"\n',
};

test("the manual's pre-commit hooks exist, and each stops its own kind of fault", async () => {
  const hooks: Record<string, string>[] = parse(read('.pre-commit-hooks.yaml'));
  expect(preCommit.repos[0].hooks).toEqual(hooks.map(({ id }) => ({ id })));
  const { directory: cwd, git } = scratchRepository();
  const codes = () =>
    Promise.all(hooks.map(async ({ entry }) => (await runCli(entry.split(' ').slice(1), { cwd })).code));
  expect(await codes()).toEqual([0, 0]);
  writeFiles(cwd, { 'key.txt': githubToken() });
  git('add', '--all');
  expect(await codes()).toEqual([1, 0]);
  writeFiles(cwd, { [PATH]: workflow('issues', [{ run: `echo "${x('github.event.issue.title')}"` }]) });
  expect([await codes(), new RegExp(hooks[1].files).test(PATH)]).toEqual([[1, 1], true]);
});

test("the GitLab job blocks a removed secret, and takes exceptions only from the target's tip", async () => {
  const home = scratch();
  const SALLYPORT_PACKAGE = join(home, 'sallyport.tgz');
  execFileSync('tar', ['-czf', SALLYPORT_PACKAGE, '--transform=s,^,package/,', 'package.json', 'dist'], { cwd: ROOT });
  const { directory, git, commit } = scratchRepository();
  async function pipeline() {
    const cwd = scratch();
    git('clone', '--quiet', '--branch=change', directory, cwd);
    const env = {
      ...{ HOME: home, npm_config_prefix: home, npm_config_offline: 'true', SALLYPORT_PACKAGE },
      PATH: [join(home, 'bin'), process.env.PATH].join(delimiter),
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
    };
    return runProcess(['bash', '-eo', 'pipefail', '-c', gitlab.sallyport.script.join('\n')], { cwd, env });
  }
  git('switch', '--quiet', '--create', 'change');
  commit({ 'notes.txt': 'Fine.\n' });
  expect(await pipeline()).toMatchObject({ code: 0, stdout: expect.stringContaining('Passed') });
  commit({ 'key.txt': githubToken() });
  commit({ 'key.txt': null, ...EXCUSE });
  expect(await pipeline()).toMatchObject({ code: 1, stdout: expect.stringContaining('secret/github-token') });
  git('switch', '--quiet', 'main');
  commit(EXCUSE);
  expect(await pipeline()).toMatchObject({ code: 0 });
});
