import type { Codec } from './compressed.ts';
import { inflate } from './inflate.ts';

const [HAS_CHECKSUM, HAS_EXTRA, HAS_NAME, HAS_COMMENT] = [2, 4, 8, 16];
const FIXED_HEADER_BYTES = 10;
const TRAILER_BYTES = 8;
const LONGEST_HEADER_BYTES = 128 * 1024;

/** RFC 1952. `zlib` would skip the name and the comment, and hide where the stream ends. */
function headerLength(head: Buffer): number {
  const flags = head.readUInt8(3);
  let length = FIXED_HEADER_BYTES;
  if (flags & HAS_EXTRA) length += 2 + head.readUInt16LE(length);
  for (const text of [HAS_NAME, HAS_COMMENT]) if (flags & text) length = head.indexOf(0, length) + 1 || Number.NaN;
  if (flags & HAS_CHECKSUM) length += 2;
  if (length <= head.length) return length;
  throw new Error('its header does not end');
}

export const gzip: Codec = {
  opens: (head) => head[0] === 0x1f && head[1] === 0x8b,
  async *unpack(input, meter, keep) {
    keep(input.advance(headerLength(await input.peek(LONGEST_HEADER_BYTES))).subarray(FIXED_HEADER_BYTES));
    yield* inflate(input, meter);
    if ((await input.take(TRAILER_BYTES)).length < TRAILER_BYTES) throw new Error('it ends early');
  },
};
