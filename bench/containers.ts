// Archives that are built to exhaust a reader, and large ordinary ones, each with a heap of at most 512 MB.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { COMPRESSORS, pdf, tar, zip } from '../test/read/pack.ts';
import { printTable, SCRATCH } from './support/measure.ts';

const ROOT = join(import.meta.dirname, '..');
const MB = 1_000_000;
const words = (size: number): Buffer => Buffer.alloc(size, 'word ');
const times = (count: number, bytes: Buffer): Buffer => Buffer.concat(Array(count).fill(bytes));
const named = (count: number, content: Buffer | string): Record<string, Buffer | string> =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}`, content]));

/** The classic directory counts members in 16 bits, so a zip64 record gives the true number. */
function zipOfEmptyMembers(count: number): Buffer {
  const one = zip({ a: '' });
  const [bodyLength, directoryEnd] = [one.indexOf('PK\x01\x02'), one.length - 22];
  const directory = times(count, one.subarray(bodyLength, directoryEnd));
  for (let at = 0; at < count; at++) directory.writeUInt32LE(at * bodyLength, at * (directoryEnd - bodyLength) + 42);
  const records = Buffer.alloc(76);
  records.write('PK\x06\x06');
  records.write('PK\x06\x07', 56);
  const fields = { 4: 44, 24: count, 32: count, 40: directory.length, 48: count * bodyLength };
  for (const [offset, value] of Object.entries(fields)) records.writeUInt32LE(value, Number(offset));
  records.writeUInt32LE(count * bodyLength + directory.length, 64);
  return Buffer.concat([times(count, one.subarray(0, bodyLength)), directory, records, one.subarray(directoryEnd)]);
}

const sources = (): Buffer =>
  execFileSync('git', ['archive', 'HEAD', 'src', 'docs'], { cwd: ROOT, maxBuffer: 2 ** 30 });

const INPUTS: Record<string, () => Buffer> = {
  ...Object.fromEntries(
    Object.entries(COMPRESSORS).map(([ending, compress]) => [
      `10 GB in .${ending}`,
      () => times(200, compress(words(50 * MB))),
    ]),
  ),
  '10 GB in a zip of zips': () => zip(named(20, zip(named(50, words(10 * MB))))),
  '200 MB in a PDF': () => pdf(['', words(200 * MB)]),
  'zip nested 1,000 deep': () =>
    Array(1000)
      .fill(0)
      .reduce((inner) => zip({ a: inner }), 'text'),
  'gzip nested 1,000 deep': () =>
    Array(1000)
      .fill(0)
      .reduce((inner) => gzipSync(inner), 'text'),
  'zip with a million members': () => zipOfEmptyMembers(1_000_000),
  'tar.gz with a million members': () => times(1000, gzipSync(tar(named(1000, 'text\n')).subarray(0, -1024))),
  "this project's sources as tar.gz": () => gzipSync(sources()),
  'the same, ten times over': () => times(10, gzipSync(sources())),
};

const rows = Object.entries(INPUTS).map(([name, build]) => {
  const [input, report] = [join(SCRATCH, 'input'), join(SCRATCH, 'time.txt')];
  const bytes = build();
  writeFileSync(input, bytes);
  const scan = [
    process.execPath,
    '--max-old-space-size=512',
    join(ROOT, 'dist/sallyport.cjs'),
    'scan',
    '--format=json',
  ];
  const { stdout } = spawnSync('/usr/bin/time', ['-q', '-f', '%U %S %M', '-o', report, ...scan, input], {
    maxBuffer: 2 ** 30,
  });
  const [user, system, kibibytes] = readFileSync(report, 'utf8').split(' ').map(Number);
  const reason = JSON.parse(String(stdout)).unexamined.at(-1)?.reason ?? 'read whole';
  return [
    name,
    (bytes.length / MB).toFixed(2),
    (user + system).toFixed(1),
    ((kibibytes * 1024) / MB).toFixed(0),
    reason,
  ];
});
printTable(['Input', 'MB', 'CPU seconds', 'Peak MB', 'Result'], rows);
