import { fromRandomAccessReaderPromise, getFileNameLowLevel, RandomAccessReader, type ZipFile } from 'yauzl';
import { messageOf } from '../../text/errors.ts';
import { ByteReader } from '../byte-reader.ts';
import { Spool } from '../spool.ts';
import { CODECS } from './codecs.ts';
import { type Entries, type Entry, leftOver, modeOf, Unsupported } from './container.ts';
import { inflate } from './inflate.ts';
import { MAX_MEMBERS, type Meter } from './meter.ts';
import { ZIP_TAIL_BYTES, zipEndIn } from './zip-end.ts';

const LOCAL_HEADER = 'PK\x03\x04';
const LOCAL_HEADER_BYTES = 30;
const [STORED, DEFLATED] = [0, 8];
const OTHER_METHODS: Record<number, keyof typeof CODECS | undefined> = { 12: 'bzip2', 93: 'zstd', 95: 'xz' };
const ENCRYPTED = 1;
const [FILE_TYPE, SYMLINK] = [0o170000, 0o120000];

/** A member as the archive's directory lists it. Offsets count from the start of the spool. */
interface Listed {
  name: string;
  rawName: string;
  mode: string;
  offset: number;
  method: number;
  packedSize: number;
  size: number;
  encrypted: boolean;
}

/** Shows yauzl the archive alone, without a program in front of it or bytes behind it. */
class Window extends RandomAccessReader {
  readonly #spool: Spool;
  readonly #start: number;

  constructor(spool: Spool, start: number) {
    super();
    this.#spool = spool;
    this.#start = start;
  }

  override read(buffer: Buffer, offset: number, length: number, position: number, done: (error: null) => void): void {
    const copied = this.#spool.read(this.#start + position, this.#start + position + length).copy(buffer, offset);
    (done as (error: null, length: number) => void)(null, copied);
  }
}

async function list(zip: ZipFile, start: number, listed: Listed[]): Promise<void> {
  for await (const entry of zip.eachEntry()) {
    // The meter refuses the last of these, once the others have been read.
    if (listed.length > MAX_MEMBERS) return;
    const unix = entry.externalFileAttributes >>> 16;
    listed.push({
      name: getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false),
      rawName: entry.fileNameRaw.toString('latin1'),
      mode: modeOf(unix, (unix & FILE_TYPE) === SYMLINK),
      offset: start + entry.relativeOffsetOfLocalHeader,
      method: entry.compressionMethod,
      packedSize: entry.compressedSize,
      size: entry.uncompressedSize,
      encrypted: entry.isEncrypted(),
    });
  }
}

/** The header in front of a member's data, which tools that unpack a stream go by. */
function localHeader(spool: Spool, offset: number): (Listed & { dataStart: number }) | undefined {
  const header = spool.read(offset, offset + LOCAL_HEADER_BYTES);
  if (header.length < LOCAL_HEADER_BYTES || header.toString('latin1', 0, 4) !== LOCAL_HEADER) return undefined;
  const nameEnd = offset + LOCAL_HEADER_BYTES + header.readUInt16LE(26);
  const name = spool.read(offset + LOCAL_HEADER_BYTES, nameEnd);
  return {
    name: name.toString(),
    rawName: name.toString('latin1'),
    mode: modeOf(0, false),
    offset,
    method: header.readUInt16LE(8),
    packedSize: header.readUInt32LE(18),
    size: header.readUInt32LE(22),
    encrypted: (header.readUInt16LE(6) & ENCRYPTED) !== 0,
    dataStart: nameEnd + header.readUInt16LE(28),
  };
}

async function* unpack({ method, encrypted }: Listed, packed: ByteReader, meter: Meter): AsyncGenerator<Buffer> {
  const codec = OTHER_METHODS[method];
  if (encrypted) throw new Unsupported('it is encrypted');
  if (method === STORED) yield* packed.pieces();
  else if (method === DEFLATED) yield* inflate(packed, meter);
  else if (codec) yield* (await CODECS[codec]()).unpack(packed, meter, () => undefined);
  else throw new Unsupported(`it is packed by zip method ${method}, which is not supported`);
}

async function* contentOf(member: Listed, packed: ByteReader, meter: Meter): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const piece of unpack(member, packed, meter)) {
    size += piece.length;
    yield piece;
  }
  if (size !== member.size || packed.position !== member.packedSize) throw new Error('its size is not as listed');
}

function* ownBytes(spool: Spool, start: number, end: number): Generator<Entry> {
  for (const bytes of spool.pieces(start, end)) yield { kind: 'own', bytes };
}

/** Bytes between members. They hold members of their own where the directory is lost or leaves some out. */
async function* between(spool: Spool, start: number, end: number, meter: Meter): Entries {
  let at = start;
  for (
    let offset = spool.indexOf(LOCAL_HEADER, at, end);
    offset !== -1;
    offset = spool.indexOf(LOCAL_HEADER, at, end)
  ) {
    const local = localHeader(spool, offset);
    if (!local || local.dataStart > end) break;
    meter.countMember();
    yield* ownBytes(spool, at, local.dataStart);
    const dataEnd = local.method === DEFLATED ? end : Math.min(end, local.dataStart + local.packedSize);
    const packed = new ByteReader(spool.pieces(local.dataStart, dataEnd));
    yield { kind: 'member', name: local.name, mode: local.mode, content: unpack(local, packed, meter) };
    at = local.dataStart + packed.position;
  }
  yield* ownBytes(spool, at, end);
}

async function* members(spool: Spool, listed: Listed[], end: number, meter: Meter): Entries {
  let at = 0;
  for (const member of listed.sort((one, other) => one.offset - other.offset)) {
    meter.countMember();
    const { name, mode, offset, packedSize } = member;
    const local = localHeader(spool, offset);
    if (!local || offset < at) {
      yield { kind: 'unread', name, reason: 'it is missing, or overlaps another member' };
      continue;
    }
    if (offset > at) yield* between(spool, at, offset, meter);
    yield* ownBytes(spool, offset, local.dataStart);
    at = local.dataStart + packedSize;
    if (
      local.rawName.replaceAll('\\', '/') !== member.rawName.replaceAll('\\', '/') ||
      local.method !== member.method
    ) {
      yield { kind: 'unread', name, reason: 'its own header disagrees with the directory of the archive' };
    }
    if (packedSize === 0) continue;
    const content = contentOf(member, new ByteReader(spool.pieces(local.dataStart, at)), meter);
    yield { kind: 'member', name, mode, content };
  }
  yield* between(spool, at, end, meter);
}

/** Where the archive starts and ends. A self-extracting one has a program in front, which its offsets may not count. */
function extentOf(spool: Spool): { start: number; end: number } {
  const tailStart = Math.max(0, spool.size - ZIP_TAIL_BYTES);
  const tail = spool.read(tailStart, spool.size);
  const record = zipEndIn(tail);
  if (!record) throw new Error('its directory is missing');
  const directoryEnd = tail.readUInt32LE(record.at + 12) + tail.readUInt32LE(record.at + 16);
  const isZip64 = tail.toString('latin1', Math.max(0, record.at - 20), Math.max(0, record.at - 16)) === 'PK\x06\x07';
  return { start: isZip64 ? 0 : Math.max(0, tailStart + record.at - directoryEnd), end: tailStart + record.end };
}

export async function* openZip(input: ByteReader, meter: Meter): Entries {
  const spool = new Spool();
  try {
    await spool.fill(input.pieces());
    const listed: Listed[] = [];
    let end = spool.size;
    try {
      const extent = extentOf(spool);
      end = extent.end;
      const options = { decodeStrings: false, validateEntrySizes: false };
      const zip = await fromRandomAccessReaderPromise(new Window(spool, extent.start), end - extent.start, options);
      await list(zip, extent.start, listed);
    } catch (error) {
      yield { kind: 'unread', reason: `it is damaged or cut off (${messageOf(error)})` };
    }
    yield* members(spool, listed, end, meter);
    yield* leftOver(spool.pieces(end));
  } finally {
    spool.close();
  }
}
