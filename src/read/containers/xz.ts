import xzDecompress from 'xz-decompress';
import { PIECE_BYTES } from '../../git/chunks.ts';
import type { ByteReader } from '../byte-reader.ts';
import { Spool } from '../spool.ts';
import type { Codec } from './compressed.ts';
import type { Meter } from './meter.ts';

const FOOTER_MAGIC = 'YZ';

/** The library ignores what follows a stream. It is fed up to each possible end, so that such bytes stay unread. */
function feed(input: ByteReader, meter: Meter): ReadableStream<Uint8Array> {
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const piece = (await input.peek(FOOTER_MAGIC.length)).subarray(0, PIECE_BYTES);
    if (piece.length === 0) throw new Error('it ends early');
    const footer = piece.indexOf(FOOTER_MAGIC);
    // The last byte waits for the next piece, since it may be half of a footer.
    const taken = input.advance(footer === -1 ? Math.max(1, piece.length - 1) : footer + FOOTER_MAGIC.length);
    meter.unpack(taken.length, 0);
    controller.enqueue(taken);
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
