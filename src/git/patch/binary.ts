import { builtin } from '../../text/builtins.ts';
import { codeOf } from '../../text/errors.ts';
import type { Changes, Gap } from '../change.ts';
import type { Diff, FileIdentity } from '../file-change.ts';
import { readWholeFile } from '../whole-file.ts';
import type { BinaryPatch } from './base85.ts';
import { MAX_BINARY_BYTES } from './base85.ts';
import type { Blobs } from './diff.ts';

/** @limit All binary files in one patch, beyond 20 times their packed size | The rest are unexamined. */
const FREE_INFLATED_BYTES = 256 * 1024 * 1024;
const INFLATED_PER_BYTE = 20;

class TooLarge extends Error {}

/** Runs git's delta instructions. Without the base it gives the inserted bytes alone, and says if that is all. */
function applyDelta(delta: Buffer, base: Buffer | undefined, limit: number): { bytes: Buffer; whole: boolean } {
  let at = 0;
  const size = (): number => {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 128) {
      byte = delta.readUInt8(at++);
      value += (byte & 0x7f) * scale;
    }
    return value;
  };
  const operand = (present: number): number =>
    [0, 1, 2, 3].reduce((value, byte) => value + (present & (1 << byte) ? delta.readUInt8(at++) * 256 ** byte : 0), 0);

  const source = size() === base?.length ? base : undefined;
  const length = size();
  if (length > limit) throw new TooLarge();
  const result = Buffer.alloc(length);
  let written = 0;
  let whole = true;
  while (at < delta.length) {
    const instruction = delta.readUInt8(at++);
    if (instruction < 0x80) {
      written += delta.copy(result, written, at, at + instruction);
      at += instruction;
      continue;
    }
    const offset = operand(instruction & 0x0f);
    const count = operand((instruction >> 4) & 0x07) || 0x10000;
    if (source) written += source.copy(result, written, offset, offset + count);
    else whole = false;
  }
  return { bytes: result.subarray(0, written), whole };
}

/** Unpacks the binary files of one patch, within a budget that grows only with the patch's own size. */
export class BinaryReader {
  readonly #blobs: Blobs;
  #budget = FREE_INFLATED_BYTES;
  /** The last result, which the next commit of a series may build on. */
  #last: { blob: string | undefined; bytes: Buffer } | undefined;

  constructor(blobs: Blobs) {
    this.#blobs = blobs;
  }

  async *read(file: FileIdentity, patch: BinaryPatch, diff: Diff): Changes {
    const gap = (cause: Gap['cause'], reason: string): Gap[] => [
      { kind: 'gap', cause, reason, commit: file.commit, path: file.path },
    ];
    const { bytes, whole, error } = await this.#unpack(patch).then(
      (unpacked) => ({ ...unpacked, error: undefined }),
      (error: unknown) => ({ bytes: Buffer.alloc(0), whole: false, error }),
    );
    yield* readWholeFile(file, [bytes], diff);
    if (whole) return;
    if (error instanceof TooLarge || codeOf(error) === 'ERR_BUFFER_TOO_LARGE') {
      yield gap('limit', 'the binary file unpacks to more than the limit');
    } else if (error) {
      yield gap('unreadable', 'the binary data is damaged or cut off');
    } else {
      const base = `blob ${patch.oldBlob?.slice(0, 12)}`;
      yield gap('unreadable', `the binary change builds on ${base}; scan it in a checkout that has the base`);
    }
  }

  async #unpack(patch: BinaryPatch): Promise<{ bytes: Buffer; whole: boolean }> {
    const { inflateSync } = builtin('node:zlib');
    const deflated = patch.deflated();
    if (!deflated) throw new TooLarge();
    this.#budget += INFLATED_PER_BYTE * deflated.length;
    const limit = Math.min(MAX_BINARY_BYTES, this.#budget);
    if (patch.size > limit) throw new TooLarge();
    this.#budget -= patch.size;
    const size = Math.max(64, patch.size + 1);
    const inflated = inflateSync(deflated, { maxOutputLength: size, chunkSize: size });
    const result = patch.delta
      ? applyDelta(inflated, await this.#base(patch), limit)
      : { bytes: inflated, whole: true };
    if (patch.delta) this.#budget -= result.bytes.length;
    if (result.whole) this.#last = { blob: patch.newBlob, bytes: result.bytes };
    return result;
  }

  async #base({ oldBlob }: BinaryPatch): Promise<Buffer | undefined> {
    if (oldBlob === undefined) return undefined;
    return this.#last?.blob === oldBlob ? this.#last.bytes : this.#blobs.read(oldBlob);
  }
}
