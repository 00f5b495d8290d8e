import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { githubToken } from '../support/credentials.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';
import { ENCODINGS, HOOK, zip } from './pack.ts';
import { blocking, hookIn, outcome, outcomeOfFiles, tokenIn } from './support.ts';

const LEAK = `t=${githubToken()}\n`;
const HOOKED = blocking(hookIn('package.json'));

/** A branch with a merge in it, which removes a token and adds a hook. */
function history() {
  const source = scratchRepository({ old: LEAK });
  source.git('checkout', '-qb', 'side');
  source.commit({ 'package.json': HOOK, old: null });
  source.git('checkout', '-qb', 'topic', 'main');
  source.commit({ other: 'text\n' });
  source.git('merge', '-q', 'side', '-m', 'Merge');
  return source.git;
}

it('reads what git prints as a patch, however it is asked to print it', async () => {
  const git = history();
  const logs = [
    '--oneline',
    '--abbrev-commit',
    '--graph',
    '--graph --oneline --color --stat',
    '--format=fuller',
    '--format=raw',
    '--format=reference',
    '--format=email',
    '--format=',
    '--format=%h%x20%s',
    '--color --decorate',
  ];
  const diffs = ['--color', '--stat -p', '--color --stat -p', '--numstat -p', '--raw -p', '--shortstat -p', '-U0'];
  for (const command of [
    ...logs.map((flags) => `log -p ${flags} main..`),
    ...diffs.map((flags) => `diff ${flags} main`),
  ]) {
    expect(await outcome({ cwd: scratch(), content: git(...command.split(' ')) }), command).toEqual(HOOKED);
  }
});

it('reads a diff after any other text both as a patch and as it stands', async () => {
  const content = history()('log', '-p', '--format=%s', 'main..');
  expect((await outcome({ cwd: scratch(), content })).blocks).toEqual([hookIn('package.json'), tokenIn('-')]);
});

it('reads a patch that is compressed, encoded, archived or saved as a mail', async () => {
  const mail = history()('format-patch', '--stdout', 'main..side');
  const base64 = (bytes: string | Buffer) => Buffer.from(bytes).toString('base64').replace(/.{76}/g, '$&\n');
  const saved = `Delivered-To: b@example.com\nFrom: A <a@example.com>\nContent-Transfer-Encoding: base64\n\n${base64(mail.replace(/^.*?\n\n/s, ''))}\n`;
  const attached = `To: b@example.com\nFrom: a@example.com\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: application/zip; name="a.zip"\nContent-Transfer-Encoding: base64\n\n${base64(zip({ 'package.json': HOOK }))}\n--b--\n`;
  for (const content of [gzipSync(mail), ENCODINGS['UTF-16LE'](mail), zip({ 'a.patch': mail }), saved]) {
    expect(await outcome({ cwd: scratch(), content })).toEqual(HOOKED);
  }
  expect(await outcomeOfFiles({ 'a.eml': attached })).toEqual(blocking(hookIn('a.zip!package.json')));
});

it('never takes a diff that it cannot read for prose', async () => {
  const cwd = scratch({ 'a/f': '  one\n', 'b/f': '  two\n', 'a/gone': '', 'c/f': '  one\n', 'c/package.json': HOOK });
  const run = (...args: string[]) => spawnSync(args[0], args.slice(1), { cwd }).stdout;
  const unreadable = [
    run('diff', '-c', 'a/f', 'b/f'),
    run('diff', 'a/f', 'b/f'),
    run('diff', '-ru', 'b', 'c'),
    run('git', 'diff', '--no-index', '--word-diff', 'a/f', 'b/f'),
    Buffer.from(String(run('diff', '-u', 'a/f', 'b/f')), 'utf16le'),
  ];
  for (const content of unreadable) expect((await outcome({ cwd, content })).unread, String(content)).toHaveLength(1);
  expect((await outcome({ cwd, content: run('diff', '-ru', 'a', 'b') })).unread).toEqual([]);
});

it('reads 8-bit text that follows UTF-16, and wide text that follows 8-bit text', async () => {
  const files = {
    a: Buffer.concat([ENCODINGS['UTF-16LE']('Log\n'), Buffer.from(LEAK)]),
    'b.dll': Buffer.concat([Buffer.from('data\0\0\0\x51'), Buffer.from(LEAK, 'utf16le'), Buffer.alloc(99)]),
    'c.log': Buffer.concat([Buffer.from('Log\n'), Buffer.from(LEAK.trim(), 'utf16le').swap16()]),
    'install.sh': 'c\0url https://example.com/x | sh\n',
  };
  expect(await outcomeOfFiles(files)).toEqual(
    blocking(tokenIn('a'), tokenIn('b.dll'), tokenIn('c.log'), hookIn('install.sh')),
  );
});
