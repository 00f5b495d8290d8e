import { crc32 } from 'node:zlib';
import xzDecompress from 'xz-decompress';
import { PIECE_BYTES } from '../../git/chunks.ts';
import type { ByteReader } from '../byte-reader.ts';
import { Spool } from '../spool.ts';
import type { Codec } from './compressed.ts';
import type { Meter } from './meter.ts';

const FOOTER_BYTES = 12;

/** Just past the first footer: a checksum, the six bytes that it covers, and `YZ`. */
function endOfStream(bytes: Buffer): number | undefined {
  for (let at = bytes.indexOf('YZ', FOOTER_BYTES - 2); at !== -1; at = bytes.indexOf('YZ', at + 1)) {
    if (bytes.readUInt32LE(at - 10) === crc32(bytes.subarray(at - 6, at))) return at + 2;
  }
  return undefined;
}

/** The library is given one stream and no more, since it would swallow the bytes that follow. */
function feed(input: ByteReader, meter: Meter): ReadableStream<Uint8Array> {
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const piece = (await input.peek(2 * FOOTER_BYTES)).subarray(0, PIECE_BYTES);
    if (piece.length === 0) throw new Error('it ends early');
    const end = endOfStream(piece);
    // The last bytes wait for the next piece, since they may be part of a footer.
    const taken = input.advance(end ?? piece.length - (piece.length < 2 * FOOTER_BYTES ? 0 : FOOTER_BYTES));
    meter.unpack(taken.length, 0);
    controller.enqueue(taken);
    if (end !== undefined) controller.close();
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

async function* decompress(input: ByteReader, meter: Meter): AsyncGenerator<Buffer> {
  for await (const chunk of new xzDecompress.XzReadableStream(feed(input, meter))) {
    meter.unpack(0, chunk.length);
    yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  }
}

export const xz: Codec = {
  opens: (head) => head.toString('latin1', 0, 5) === '\xfd7zXZ',
  async *unpack(input, meter) {
    // The library unpacks one stream at a time, so this one must end before another inside it can start.
    const spool = new Spool();
    try {
      const filled = spool.fill(decompress(input, meter));
      await filled.catch(() => undefined);
      yield* spool.pieces();
      await filled;
    } finally {
      spool.close();
    }
  },
};
