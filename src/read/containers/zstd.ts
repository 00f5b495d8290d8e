import { Decompress } from 'fzstd';
import type { Codec } from './compressed.ts';
import { Unsupported } from './container.ts';

// RFC 8878. The library is given one block at a time, since it would unpack all that it has before it could be stopped.

/** @limit Window of a zstd stream, which is 8 MiB at level 19 | The file is unexamined. */
const MAX_WINDOW_BYTES = 32 * 1024 * 1024;
const LONGEST_HEADER_BYTES = 18;
const BLOCK_HEADER_BYTES = 3;
const RUN_LENGTH_BLOCK = 1;
const CHECKSUM_BYTES = 4;
/** The library moves its whole window after each block, about this many times faster than it unpacks. */
const WINDOW_DISCOUNT = 64;

const isSkippable = (head: Buffer): boolean => head.readUInt32LE(0) >>> 4 === 0x184d2a5;

function frameHeader(head: Buffer): { length: number; window: number; hasChecksum: boolean } {
  const flags = head.readUInt8(4);
  const isSingleSegment = (flags & 0x20) !== 0;
  if (flags & 3) throw new Unsupported('it needs a zstd dictionary');
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
  const descriptor = head.readUInt8(5);
  const window = isSingleSegment
    ? head.readUIntLE(5, Math.min(sizeBytes, 6))
    : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  return { length: (isSingleSegment ? 5 : 6) + sizeBytes, window, hasChecksum: (flags & 4) !== 0 };
}

export const zstd: Codec = {
  opens: (head) => head.length >= 4 && (head.readUInt32LE(0) === 0xfd2fb528 || isSkippable(head)),
  async *unpack(input, meter, keep) {
    const head = await input.peek(LONGEST_HEADER_BYTES);
    if (isSkippable(head)) {
      for await (const piece of input.pieces(input.advance(8).readUInt32LE(4))) keep(piece);
      return;
    }
    const { length, window, hasChecksum } = frameHeader(head);
    if (window > MAX_WINDOW_BYTES) throw new Unsupported('its zstd window is larger than the limit');
    const output: Buffer[] = [];
    const decoder = new Decompress((block) => output.push(Buffer.from(block)));
    for (let start = length, isLast = false; !isLast; start = 0) {
      const header = (await input.peek(start + BLOCK_HEADER_BYTES)).readUIntLE(start, BLOCK_HEADER_BYTES);
      isLast = (header & 1) === 1;
      const size = ((header >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3;
      const block = await input.take(start + BLOCK_HEADER_BYTES + size + (isLast && hasChecksum ? CHECKSUM_BYTES : 0));
      decoder.push(block, isLast);
      const unpacked = Buffer.concat(output.splice(0));
      meter.unpack(block.length, Math.max(unpacked.length, window / WINDOW_DISCOUNT));
      yield unpacked;
    }
  },
};
