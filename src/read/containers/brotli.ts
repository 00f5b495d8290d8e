import { constants, createBrotliDecompress } from 'node:zlib';
import { PIECE_BYTES } from '../../git/chunks.ts';
import type { Codec } from './compressed.ts';

export const brotli: Codec = {
  // Streams cannot be joined end to end.
  opens: () => false,
  async *unpack(input, meter) {
    const stream = createBrotliDecompress({ flush: constants.BROTLI_OPERATION_FLUSH, chunkSize: PIECE_BYTES });
    let counted = 0;
    const feed = async (): Promise<void> => {
      for (let ended = false; !ended && !stream.destroyed; ) {
        const piece = (await input.peek(1)).subarray(0, PIECE_BYTES);
        if (piece.length === 0) break;
        const before = stream.bytesWritten;
        await new Promise((resolve) => stream.write(piece, resolve));
        ended = input.advance(stream.bytesWritten - before).length < piece.length;
      }
      stream.end();
    };
    // A few bytes can unpack to gigabytes, so the output is pulled while a write is still under way.
    const feeding = feed().catch((error: Error) => stream.destroy(error));
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      meter.unpack(stream.bytesWritten - counted, chunk.length);
      counted = stream.bytesWritten;
      yield chunk;
    }
    await feeding;
  },
};
