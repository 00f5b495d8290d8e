import { constants, createInflateRaw, inflateRawSync } from 'node:zlib';
import { PIECE_BYTES } from '../../git/chunks.ts';
import type { ByteReader } from '../byte-reader.ts';
import type { Meter } from './meter.ts';

/** Inflated, this is at most 16 MiB. */
const AT_ONCE_BYTES = 16 * 1024;
/** A stream that is cut off gives what it holds, and the caller misses what should follow it. */
const finishFlush = constants.Z_SYNC_FLUSH;

/** Most members are small, and a stream would cost them ten times as much. */
function inflateAtOnce(input: ByteReader, packed: Buffer, meter: Meter): Buffer {
  const options = { finishFlush, info: true };
  const { buffer, engine } = inflateRawSync(packed, options) as unknown as {
    buffer: Buffer;
    engine: { bytesWritten: number };
  };
  meter.unpack(input.advance(engine.bytesWritten).length, buffer.length);
  return buffer;
}

/** One deflate stream. What follows it stays unread. */
export async function* inflate(input: ByteReader, meter: Meter): AsyncGenerator<Buffer> {
  const head = await input.peek(AT_ONCE_BYTES);
  if (head.length < AT_ONCE_BYTES) return yield inflateAtOnce(input, head, meter);
  const stream = createInflateRaw({ finishFlush, chunkSize: PIECE_BYTES });
  const output: Buffer[] = [];
  stream.on('data', (chunk: Buffer) => output.push(chunk));
  let settle: (error?: Error | null) => void = () => undefined;
  stream.on('error', (error) => settle(error));
  try {
    for (let ended = false; !ended; ) {
      const piece = (await input.peek(1)).subarray(0, AT_ONCE_BYTES);
      const before = stream.bytesWritten;
      const error = await new Promise((resolve) => {
        settle = resolve;
        stream.write(piece, resolve);
      });
      while (stream.read() !== null);
      const used = input.advance(stream.bytesWritten - before).length;
      meter.unpack(used, 0);
      for (const chunk of output.splice(0)) {
        meter.unpack(0, chunk.length);
        yield chunk;
      }
      if (error) throw error;
      ended = used < piece.length || used === 0;
    }
  } finally {
    stream.destroy();
  }
}
