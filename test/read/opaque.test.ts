import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { githubToken, randomBytes } from '../support/credentials.ts';
import { scratchRepository } from '../support/scratch.ts';
import { COMPRESSORS, HOOK, tar, zip } from './pack.ts';
import { blocking, CLEAN, hookIn, outcome, outcomeOfFiles, tokenIn } from './support.ts';

const NOTE = `${'Some words that pack well. '.repeat(20)}\n${githubToken()}\n`;
const noise = (length = 600) => Buffer.from(randomBytes('noise', length));
const starting = (hex: string) => Buffer.concat([Buffer.from(hex, 'hex'), noise(), Buffer.alloc(4)]);
const brotli = (content: string | Buffer) =>
  brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } });
const inBase64 = (bytes: Uint8Array) =>
  `data = """\n${Buffer.from(bytes).toString('base64').replace(/.{76}/g, '$&\n')}\n"""\n`;

test.each<[string, string | Buffer]>([
  ['ISO image', Buffer.concat([Buffer.alloc(0x8000), Buffer.from('\x01CD001'), noise()])],
  ['Windows Installer', starting('d0cf11e0a1b11ae184100c0000000000c000000000000046')],
  ['self-extracting script', Buffer.concat([Buffer.from('#!/bin/sh\nexit\n'), gzipSync(NOTE)])],
  ['Parquet', starting('504152311504')],
  ['OpenPGP message', starting('85018c03112233445566778801')],
  ['OpenPGP message', starting('c15e03112233445566778812')],
  ['OpenPGP message', starting('8c0d04090302')],
  ['OpenPGP message', '-----BEGIN PGP MESSAGE-----\n\njA0ECQMC\n-----END PGP MESSAGE-----\n'],
  ['age encryption', 'age-encryption.org/v1\n-> X25519 abc\n'],
])('%s is unexamined, whatever it is called', async (format, data) => {
  const { unread } = await outcomeOfFiles({ data });
  expect(unread).toEqual([`data: its format, ${format}, is not supported`]);
});

test('Brotli is opened in a folder and in a commit', async () => {
  const files = {
    'a.txt.br': brotli(NOTE),
    'b.tar.br': brotli(tar({ 'package.json': HOOK, 'big.bin': noise(300_000) })),
    'README.br': 'Demat, setu ur skrid é brezhoneg.\n',
  };
  const expected = blocking(tokenIn('a.txt.br!a.txt'), hookIn('b.tar.br!package.json'));
  expect(await outcomeOfFiles(files)).toEqual(expected);
  const repository = scratchRepository({ 'README.md': 'Hello\n' });
  repository.commit(files);
  expect(await outcome({ cwd: repository.directory, git: 'HEAD~1..HEAD' })).toEqual(expected);
});

test('Brotli that is cut off, followed by other bytes or a bomb is unexamined', async () => {
  const { unread } = await outcomeOfFiles({
    'bomb.br': brotli(Buffer.alloc(64 * 1024 * 1024)),
    'cut.br': brotli(noise(2000)).subarray(0, 900),
    'more.br': Buffer.concat([brotli(noise()), noise()]),
  });
  expect(unread).toEqual([
    expect.stringMatching(/^bomb.*100 times/),
    expect.stringMatching(/^cut.*cut off/),
    expect.stringMatching(/^more.*other bytes follow/),
  ]);
});

test('a zip in base64 is searched, also inside another', async () => {
  const inner = zip({ 'a.txt': 'Hello', 'b.txt': NOTE });
  expect(await outcomeOfFiles({ 'a.py': inBase64(inner), 'b.py': inBase64(zip({ 'inner.zip': inner })) })).toEqual(
    blocking(tokenIn('a.py'), tokenIn('b.py')),
  );
  expect(await outcomeOfFiles({ 'a.py': inBase64(zip({ 'a.txt': 'Hello' })) })).toEqual(CLEAN);
});

test('an encoded archive that cannot be opened there is unexamined', async () => {
  const encrypted = Buffer.from(zip({ 'a.txt': NOTE }));
  encrypted.writeUInt16LE(1, 6);
  for (const packed of [encrypted, COMPRESSORS.xz?.(NOTE), COMPRESSORS.bz2?.(NOTE)]) {
    const { unread } = await outcomeOfFiles({ 'a.py': inBase64(packed as Buffer) });
    expect(unread).toEqual([expect.stringContaining('encoded')]);
  }
});
