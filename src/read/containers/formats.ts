import { isUtf8 } from 'node:buffer';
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
const BROTLI = compressed('Brotli');
const OPENPGP: Format = { name: 'OpenPGP message' };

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
  ['PAR1\x15', { name: 'Parquet' }],
  ['Obj\x01', { name: 'Avro' }],
  ['age-encryption.org/v1\n', { name: 'age encryption' }],
  ['-----BEGIN AGE ENCRYPTED FILE-----', { name: 'age encryption' }],
  ['-----BEGIN PGP MESSAGE-----', OPENPGP],
  ['Salted__', { name: 'OpenSSL encryption' }],
  ['\0GITCRYPT\0', { name: 'git-crypt' }],
  ['\x03\xd9\xa2\x9a', { name: 'KeePass' }],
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

/** RFC 9580: a session key for a public key or for a passphrase, in either framing, or compressed data. In hex. */
const OPENPGP_START =
  /^(?:(?:84..|85....|c1(?:[0-9ab].|[cd]...))(?:03.{16}(?:0[12]|1[029])|06(?:15|21)0[46])|(?:8c|c3)[0-7].(?:040[1-9a-d]0[0-4]|(?:05|06..)0[7-9a-d]0[1-3])|a3(?:01|0278|03425a))/;

/** Brotli has no magic, so only the name tells. `README.br` may be a text in Breton. */
function isBrotli(head: Buffer, path: string): boolean {
  if (!path.endsWith('.br') && !path.endsWith('.BR')) return false;
  const start = head.subarray(0, TAR_BLOCK_BYTES);
  return start.some((byte) => byte < 0x09) || (start.length < TAR_BLOCK_BYTES && !isUtf8(start));
}

const ISO_DESCRIPTOR_START = 0x8001;
const DMG_TRAILER_BYTES = 512;
const COMPOUND_FILE = 'd0cf11e0a1b11ae1';
/** The class of an installer's root storage, and the start of a cabinet. */
const INSTALLER_MARKS = ['84100c0000000000c000000000000046', '4d53434600000000'];
/** As makeself and its kin append them to a script. */
const PAYLOADS = MAGIC.flatMap(([start, { name }]) => (/^(?:gzip|bzip2|xz|zstd)$/.test(name) ? `\n${start}` : []));

/** A container that shows what it is only further into a binary file. None of these can be opened. */
export function lateFormatOf(bytes: Buffer, path: string): Format | undefined {
  const has = (text: string, at: number): boolean => at >= 0 && bytes.toString('latin1', at, at + text.length) === text;
  if (has('#!', 0) && PAYLOADS.some((start) => bytes.includes(start, 0, 'latin1')))
    return { name: 'self-extracting script' };
  if (has('CD001', ISO_DESCRIPTOR_START) || has('BEA01', ISO_DESCRIPTOR_START)) return { name: 'ISO image' };
  if (has('koly\0\0\0\x04', bytes.length - DMG_TRAILER_BYTES)) return { name: 'Apple disk image' };
  if (bytes.toString('hex', 0, 8) !== COMPOUND_FILE) return undefined;
  const isInstaller = /\.ms[imp]$/i.test(path) || INSTALLER_MARKS.some((mark) => bytes.includes(mark, 0, 'hex'));
  return isInstaller ? { name: 'Windows Installer' } : undefined;
}

/** The container that these bytes start. The path counts only for a format that has no magic. */
export function formatOf(head: Buffer, path = ''): Format | undefined {
  if (isTar(head)) return TAR;
  const known = BY_START.get(((head[0] as number) << 8) | (head[1] as number));
  const format = known?.find(([start]) => head.toString('latin1', 0, start.length) === start)?.[1];
  if (format) return format;
  if (isBrotli(head, path)) return BROTLI;
  if ((head[0] as number) >= 0x84 && OPENPGP_START.test(head.toString('hex', 0, 16))) return OPENPGP;
  return isEncryptedOffice(head) ? { name: 'encrypted Office' } : undefined;
}
