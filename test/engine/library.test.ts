import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Library } from '../../src/engine/library.ts';
import { maskFor } from '../../src/engine/mask.ts';
import { scratch, scratchRepository, writeFiles } from '../support/scratch.ts';

const SECRET = 'correct-horse-battery-staple';

function setUp() {
  const outside = join(scratch({ 'file.txt': 'private words' }), 'file.txt');
  const { directory, commit } = scratchRepository({
    'src/a.txt': `first\nkey ${SECRET}\n`,
    'long.txt': 'line\n'.repeat(9000),
  });
  symlinkSync(outside, join(directory, 'link'));
  commit({});
  writeFiles(directory, { '.env': 'private words', 'src/a.txt': 'private words' });
  const host = { env: { PATH: process.env.PATH }, secrets: [{ name: 'DEPLOY', value: SECRET }] };
  const library = new Library([{ name: 'src/a.txt', text: 'the change' }], { directory }, maskFor(host), host);
  return { library, outside };
}

test('reads the commit, its folders and the evidence, a page at a time', async () => {
  const { library } = setUp();
  expect(await library.read('./src/a.txt', 1)).toMatch(/^1\tfirst\n2\tkey /);
  expect(await library.read('src/a.txt', 1, 'evidence')).toBe('1\tthe change');
  expect(await library.read('.', 1)).toContain('tree src');
  expect(await library.read('long.txt', 1)).toContain('9001 lines in all');
  expect(await library.read('long.txt', 9000)).toBe('9000\tline\n9001\t');
  expect(await library.search('FIRST')).toBe('src/a.txt:1: first');
  expect(await library.search('line')).toContain('there is more');
});

test('reads nothing that git does not track', async () => {
  const { library, outside } = setUp();
  for (const name of ['.env', 'link', outside, '../file.txt', '.git/config', '--help', 'a\0b']) {
    expect(await library.read(name, 1)).not.toMatch(/private words|\[core\]|usage/);
  }
  expect(await library.search('private words')).toBe('Nothing was found.');
});

test('a withheld file is read under no spelling, and leaves no trace in a search', async () => {
  const many = Array.from({ length: 40 }, (_, at) => [`vendor/${at}.js`, 'private words']);
  const { directory } = scratchRepository({ ...Object.fromEntries(many), 'src/a.js': 'public words' });
  const host = { env: { PATH: process.env.PATH } };
  const isWithheld = (path: string) => /^vendor\/\d+\.js$/.test(path);
  for (const from of ['.', 'vendor']) {
    const library = new Library([], { directory: join(directory, from), isWithheld }, maskFor(host), host);
    for (const name of ['vendor/1.js', '/vendor//1.js', '././vendor/1.js', './../vendor/1.js', '././1.js']) {
      expect(await library.read(name, 1)).not.toContain('private');
    }
    expect(await library.search('private')).toBe('Nothing was found.');
    expect(await library.read('src/a.js', 1)).toContain('public');
  }
});

test('masks a secret, and a search cannot confirm a guess at it', async () => {
  const { library } = setUp();
  expect(await library.read('src/a.txt', 1)).not.toContain(SECRET);
  expect(await library.search('horse-battery')).toBe('Nothing was found.');
});
