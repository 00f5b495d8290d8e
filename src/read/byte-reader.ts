import { type Chunks, iteratorOf } from '../git/chunks.ts';

const EMPTY: Buffer = Buffer.alloc(0);

/** Reads a stream in the amounts that a file format asks for. */
export class ByteReader {
  /** How many bytes have been taken. */
  position = 0;
  readonly #source: Iterator<Buffer> | AsyncIterator<Buffer>;
  #unread = EMPTY;

  constructor(chunks: Chunks) {
    this.#source = iteratorOf(chunks);
  }

  /** The next bytes, which stay unread: at least `length` of them, unless the stream ends first. */
  async peek(length: number): Promise<Buffer> {
    if (this.#unread.length >= length) return this.#unread;
    const pieces = this.#unread.length > 0 ? [this.#unread] : [];
    // Twice as much, so that a caller who advances in small steps does not cause a copy at each.
    for (let size = this.#unread.length; size < 2 * length; ) {
      const { done, value } = await this.#source.next();
      if (done) break;
      pieces.push(value);
      size += value.length;
    }
    this.#unread = pieces.length > 1 ? Buffer.concat(pieces) : (pieces[0] ?? EMPTY);
    return this.#unread;
  }

  /** Takes bytes that `peek` has shown. */
  advance(length: number): Buffer {
    const taken = this.#unread.subarray(0, length);
    this.#unread = this.#unread.subarray(taken.length);
    this.position += taken.length;
    return taken;
  }

  async take(length: number): Promise<Buffer> {
    await this.peek(length);
    return this.advance(length);
  }

  async *pieces(length = Number.POSITIVE_INFINITY): AsyncGenerator<Buffer> {
    for (const end = this.position + length; this.position < end && (await this.peek(1)).length > 0; ) {
      yield this.advance(end - this.position);
    }
  }

  async close(): Promise<void> {
    await this.#source.return?.();
  }
}
