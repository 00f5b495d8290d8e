import type { ByteReader } from '../byte-reader.ts';
import { type Entries, type Entry, leftOver, type Opener } from './container.ts';
import type { Meter } from './meter.ts';

export interface Codec {
  /** Whether a stream starts here. */
  opens(head: Buffer): boolean;
  /** Unpacks one stream and leaves what follows it. It gives names and comments to `keep`. */
  unpack(input: ByteReader, meter: Meter, keep: (bytes: Buffer) => void): AsyncIterable<Buffer>;
}

const MAGIC_BYTES = 6;
const MAX_KEPT_BYTES = 16 * 1024 * 1024;

/** A compressed file has one member. Its streams may be joined end to end, and tools unpack them as one. */
export function openerOf(codec: Codec): Opener {
  return async function* open(input, meter): Entries {
    const own: Entry[] = [];
    let kept = 0;
    const keep = (bytes: Buffer): void => {
      kept += bytes.length;
      if (kept > MAX_KEPT_BYTES) throw new Error('its headers are too long');
      if (bytes.length > 0) own.push({ kind: 'own', bytes: Buffer.from(bytes) });
    };
    async function* content(): AsyncGenerator<Buffer> {
      do {
        meter.countMember();
        yield* codec.unpack(input, meter, keep);
      } while (codec.opens(await input.peek(MAGIC_BYTES)));
    }
    yield { kind: 'member', content: content() };
    yield* own;
    yield* leftOver(input.pieces());
  };
}
