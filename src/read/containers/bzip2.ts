import decoder from 'unbzip2-stream/lib/bzip2.js';
import { PIECE_BYTES } from '../../git/chunks.ts';
import type { Codec } from './compressed.ts';

// The package's stream gathers each block in an array of numbers, which a crafted block grows to 360 MB. So its decoder
// is driven from here, one block at a time.

const BLOCK_UNIT = 100_000;
/** 900,000 symbols of at most 20 bits, and their tables. */
const LARGEST_BLOCK_BYTES = 2_400_000;

class Bits {
  bytes: Buffer = Buffer.alloc(0);
  at = 0;

  /** `null` skips to the next whole byte. */
  readonly read = (count: number | null): number => {
    const end = count === null ? (this.at + 7) & ~7 : this.at + count;
    if (end > 8 * this.bytes.length) throw new Error('it ends early');
    let value = 0;
    for (; this.at < end; this.at++)
      value = (value << 1) | (((this.bytes[this.at >> 3] as number) >> (~this.at & 7)) & 1);
    return value;
  };
}

class Output {
  readonly #pieces: Buffer[] = [];
  #piece = Buffer.allocUnsafe(PIECE_BYTES);
  #size = 0;

  readonly write = (byte: number): void => {
    this.#piece[this.#size++] = byte;
    if (this.#size === PIECE_BYTES) this.#flush();
  };

  take(): Buffer[] {
    if (this.#size > 0) this.#flush();
    return this.#pieces.splice(0);
  }

  #flush(): void {
    this.#pieces.push(Buffer.from(this.#piece.subarray(0, this.#size)));
    this.#size = 0;
  }
}

export const bzip2: Codec = {
  opens: (head) => head.toString('latin1', 0, 3) === 'BZh',
  async *unpack(input, meter) {
    const [bits, output] = [new Bits(), new Output()];
    bits.bytes = await input.peek(LARGEST_BLOCK_BYTES);
    const block = new Int32Array(BLOCK_UNIT * decoder.header(bits.read));
    for (let checksum: number | null = 0; checksum !== null; ) {
      bits.bytes = await input.peek(LARGEST_BLOCK_BYTES);
      checksum = decoder.decompress(bits.read, output.write, block, block.length, checksum);
      meter.unpack(input.advance(bits.at >> 3).length, 0);
      bits.at &= 7;
      for (const piece of output.take()) {
        meter.unpack(0, piece.length);
        yield piece;
      }
    }
  },
};
