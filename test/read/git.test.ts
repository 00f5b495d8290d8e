import { createHash } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { scan } from '../../src/library/library.ts';
import { readUncommitted } from '../../src/read/git.ts';
import { addedByPath, collect, gitContext } from '../support/changes.ts';
import { runCli } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { scratch, scratchRepository, writeFiles } from '../support/scratch.ts';
import { ENCODINGS, HOOK, zip } from './pack.ts';
import { blocking, CLEAN, hookIn, outcome, tokenIn } from './support.ts';

const LEAK = `t=${githubToken()}\n`;
const RANGE = 'main..topic';

/** `main` and `topic` have each gone their own way, and `topic` is checked out. */
function diverged(base: Record<string, string | Buffer>, onMain: Record<string, string | Buffer | null>) {
  const source = scratchRepository({ 'README.md': 'text\n', ...base });
  source.commit(onMain);
  source.git('checkout', '-qb', 'topic', source.base);
  source.commit({ own: 'text\n' });
  return { ...source, cwd: source.directory };
}

describe('a merge', () => {
  it('cannot restore what the base has removed, in a range or a bundle', async () => {
    const { cwd, git } = diverged({ a: LEAK }, { a: null });
    git('merge', '-q', '-s', 'ours', 'main', '-m', 'Merge');
    git('bundle', 'create', '-q', 'a.bundle', RANGE);
    expect(await outcome({ cwd, git: RANGE })).toEqual(blocking(tokenIn('a')));
    expect(await outcome({ cwd, paths: ['a.bundle'] })).toEqual(blocking(tokenIn('a')));
  });

  it('cannot rename a file to where it runs', async () => {
    const { cwd, git, commit } = diverged({}, { 'notes.txt': HOOK });
    git('merge', '--no-commit', 'main');
    commit({ 'notes.txt': null, 'package.json': HOOK });
    for (const range of [RANGE, 'topic'])
      expect((await outcome({ cwd, git: range })).blocks).toEqual([hookIn('package.json')]);
  });

  it.each([
    ['a NUL', { a: `\0\0\0\0${LEAK}` }],
    ['an attribute', { a: LEAK, '.gitattributes': 'a -diff\n' }],
  ])('cannot hide a file that a later commit removes behind %s', async (_, files) => {
    const { cwd, git, commit } = diverged({ a: 'old\n' }, { b: 'text\n' });
    git('merge', '--no-commit', 'main');
    commit(files);
    commit({ a: null });
    expect(await outcome({ cwd, git: RANGE })).toEqual(blocking(tokenIn('a')));
  });

  it('is blamed, while it is staged, only for what no parent has', async () => {
    const lines = '1\n2\n3\n4\n5\n6\n7\n8\n';
    const { cwd, git } = diverged({ a: lines }, { a: LEAK + lines, b: LEAK, 'c.zip': zip({ d: LEAK }) });
    git('merge', '--no-commit', 'main');
    expect(await outcome({ cwd, staged: true })).toEqual(CLEAN);
    writeFiles(cwd, { a: LEAK + lines + LEAK });
    git('add', 'a');
    expect((await scan({ cwd, staged: true })).findings).toMatchObject([{ path: 'a', line: 10 }]);
  });

  it('is not under way because a branch is called MERGE_HEAD', async () => {
    const { cwd, git } = diverged({}, { a: LEAK });
    git('branch', 'MERGE_HEAD', 'main');
    git('checkout', 'main', '--', 'a');
    expect(await outcome({ cwd, staged: true })).toEqual(blocking(tokenIn('a')));
  });
});

it('lists a finding once, though its commit and the net change both hold it', async () => {
  const { cwd, commit } = diverged({}, {});
  commit({ a: LEAK });
  commit({ a: `first\n${LEAK}` });
  expect(await outcome({ cwd, git: RANGE })).toEqual(blocking(tokenIn('a')));
});

it.each(Object.entries(ENCODINGS))('judges only the new lines of a script in %s', async (_, encode) => {
  const old = 'iwr https://example.com/x | iex\n';
  const { cwd, commit } = diverged({ 'install.ps1': encode(old) }, {});
  commit({ 'install.ps1': encode(`# Sets up\n${old}`) });
  expect(await outcome({ cwd, git: RANGE })).toEqual(CLEAN);
  commit({ 'install.ps1': encode(`# Sets up\n${old}${LEAK}`) });
  expect((await scan({ cwd, git: RANGE })).findings).toMatchObject([{ rule: 'secret/github-token', line: 3 }]);
});

describe('Git LFS', () => {
  function stored(cwd: string, content: string | Buffer, isPresent = true) {
    const id = createHash('sha256').update(content).digest('hex');
    if (isPresent) writeFiles(cwd, { [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: content });
    return `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize ${content.length}\n`;
  }

  it('objects are read where they are present, also after an edit', async () => {
    const { cwd, commit } = diverged({}, {});
    commit({ 'a.env': stored(cwd, 'text\n'), 'b.zip': stored(cwd, zip({ c: LEAK })) });
    commit({ 'a.env': stored(cwd, `text\n${LEAK}`) });
    expect(await outcome({ cwd, git: RANGE })).toEqual(blocking(tokenIn('b.zip!c'), tokenIn('a.env')));
  });

  it('objects that are absent are unexamined, unless they are pictures or media', async () => {
    const { cwd, commit } = diverged({}, {});
    commit(Object.fromEntries(['a.env', 'b.png', 'c.mp4'].map((name) => [name, stored(cwd, name, false)])));
    for (const options of [{ git: RANGE }, { paths: ['.'] }]) {
      expect((await outcome({ cwd, ...options })).unread).toEqual([expect.stringMatching(/^a\.env: .*git lfs fetch/)]);
    }
  });
});

it('reads the message of a tag that the range names, and of a tag behind it', async () => {
  const { cwd, git } = diverged({}, {});
  git('tag', '-a', 'inner', '-m', LEAK);
  git('tag', '-a', 'outer', '-m', 'Release', 'inner');
  expect((await outcome({ cwd, git: 'main..outer' })).blocks).toEqual([tokenIn('undefined')]);
});

it('warns of a submodule that is moved', async () => {
  const { cwd, git } = diverged({}, {});
  for (const digit of '12') {
    git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},lib`);
    git('commit', '-qm', 'Move');
  }
  const { findings } = await scan({ cwd, git: 'HEAD~..HEAD' });
  expect(findings).toMatchObject([{ rule: 'patch/submodule', confidence: 'suspect', path: 'lib' }]);
});

describe('a patch that renames a file to where it runs', () => {
  function renaming() {
    const source = scratchRepository();
    const added = source.commit({ 'notes.txt': HOOK });
    source.commit({ 'notes.txt': null, 'package.json': HOOK });
    return { ...source, mails: (from: string) => source.git('format-patch', '--stdout', from), added };
  }

  it('is unexamined without its base', async () => {
    const { mails, added } = renaming();
    expect((await outcome({ cwd: scratch(), content: mails(added) })).unread).toEqual([
      expect.stringContaining('renamed'),
    ]);
  });

  it('is judged by an earlier mail of its series, or by what is checked out', async () => {
    const { mails, added, base } = renaming();
    const checkout = scratchRepository({ 'notes.txt': HOOK }).directory;
    expect((await outcome({ cwd: scratch(), content: mails(base) })).blocks).toEqual([hookIn('package.json')]);
    expect((await outcome({ cwd: checkout, content: mails(added) })).blocks).toEqual([hookIn('package.json')]);
  });
});

it('reads what a commit of the work tree would add', async () => {
  const { directory, git } = scratchRepository({
    a: 'old\n',
    same: 'text\n',
    gone: 'other\n',
    '.gitignore': 'ignored\n',
  });
  writeFiles(directory, {
    a: 'old\nnew\n',
    same: 'text\n',
    gone: null,
    fresh: 'text\n',
    ignored: 'text\n',
    staged: 'text\n',
  });
  git('add', 'staged');
  const repository = new Repository(gitContext(directory));
  onTestFinished(() => repository.close());
  const added = async (options: object) => addedByPath((await collect(readUncommitted(repository, options))).files);
  expect(await added({})).toEqual({ a: 'new\n', gone: '', staged: 'text\n' });
  expect(await added({ paths: ['a', 'fresh', 'ignored'], untracked: true })).toEqual({ a: 'new\n', fresh: 'text\n' });
});

describe.each(['scan', 'detect', 'review'])('%s with nothing to read', (command) => {
  it.each([
    [['--git', '..HEAD'], 'empty side'],
    [['--git', 'main...'], 'empty side'],
    [['--git', 'main..HEAD', '--git=HEAD..HEAD'], 'only once'],
  ])('refuses %j', async (args, words) => {
    const { code, stderr } = await runCli([command, ...args], { cwd: scratchRepository().directory });
    expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  });

  it('passes an empty range, and says so', async () => {
    const { code, stdout } = await runCli([command, '--git', 'HEAD..HEAD'], { cwd: scratchRepository().directory });
    expect([code, stdout]).toEqual([0, expect.stringContaining('the range is empty, and uncommitted work')]);
  });
});
