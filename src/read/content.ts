// Makes documents of one file's bytes: decodes text, and opens containers, however they are nested.

import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { mayRunAsSource } from '../git/binary.ts';
import { type Change, type Changes, type FileIdentity, type Gap, unreadable } from '../git/change.ts';
import type { Chunks } from '../git/chunks.ts';
import { ChangedFile, PART_BYTES } from '../git/file-change.ts';
import { readWholeFile, wholeFile } from '../git/whole-file.ts';
import { LimitReached } from '../text/budget.ts';
import { markedEncoding } from '../text/decode.ts';
import { messageOf } from '../text/errors.ts';
import { ByteReader } from './byte-reader.ts';
import { type Member, type Opener, Unsupported } from './containers/container.ts';
import { type Format, formatOf, lateFormatOf, ZIP } from './containers/formats.ts';
import { Allowance, Meter } from './containers/meter.ts';
import { endsInZip } from './containers/zip-end.ts';
import { inUtf8, withReadingsOfNuls } from './encoding.ts';
import { isOfficeMarkup, withWords } from './office.ts';
import { isBundle } from './sniff.ts';
import { Spool } from './spool.ts';

/** @limit Containers inside one another; a `.tar.gz` counts as two | The inner ones are unexamined. */
const MAX_DEPTH = 10;
const HEAD_BYTES = 8 * 1024;
/** What the one member of a compressed file is called once it is unpacked. */
const COMPRESSED_NAME = /\.(?:gz|bz2|xz|zstd?|br)$/i;

/** Reads text, or data that is no container. It may find a patch or a bundle there. */
export type PlainReader = (file: FileIdentity, input: ByteReader) => Changes;

/** Where in a nest of containers a file lies. */
interface Nest {
  depth: number;
  meter: Meter;
}

const gapAt = ({ path, commit, container }: FileIdentity, gap: Gap): Gap => ({ ...gap, path, commit, container });

const unsupported = ({ name }: Format): Unsupported => new Unsupported(`its format, ${name}, is not supported`);

function gapOfFailure(error: unknown): Gap {
  if (error instanceof LimitReached) return { kind: 'gap', cause: 'limit', reason: error.message };
  if (error instanceof Unsupported) return unreadable(error.message);
  return unreadable(`it is damaged or cut off (${error instanceof RangeError ? 'it ends early' : messageOf(error)})`);
}

function memberOf(file: FileIdentity, name: string, mode?: string, rulesOnly?: boolean): FileIdentity {
  const { commit, path, container = path, net } = file;
  const innerPath = name.replace(/^(?:\.\/)+/, '');
  rulesOnly ||= file.rulesOnly;
  return {
    commit,
    path: `${path}!${innerPath}`,
    status: 'added',
    mode,
    plain: true,
    container,
    innerPath,
    net,
    rulesOnly,
  };
}

/** A patch that is committed is a file like any other. */
async function* readAsItStands(file: FileIdentity, input: ByteReader): Changes {
  const isPacked = isBundle(await input.peek(HEAD_BYTES));
  yield* readWholeFile(file, input.pieces());
  if (isPacked) yield [gapAt(file, unreadable('it is a git bundle inside a change; scan it by itself'))];
}

export const unpackedName = (path: string): string => path.replace(COMPRESSED_NAME, '');

export const isEncodedOrPacked = (bytes: Buffer, path?: string): boolean =>
  markedEncoding(bytes)?.startsWith('utf-16') === true || formatOf(bytes, path) !== undefined;

/** Whether these bytes, which are all of a file, can go to the rules as they are. */
export const isPlainText = (bytes: Buffer): boolean => !bytes.includes(0) && !isEncodedOrPacked(bytes);

/** The same for a change, which has looked for a NUL already. */
export const isSelfEvident = (change: ChangedFile): boolean =>
  !change.hasNul && !isEncodedOrPacked(change.addition.bytes, change.path);

export class ContentReader {
  readonly #allowance: Allowance;
  readonly #readPlain: PlainReader;

  constructor(readPlain: PlainReader = readAsItStands, allowance = new Allowance()) {
    this.#readPlain = readPlain;
    this.#allowance = allowance;
  }

  async *read(file: FileIdentity, chunks: Chunks, nest?: Nest): Changes {
    const input = new ByteReader(chunks);
    try {
      const head = await input.peek(HEAD_BYTES);
      const format = formatOf(head, file.innerPath ?? file.path);
      if (format) yield* this.#readPacked(file, format, input, nest);
      else if (markedEncoding(head)?.startsWith('utf-16')) yield* this.#readWide(file, input, nest);
      else yield* this.#readUnpacked(file, input, nest);
    } finally {
      await input.close();
    }
  }

  async *#readUnpacked(file: FileIdentity, input: ByteReader, nest: Nest | undefined): Changes {
    for await (const batch of this.#readPlain(file, input)) {
      // The file itself comes alone in a batch. Anything else is from a patch in it, and has been made documents already.
      const [first] = batch;
      const isItself = batch.length === 1 && first instanceof ChangedFile && first.path === file.path;
      yield* isItself ? this.#readings(first, nest) : [batch];
    }
  }

  async *#readings(document: ChangedFile, nest: Nest | undefined): Changes {
    if (nest && isOfficeMarkup(document)) return yield await withWords(document);
    yield withReadingsOfNuls(document);
    const { bytes, part, whole } = document.addition;
    const late = document.hasNul && whole && lateFormatOf(bytes, document.path);
    if (late) return yield [gapAt(document, gapOfFailure(unsupported(late)))];
    if (!document.hasNul || !whole || part?.next || !endsInZip(bytes)) return;
    if (part) yield [gapAt(document, unreadable('it is a large file with a zip archive behind it'))];
    else yield* this.#open(document, ZIP, new ByteReader([bytes]), nest, false);
  }

  /** A shell runs the 8-bit lines of a file whatever mark it starts with, and `>>` appends them to UTF-16. */
  async *#readWide(file: FileIdentity, input: ByteReader, nest: Nest | undefined): Changes {
    const narrow = new Spool();
    try {
      yield* this.#readUnpacked(file, new ByteReader(inUtf8(input.pieces(), narrow)), nest);
      if (narrow.size > 0) yield* readWholeFile(file, narrow.pieces());
    } finally {
      narrow.close();
    }
  }

  async *#readPacked(file: FileIdentity, format: Format, input: ByteReader, nest: Nest | undefined): Changes {
    const head = await input.peek(HEAD_BYTES);
    const path = file.innerPath ?? file.path;
    const mayBeText = mayRunAsSource(head, path) || (!head.includes(0) && isUtf8(head) && !/\.pdf$/i.test(path));
    if (!mayBeText) return yield* this.#open(file, format, input, nest);
    // A script or a page can start like a container, and still be run or obeyed.
    const spool = new Spool();
    try {
      await spool.fill(input.pieces());
      for await (const batch of readWholeFile(file, spool.pieces())) yield batch.flatMap(withReadingsOfNuls);
      yield* this.#open(file, format, new ByteReader(spool.pieces()), nest, false);
    } finally {
      spool.close();
    }
  }

  async *#open(file: FileIdentity, format: Format, input: ByteReader, outer?: Nest, givesOwnBytes = true): Changes {
    const nest = { depth: (outer?.depth ?? 0) + 1, meter: outer?.meter ?? new Meter(this.#allowance, input) };
    if (!format.load || nest.depth > MAX_DEPTH) {
      if (givesOwnBytes) yield* readWholeFile(file, input.pieces());
      const failure = format.load
        ? new LimitReached(`containers are nested more than ${MAX_DEPTH} deep`)
        : unsupported(format);
      return yield [gapAt(file, gapOfFailure(failure))];
    }
    const own = new OwnBytes(file, givesOwnBytes);
    const open: Opener = await format.load();
    const gaps: Gap[] = [];
    for await (const entry of untilFailure(open(input, nest.meter), file, gaps)) {
      if (entry.kind === 'member') yield* this.#readMember(file, entry, nest);
      else if (entry.kind === 'unread')
        gaps.push(gapAt(entry.name ? memberOf(file, entry.name) : file, unreadable(entry.reason)));
      else if (own.add(entry.bytes)) yield own.take();
      if (nest.meter.exceeded) break;
    }
    if (nest.meter.exceeded)
      return yield outer ? own.take() : [...own.take(), gapAt(file, gapOfFailure(nest.meter.exceeded))];
    // What a failure left unread is still worth reading as bytes.
    for await (const piece of input.pieces()) if (own.add(piece)) yield own.take();
    yield [...own.take(), ...gaps];
  }

  async *#readMember(file: FileIdentity, { name, mode, content, rulesOnly }: Member, nest: Nest): Changes {
    const gaps: Gap[] = [];
    const named = name === undefined ? undefined : memberOf(file, name, mode, rulesOnly);
    const input = new ByteReader(untilFailure(content, named ?? file, gaps));
    const member = named ?? unpackedFile(file, await input.peek(HEAD_BYTES));
    yield* this.read(member, input.pieces(), nest);
    await input.close();
    if (gaps.length > 0 && !nest.meter.exceeded) yield gaps;
  }
}

/** Compression adds no step to the names inside an archive, as in `a.tgz!package/package.json`. */
function unpackedFile(file: FileIdentity, head: Buffer): FileIdentity {
  const path = file.innerPath ?? file.path;
  const unpacked = unpackedName(path);
  if (formatOf(head, unpacked)?.load) return { ...file, innerPath: unpacked };
  return { ...memberOf(file, posix.basename(unpacked), file.mode), innerPath: unpacked };
}

/** What came before damage still counts. */
async function* untilFailure<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  file: FileIdentity,
  gaps: Gap[],
): AsyncGenerator<Item> {
  try {
    yield* items;
  } catch (error) {
    gaps.push(gapAt(file, gapOfFailure(error)));
  }
}

/** Gathers the bytes of a container that belong to no member. They stand for the container itself. */
class OwnBytes {
  readonly #file: FileIdentity | undefined;
  readonly #pieces: Buffer[] = [];
  #size = 0;

  constructor(file: FileIdentity, isWanted: boolean) {
    this.#file = isWanted ? { ...file, opened: true } : undefined;
  }

  /** Says whether it is time to take them. */
  add(bytes: Buffer): boolean {
    if (this.#file) this.#size += bytes.length;
    if (this.#file) this.#pieces.push(bytes);
    return this.#size >= PART_BYTES;
  }

  take(): Change[] {
    const bytes = Buffer.concat(this.#pieces.splice(0));
    this.#pieces.push(Buffer.from(bytes.subarray(-HEAD_BYTES)));
    this.#size = 0;
    return this.#file ? [wholeFile(this.#file, bytes, true)] : [];
  }
}
