import xzDecompress from 'xz-decompress';
import { PIECE_BYTES } from '../../git/chunks.ts';
import { messageOf } from '../../text/errors.ts';
import type { ByteReader } from '../byte-reader.ts';
import { Spool } from '../spool.ts';
import type { Codec } from './compressed.ts';
import { FOLLOWED, Unsupported } from './container.ts';
import type { Meter } from './meter.ts';

/** By the codes of XZ Embedded, which the library is built from. */
const FAILURES: Record<string, string | undefined> = {
  4: 'its xz dictionary is larger than the limit',
  5: FOLLOWED,
  6: 'it uses an xz filter or check that is not supported',
};

/** The library reads on through streams that are joined, up to the end of the input. */
async function* decompress(input: ByteReader, meter: Meter, keep: (bytes: Buffer) => void): AsyncGenerator<Buffer> {
  let piece: Buffer = Buffer.alloc(0);
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    if ((await input.peek(1)).length === 0) return controller.close();
    piece = input.advance(PIECE_BYTES);
    meter.unpack(piece.length, 0);
    controller.enqueue(piece);
  };
  try {
    for await (const chunk of new xzDecompress.XzReadableStream(new ReadableStream({ pull }, { highWaterMark: 0 }))) {
      meter.unpack(0, chunk.length);
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    }
  } catch (error) {
    const code = /error code (\d+)/.exec(messageOf(error))?.[1];
    if (code === undefined) throw error;
    keep(piece);
    throw FAILURES[code] ? new Unsupported(FAILURES[code]) : new Error('its data is not sound xz');
  }
}

export const xz: Codec = {
  opens: (head) => head.toString('latin1', 0, 5) === '\xfd7zXZ',
  async *unpack(input, meter, keep) {
    // The library unpacks one file at a time, so this one must end before another inside it can start.
    const spool = new Spool();
    try {
      const filled = spool.fill(decompress(input, meter, keep));
      await filled.catch(() => undefined);
      yield* spool.pieces();
      await filled;
    } finally {
      spool.close();
    }
  },
};
