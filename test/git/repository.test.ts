import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { readCommits, readDiff, readStaged } from '../../src/read/git.ts';
import { addedByPath, collect, gitContext, noise } from '../support/changes.ts';
import { scratch, scratchRepository, writeFiles } from '../support/scratch.ts';

function open(directory: string) {
  const repository = new Repository(gitContext(directory));
  onTestFinished(() => repository.close());
  return { repository, read: async (range: string) => collect(readCommits(repository, await repository.range(range))) };
}

describe('a range', () => {
  it('gives every commit, while the net diff hides what was added and removed', async () => {
    const { directory, commit, base } = scratchRepository();
    const first = commit({ a: 'brief\n' }, 'Add\n\ndiff --git a/x b/x\n@@ -1 +1 @@\n-quoted');
    const second = commit({ a: 'kept\n' });
    const { repository, read } = open(directory);
    const { files, text } = await read(`${base}..HEAD`);
    expect(files.map((file) => [file.commit, String(file.added)])).toEqual([
      [first, 'brief\n'],
      [second, 'kept\n'],
    ]);
    expect(text).toContain('\n-quoted');
    expect(await files[1].versions()).toEqual({ before: 'brief\n', after: 'kept\n' });
    expect(addedByPath((await read('main')).files)).toHaveProperty(['README.md']);
    expect(addedByPath((await collect(readDiff(repository, base, 'HEAD'))).files)).toEqual({ a: 'kept\n' });
    expect(await repository.commits(await repository.range(`${base}...main`))).toMatchObject([
      { id: first, parents: [base], author: { name: 'Test Author', email: 'author@example.com' } },
      { id: second, message: 'Change files\n' },
    ]);
    expect([await repository.filesAt(first)('a'), await repository.filesAt(base)('a')]).toEqual(['brief\n', undefined]);
  });

  it('gives what a merge itself adds, and nothing that it takes from the base', async () => {
    const { directory, git, commit, base } = scratchRepository({ f: '1\n2\n3\n4\n5\n' });
    commit({ f: 'main\n1\n2\n3\n4\n5\n' });
    git('checkout', '-qb', 'topic', base);
    commit({ f: '1\n2\n3\n4\n5\ntopic\n' });
    git('merge', '--no-commit', 'main');
    const merge = commit({ f: 'main\n1\n2\nsmuggled\n4\n5\ntopic\n', new: 'also\n' });
    const { files, gaps } = await open(directory).read('main..topic');
    const merged = files.filter((file) => file.commit === merge);
    expect(addedByPath(merged)).toEqual({ f: 'smuggled\n', new: 'also\n' });
    expect(merged[0].lineAt(0)).toBe(4);
    expect(merged[1].status).toBe('added');
    expect(gaps).toEqual([]);
  });

  it('is not changed by attributes, settings, replacements or grafts, and runs no program', async () => {
    const { directory, git, commit, base } = scratchRepository();
    const real = commit({ '.gitattributes': 'a -diff\nb diff=x\n', a: 'one\n', b: 'two\n' });
    const tip = commit({});
    git('replace', real, git('commit-tree', '-p', base, '-m', 'Nothing', `${base}^{tree}`).trim());
    writeFiles(directory, { '.git/info/grafts': `${tip} ${base}\n`, c: 'three\n' });
    git('add', 'c');
    for (const key of ['diff.x.textconv', 'diff.external', 'core.fsmonitor']) git('config', key, 'touch ran #');
    for (const key of ['diff.noprefix', 'diff.relative', 'log.showSignature']) git('config', key, 'true');
    git('config', 'color.ui', 'always');
    const { repository, read } = open(directory);
    const { files } = await read(`${base}..${tip}`);
    expect(addedByPath(files)).toMatchObject({ a: 'one\n', b: 'two\n' });
    expect(files[0].commit).toBe(real);
    expect(addedByPath((await collect(readStaged(repository))).files)).toEqual({ c: 'three\n' });
    expect(existsSync(join(directory, 'ran'))).toBe(false);
  });

  it('gives binary files byte for byte', async () => {
    const versions = [1, 2].map((last) => Buffer.concat([Buffer.from('\0\r\n'), noise(5000), Buffer.from([last])]));
    const { directory, commit, base } = scratchRepository();
    for (const bytes of versions) commit({ 'a.bin': bytes });
    const { files } = await open(directory).read(`${base}..HEAD`);
    expect(files.map(({ added }, at) => added.equals(versions[at]))).toEqual([true, true]);
  });

  it('takes a file for new when a rename puts it where it runs', async () => {
    const { directory, commit, base } = scratchRepository({ 'notes/a.yml': 'on: push\n', 'b.js': 'b()\n' });
    commit({ 'notes/a.yml': null, '.github/workflows/a.yml': 'on: push\n', 'b.js': null, 'lib/b.js': 'b()\n' });
    const { files } = await open(directory).read(`${base}..HEAD`);
    expect(addedByPath(files)).toEqual({ '.github/workflows/a.yml': 'on: push\n', 'lib/b.js': '' });
  });

  it('is incomplete where a shallow clone ends', async () => {
    const { directory, git, commit } = scratchRepository();
    const tip = commit({ a: 'a\n' });
    const clone = scratch();
    git('clone', '-q', '--depth=1', `file://${directory}`, clone);
    expect((await open(clone).read('HEAD')).gaps).toMatchObject([{ commit: tip }]);
  });

  it('names what is wrong', async () => {
    const { read } = open(scratchRepository().directory);
    await expect(read('nope..HEAD')).rejects.toThrow('"nope" is not a commit');
    await expect(read('--output=x')).rejects.toThrow('is not a commit');
    await expect(open(scratch()).read('HEAD')).rejects.toThrow('not a git repository');
  });
});

it('reads the staged changes before the first commit', async () => {
  const { directory, git } = scratchRepository();
  git('checkout', '-q', '--orphan', 'fresh');
  writeFiles(directory, { 'README.md': 'unstaged\n' });
  const { files } = await collect(readStaged(open(directory).repository));
  expect(addedByPath(files)).toEqual({ 'README.md': '# Example\n' });
});
