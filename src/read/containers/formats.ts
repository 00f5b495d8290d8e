import { CODECS } from './codecs.ts';
import type { Opener } from './container.ts';

export interface Format {
  name: string;
  /** Loads the code that opens it. A format that is only recognised has none. */
  load?(): Promise<Opener>;
}

const compressed = (name: keyof typeof CODECS): Format => ({
  name,
  load: async () => (await import('./compressed.ts')).openerOf(await CODECS[name]()),
});

export const ZIP: Format = { name: 'zip', load: async () => (await import('./zip.ts')).openZip };
const TAR: Format = { name: 'tar', load: async () => (await import('./tar.ts')).openTar };
const PDF: Format = { name: 'PDF', load: async () => (await import('./pdf/open.ts')).openPdf };

/** How each starts, with one character for a byte. */
const MAGIC: [start: string, format: Format][] = [
  ['PK\x03\x04', ZIP],
  ['PK\x07\x08PK', ZIP],
  ['PK00PK', ZIP],
  ['\x1f\x8b\x08', compressed('gzip')],
  ...[...'123456789'].map((level): [string, Format] => [`BZh${level}1AY&SY`, compressed('bzip2')]),
  ['\xfd7zXZ\0', compressed('xz')],
  ['\x28\xb5\x2f\xfd', compressed('zstd')],
  ['P*M\x18', compressed('zstd')],
  ['%PDF-', PDF],
  ['7z\xbc\xaf\x27\x1c', { name: '7-Zip' }],
  ['Rar!\x1a\x07', { name: 'RAR' }],
  ['MSCF\0\0\0\0', { name: 'cabinet' }],
  ['\x04\x22\x4d\x18', { name: 'LZ4' }],
  ['LZIP\x01', { name: 'lzip' }],
  ['\x89LZO\0', { name: 'lzop' }],
  ['\x5d\0\0\x80\0', { name: 'LZMA' }],
  ['\x5d\0\0\0\x04', { name: 'LZMA' }],
  ['\x1f\x9d\x90', { name: 'compress' }],
  ['\xff\x06\0\0sNaPpY', { name: 'Snappy' }],
  ['!<arch>\ndebian', { name: 'Debian package' }],
  ['\xed\xab\xee\xdb', { name: 'RPM' }],
  ['xar!\0', { name: 'xar' }],
  ['hsqs', { name: 'SquashFS' }],
  ['PACK\0\0\0\x02', { name: 'git pack' }],
];

/** Filed under their first two bytes, since every added file is looked up. */
const BY_START = new Map<number, typeof MAGIC>();
for (const entry of MAGIC) {
  const key = (entry[0].charCodeAt(0) << 8) | entry[0].charCodeAt(1);
  BY_START.set(key, [...(BY_START.get(key) ?? []), entry]);
}

const TAR_BLOCK_BYTES = 512;
const [CHECKSUM_START, CHECKSUM_END] = [148, 156];

/** The oldest tar has no magic, so the checksum of the first header decides. */
function isTar(head: Buffer): boolean {
  if (head.length < TAR_BLOCK_BYTES || (head[CHECKSUM_END - 1] !== 0 && head[CHECKSUM_END - 2] !== 0)) return false;
  let sum = 0;
  for (let at = 0; at < TAR_BLOCK_BYTES; at++)
    sum += at >= CHECKSUM_START && at < CHECKSUM_END ? 0x20 : (head[at] as number);
  return sum === Number.parseInt(head.toString('latin1', CHECKSUM_START, CHECKSUM_END), 8);
}

/** An Office file with a password is a compound file that names a stream so. */
function isEncryptedOffice(head: Buffer): boolean {
  return (
    head[0] === 0xd0 && head[1] === 0xcf && /Encrypt(?:edPackage|ionInfo)/.test(head.toString('utf16le', 0, 65536))
  );
}

/** The container that these bytes start, whatever the file is called. */
export function formatOf(head: Buffer): Format | undefined {
  if (isTar(head)) return TAR;
  const known = BY_START.get(((head[0] as number) << 8) | (head[1] as number));
  const format = known?.find(([start]) => head.toString('latin1', 0, start.length) === start)?.[1];
  return format ?? (isEncryptedOffice(head) ? { name: 'encrypted Office' } : undefined);
}
