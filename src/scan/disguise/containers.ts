import { LimitReached } from '../../text/budget.ts';
import { builtin } from '../../text/builtins.ts';
import { decodeText, markedEncoding } from '../../text/decode.ts';
import { codeOf } from '../../text/errors.ts';
import type { Revealer, View } from './view.ts';

/** @limit Compressed data inside an encoded text, once inflated | The text is unexamined. */
const MAX_INFLATED_BYTES = 32 * 1024 * 1024;
const ZLIB_LEVELS = [0x01, 0x5e, 0x9c, 0xda];

function isCompressed(bytes: Uint8Array): boolean {
  if (bytes[0] === 0x78) return ZLIB_LEVELS.includes(bytes[1] as number);
  return bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 0x08;
}

const ZIP_MEMBER = 'PK\x03\x04';
/** Anything shorter is a magic number that code quotes. */
const SHORTEST_ARCHIVE_BYTES = 32;
const ZIP_HEADER_BYTES = 30;
const [STORED, DEFLATED] = [0, 8];
/** By their first four bytes. Only the reader has the code for these, or nobody has. */
const UNOPENED = new Map([
  [0xfd377a58, 'xz'],
  [0x28b52ffd, 'zstd'],
  [0x377abcaf, '7-Zip'],
  [0x52617221, 'RAR'],
]);

const magicOf = (bytes: Uint8Array): number =>
  (((bytes[0] as number) << 24) | ((bytes[1] as number) << 16) | ((bytes[2] as number) << 8) | (bytes[3] as number)) >>>
  0;
const isZip = (bytes: Uint8Array): boolean => magicOf(bytes) === 0x504b0304;

function unopenedFormatOf(bytes: Uint8Array): string | undefined {
  const magic = magicOf(bytes);
  return magic >>> 8 === 0x425a68 && bytes[4] === 0x31 && bytes[5] === 0x41 ? 'bzip2' : UNOPENED.get(magic);
}

/** As PowerShell's -EncodedCommand has it. */
function startsWide(bytes: Uint8Array): boolean {
  return [0, 1].some((nul) => [0, 2, 4].every((at) => bytes[at + nul] === 0 && bytes[at + 1 - nul] !== 0));
}

const isMarkedWide = (bytes: Uint8Array): boolean => markedEncoding(bytes)?.startsWith('utf-16') === true;

/** Whether decoded bytes that are no UTF-8 hold text all the same. */
export function isContainer(bytes: Uint8Array): boolean {
  if (bytes.length < 6) return false;
  if (isZip(bytes) || unopenedFormatOf(bytes)) return true;
  // Nearly every text ends here.
  if ((bytes[0] as number) >= 0x20 && (bytes[0] as number) < 0x78 && bytes[1] !== 0) return false;
  return isCompressed(bytes) || isMarkedWide(bytes) || startsWide(bytes);
}

function inflate(bytes: Buffer, method: 'unzipSync' | 'inflateRawSync', room = MAX_INFLATED_BYTES): Buffer | undefined {
  const zlib = builtin('node:zlib');
  try {
    // A stream that is cut off still gives up what it holds.
    return zlib[method](bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH, maxOutputLength: Math.max(1, room) });
  } catch (error) {
    if (codeOf(error) !== 'ERR_BUFFER_TOO_LARGE') return undefined;
    throw new LimitReached(`compressed data in it inflates to more than ${MAX_INFLATED_BYTES / 1024 / 1024} MiB`);
  }
}

/** Goes by the members' own headers, since a hunk or a quotation may lack the directory at the end. */
function membersOf(zip: Buffer): Buffer[] {
  const members: Buffer[] = [];
  let room = MAX_INFLATED_BYTES;
  for (let at = 0; at >= 0 && at + ZIP_HEADER_BYTES <= zip.length; ) {
    const [isEncrypted, method] = [zip.readUInt16LE(at + 6) & 1, zip.readUInt16LE(at + 8)];
    if (isEncrypted || (method !== STORED && method !== DEFLATED)) {
      throw new LimitReached('it holds an encoded zip archive that is encrypted or packed by an unsupported method');
    }
    const start = at + ZIP_HEADER_BYTES + zip.readUInt16LE(at + 26) + zip.readUInt16LE(at + 28);
    // The size is zero if it follows the data, and all ones in Zip64.
    const size = zip.readUInt32LE(at + 18) % 0xffffffff;
    at = zip.indexOf(ZIP_MEMBER, start + size, 'latin1');
    const data = zip.subarray(start, size > 0 ? start + size : at < 0 ? undefined : at);
    const member = method === STORED ? data : inflate(data, 'inflateRawSync', room);
    if (member?.length) members.push(member);
    room -= member?.length ?? 0;
  }
  return members;
}

/** What another disguise, such as base64, hid in compressed form or in UTF-16. A file of that kind is opened by the reader. */
export const containers: Revealer = {
  anchors: [],
  reveal(bytes, _hits, isView): View[] {
    if (!isContainer(bytes)) return [];
    const whole = { start: 0, end: bytes.length };
    if (isView && isZip(bytes))
      return membersOf(bytes).map((member) => ({ disguise: 'zip', bytes: member, source: () => whole }));
    const unopened = isView && bytes.length >= SHORTEST_ARCHIVE_BYTES && unopenedFormatOf(bytes);
    if (unopened) throw new LimitReached(`it holds encoded ${unopened} data; decode that to a file and scan it`);
    const isWide = isMarkedWide(bytes);
    const opened = isWide ? Buffer.from(decodeText(bytes)) : isCompressed(bytes) && inflate(bytes, 'unzipSync');
    return opened ? [{ disguise: isWide ? 'UTF-16' : 'gzip', bytes: opened, source: () => whole }] : [];
  },
};
