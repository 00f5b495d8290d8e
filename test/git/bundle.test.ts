import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Git, OUT_OF_TIME, withTimeLimit } from '../../src/git/run.ts';
import { Inputs } from '../../src/read/input.ts';
import { addedByPath, collect, gitContext, noise } from '../support/changes.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';

const OLD = `${noise(3000).toString('hex').replace(/.{60}/g, '$&\n')}`;

function read(bundle: Buffer, checkout: string) {
  const inputs = new Inputs(gitContext(checkout));
  onTestFinished(() => inputs.close());
  return collect(inputs.stream([bundle], { name: '-' }));
}

function bundleOf(git: (...args: string[]) => string, ...revisions: string[]) {
  const path = join(scratch(), 'a.bundle');
  git('bundle', 'create', path, ...revisions);
  return readFileSync(path);
}

function agentRun() {
  const { directory, git, commit } = scratchRepository();
  const base = commit({ old: OLD });
  const checkout = scratch();
  git('clone', '-q', '--depth=1', `file://${directory}`, checkout);
  commit({ old: `${OLD}edit\n`, 'dir/new': 'fresh\n' }, 'Do the work');
  git('tag', '-am', 'Tag text', 'v1');
  return { base, checkout, bundle: bundleOf(git, `${base}..main`, 'v1') };
}

it('reads a thin bundle against a shallow checkout, and leaves the checkout as it was', async () => {
  const { checkout, bundle } = agentRun();
  const before = readdirSync(checkout, { recursive: true });
  const { files, text, gaps } = await read(bundle, checkout);
  expect(addedByPath(files)).toEqual({ old: 'edit\n', 'dir/new': 'fresh\n' });
  for (const part of ['Do the work', 'Tag text', 'refs/heads/main']) expect(text).toContain(part);
  expect(gaps).toEqual([]);
  expect(readdirSync(checkout, { recursive: true })).toEqual(before);
});

it('names a missing base and reads what it can', async () => {
  const { base, bundle } = agentRun();
  const { files, text, gaps } = await read(bundle, scratch());
  expect(gaps).toMatchObject([{ reason: expect.stringContaining(base) }]);
  expect(addedByPath(files)).toEqual({ 'dir/new': 'fresh\n' });
  expect(text).toContain('Do the work');
});

it('is incomplete when cut off', async () => {
  const { checkout, bundle } = agentRun();
  expect((await read(bundle.subarray(0, 30), checkout)).gaps).toMatchObject([{ cause: 'unreadable' }]);
  const { gaps, text } = await read(bundle.subarray(0, -25), checkout);
  expect(gaps).toMatchObject([{ cause: 'unreadable' }]);
  expect(text).toContain('Do the work');
});

it('does not walk a tree that multiplies itself', async () => {
  const { directory, git } = scratchRepository();
  let entry = `100644 blob ${git('rev-parse', 'HEAD:README.md').trim()}`;
  for (let depth = 0; depth < 6; depth++) {
    const input = Array.from({ length: 50 }, (_, name) => `${entry}\t${name}\n`).join('');
    entry = `040000 tree ${execFileSync('git', ['mktree'], { cwd: directory, input, encoding: 'utf8' }).trim()}`;
  }
  git('branch', 'wide', git('commit-tree', '-m', 'Wide', entry.slice(12)).trim());
  const { files, gaps } = await read(bundleOf(git, 'wide'), scratch());
  expect(gaps).toMatchObject([{ cause: 'limit' }]);
  expect(files).toHaveLength(1);
});

it('ends at the time limit, though git is a wrapper that ignores signals and whose child holds the pipes', async () => {
  const cwd = scratch();
  const wrapper = "#!/bin/sh\ntrap '' TERM\nwhile echo; do sleep 0.05; done &\nwait\n";
  writeFileSync(join(cwd, 'git'), wrapper, { mode: 0o755 });
  const git = new Git(withTimeLimit({ cwd, env: { PATH: `${cwd}:${process.env.PATH}` } }, 200));
  await expect(git.text(['index-pack'])).rejects.toThrow(OUT_OF_TIME);
});
