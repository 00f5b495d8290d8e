import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Inputs } from '../../src/read/input.ts';
import { addedByPath, collect, gitContext, noise } from '../support/changes.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';

function read(patch: string | Buffer, checkout = scratch()) {
  const inputs = new Inputs(gitContext(checkout));
  onTestFinished(() => inputs.close());
  return collect(inputs.stream([Buffer.from(patch)], { name: '-' }));
}

describe('what git writes', () => {
  it('keeps odd names, modes, links and renames, in every layout', async () => {
    const { directory, git, commit } = scratchRepository({ 'old name.js': 'a\nb\nc\n', 'run me': 'x\n', gone: 'y\n' });
    chmodSync(join(directory, 'run me'), 0o755);
    symlinkSync('../outside', join(directory, 'link'));
    const odd = { 'dir/ü "q"\n.txt': 'odd\n', 'a b/c d': 'spaces\n', empty: '' };
    commit({ ...odd, 'old name.js': null, 'new name.js': 'a\nb\nc\n', gone: null }, 'Größe ändern');
    const mail = git('format-patch', '--stdout', '-1');
    const layouts = [
      mail,
      Buffer.from(`\ufeff${mail.replaceAll('\n', '\r\n')}`, 'utf16le'),
      `\ufeff${mail}`,
      git('format-patch', '--stdout', '-1', '--attach'),
      git('show', '--no-prefix'),
      git('-c', 'core.quotePath=false', 'show', '--src-prefix=x/', '--dst-prefix=longer/'),
    ];
    for (const patch of layouts) {
      const { files, gaps, text } = await read(patch);
      expect(addedByPath(files)).toEqual({ ...odd, link: '../outside', 'run me': '', 'new name.js': '', gone: '' });
      const byPath = Object.fromEntries(files.map((file) => [file.path, file]));
      expect(byPath).toMatchObject({
        link: { mode: '120000', status: 'added' },
        'run me': { oldMode: '100644', mode: '100755' },
        'new name.js': { oldPath: 'old name.js' },
        gone: { status: 'deleted' },
      });
      expect(text).toContain('Größe ändern');
      expect(gaps).toEqual([]);
    }
  });

  it('unpacks binary files, and needs the base for a delta', async () => {
    const first = Buffer.concat([Buffer.from([0]), noise(30_000)]);
    const second = Buffer.concat([first.subarray(0, 9000), Buffer.from('INSERTED'), first.subarray(9000)]);
    const { directory, git, commit } = scratchRepository();
    commit({ 'a.bin': first });
    commit({ 'a.bin': second });
    const series = await read(git('format-patch', '--stdout', '-2'));
    expect(series.files.map(({ added }, at) => added.equals([first, second][at]))).toEqual([true, true]);

    const delta = git('format-patch', '--stdout', '-1');
    expect((await read(delta, directory)).files[0].added.equals(second)).toBe(true);
    const alone = await read(delta);
    expect(alone.files[0].added.includes('INSERTED')).toBe(true);
    expect(alone.gaps).toMatchObject([{ path: 'a.bin', cause: 'unreadable' }]);

    const literal = git('format-patch', '--stdout', '-1', 'HEAD~');
    expect((await read(literal.slice(0, 9000))).gaps).toMatchObject([{ cause: 'unreadable' }]);
    for (const size of ['99999999999', '10']) {
      expect((await read(literal.replace('literal 30001', `literal ${size}`))).gaps).toMatchObject([
        { cause: 'limit' },
      ]);
    }
  });

  it('rebuilds whole files through a series, and not from a base that differs', async () => {
    const lines = 'a\nb\nc\nd\ne\nf\ng\n';
    const { directory, git, commit, base } = scratchRepository({ f: lines });
    commit({ f: `${lines}h\n` });
    commit({ f: `0\n${lines}h\n` });
    const patch = git('format-patch', '--stdout', base);
    const checkout = scratchRepository({ f: lines }).directory;
    const { files } = await read(patch, checkout);
    expect(await files[0].versions()).toEqual({ before: lines, after: `${lines}h\n` });
    expect((await files[1].versions())?.after).toBe(`0\n${lines}h\n`);
    expect(await (await read(patch.replace('\n f\n', '\n F\n'), directory)).files[0].versions()).toBeUndefined();
    expect(await (await read(patch)).files[0].versions()).toBeUndefined();
  });
});
