import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { PART_BYTES } from '../../src/git/file-change.ts';
import { inputsAt } from '../../src/read/folder.ts';
import { Inputs } from '../../src/read/input.ts';
import { readFileSafely } from '../../src/read/open.ts';
import { addedByPath, collect, gitContext } from '../support/changes.ts';
import { scratch } from '../support/scratch.ts';

const DIFF = 'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n';

async function readAll(cwd: string, path = '.') {
  const found: Record<string, Awaited<ReturnType<typeof collect>>> = {};
  for (const { file, changes } of inputsAt(path, cwd, new Inputs(gitContext(cwd))))
    found[file] = await collect(changes);
  return found;
}

it('tells patches from plain files by their content', async () => {
  const found = await readAll(
    scratch({
      change: DIFF,
      'notes.txt': `See:\n${DIFF}`,
      'fix.patch': `See:\n${DIFF}`,
      'run.sh': DIFF,
      '.git/config': 'x',
    }),
  );
  expect(Object.entries(found).map(([file, { files }]) => [file, addedByPath(files)])).toEqual([
    ['change', { x: 'new\n' }],
    ['fix.patch', { x: 'new\n' }],
    ['notes.txt', { 'notes.txt': `See:\n${DIFF}` }],
    ['run.sh', { 'run.sh': DIFF, x: 'new\n' }],
  ]);
});

it('gives paths from the root of the checkout, and text without CRLF or a BOM', async () => {
  const root = scratch({ '.git/HEAD': '', 'src/lib/a.js': '\ufeffone\r\ntwo\r\n' });
  const found = await readAll(join(root, 'src'), 'lib/');
  expect(addedByPath(found['lib/a.js'].files)).toEqual({ 'src/lib/a.js': 'one\ntwo\n' });
});

it('neither hangs on nor passes what is not a regular file inside the folder', async () => {
  const root = scratch({ a: 'text' });
  execFileSync('mkfifo', [join(root, 'pipe')]);
  symlinkSync(join(scratch({ other: 'outside' }), 'other'), join(root, 'out'));
  symlinkSync('loop', join(root, 'loop'));
  symlinkSync('.', join(root, 'inside'));
  const found = await readAll(root);
  expect(Object.keys(found).filter((file) => found[file].gaps.length > 0)).toEqual(['loop', 'out', 'pipe']);
  for (const name of ['pipe', 'out', 'loop', 'missing']) {
    expect(readFileSafely(join(root, name), { within: root, maxBytes: 99 })).toMatchObject({ cause: 'unreadable' });
  }
  expect(readFileSafely(join(root, 'a'), { maxBytes: 3 })).toMatchObject({ cause: 'limit' });
  expect(String(readFileSafely(join(root, 'inside/a'), { within: root, maxBytes: 4 }))).toBe('text');
});

it.runIf(process.platform === 'linux')('reads a file whose name is not UTF-8', async () => {
  const root = scratch();
  writeFileSync(Buffer.concat([Buffer.from(`${root}/`), Buffer.from([0xff])]), 'text');
  expect(addedByPath((await readAll(root))['\ufffd'].files)).toEqual({ '\ufffd': 'text' });
});

it('reads a large file in parts that keep their line numbers', async () => {
  const lines = PART_BYTES / 64 + 9000;
  const { files } = (await readAll(scratch({ big: `${`${'x'.repeat(63)}\n`.repeat(lines)}END` }))).big;
  expect(files).toHaveLength(2);
  expect(files[1].lineAt(files[1].added.indexOf('END'))).toBe(lines + 1);
  expect(await files[1].versions()).toBeUndefined();
});

it('is incomplete when a change was expected and something else came', async () => {
  const root = scratch({ 'a.patch': 'just words\n' });
  const changes = new Inputs(gitContext(root)).file(join(root, 'a.patch'), { name: 'a.patch', expect: 'change' });
  expect(await collect(changes)).toMatchObject({ files: [{ path: 'a.patch' }], gaps: [{ cause: 'unreadable' }] });
});
