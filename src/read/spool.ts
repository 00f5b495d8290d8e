import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Chunks, PIECE_BYTES } from '../git/chunks.ts';
import { makeTemporaryFolder, removeTemporaryFolder } from '../text/temporary.ts';

const IN_MEMORY_BYTES = 16 * 1024 * 1024;

/** The file loses its name at once, so that not even a killed process leaves it behind. */
function openNamelessFile(): number {
  const folder = makeTemporaryFolder('sallyport-');
  try {
    return openSync(join(folder, 'spool'), 'w+', 0o600);
  } finally {
    removeTemporaryFolder(folder);
  }
}

/** Keeps a stream that must be read twice or out of order: in memory, or in a temporary file if it is large. */
export class Spool {
  size = 0;
  #held: Buffer[] = [];
  #descriptor: number | undefined;

  append(chunk: Buffer): void {
    this.#held.push(chunk);
    this.size += chunk.length;
    if (this.size <= IN_MEMORY_BYTES) return;
    this.#descriptor ??= openNamelessFile();
    for (const piece of this.#held.splice(0)) writeFileSync(this.#descriptor, piece);
  }

  async fill(chunks: Chunks): Promise<void> {
    for await (const chunk of chunks) this.append(chunk);
  }

  read(start: number, end: number): Buffer {
    if (this.#descriptor === undefined) {
      if (this.#held.length !== 1) this.#held = [Buffer.concat(this.#held)];
      return (this.#held[0] as Buffer).subarray(start, end);
    }
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, this.size) - start));
    return bytes.subarray(0, readSync(this.#descriptor, bytes, 0, bytes.length, start));
  }

  *pieces(start = 0, end = this.size): Generator<Buffer> {
    for (let at = start; at < Math.min(end, this.size); at += PIECE_BYTES) {
      yield this.read(at, Math.min(end, at + PIECE_BYTES));
    }
  }

  indexOf(sought: string, start: number, end = this.size): number {
    for (let at = start; at < end; at += PIECE_BYTES) {
      const found = this.read(at, Math.min(end, at + PIECE_BYTES + sought.length)).indexOf(sought, 0, 'latin1');
      if (found !== -1) return at + found;
    }
    return -1;
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    this.#held = [];
  }
}
