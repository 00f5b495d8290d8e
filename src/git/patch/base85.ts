import { PIECE_BYTES } from '../chunks.ts';

/** @limit A binary file in a patch, unpacked | The file is unexamined. */
export const MAX_BINARY_BYTES = 64 * 1024 * 1024;

const ALPHABET = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const DIGITS = new Uint8Array(256);
for (let digit = 0; digit < ALPHABET.length; digit++) DIGITS[ALPHABET.charCodeAt(digit)] = digit;
const MAX_LINE_BYTES = 52;

/** A data line starts with a letter that gives its length: A to Z for 1 to 26 bytes, a to z for 27 to 52. */
function lengthOf(letter: number): number {
  if (letter >= 0x41 && letter <= 0x5a) return letter - 0x40;
  return letter >= 0x61 && letter <= 0x7a ? letter - 0x46 : 0;
}

/** What follows "GIT binary patch": the deflated new content or a delta, then the same for the way back, unused. */
export class BinaryPatch {
  readonly oldBlob: string | undefined;
  readonly newBlob: string | undefined;
  delta = false;
  size = 0;
  #sections = 0;
  #inSection = false;
  #full: Buffer[] = [];
  #piece = Buffer.allocUnsafe(1024);
  #used = 0;
  #length = 0;

  constructor(oldBlob: string | undefined, newBlob: string | undefined) {
    this.oldBlob = oldBlob;
    this.newBlob = newBlob;
  }

  /** Takes lines for as long as they belong to it, and says where it stopped. */
  read(block: Buffer, text: string, start: number): number {
    let at = start;
    while (at < text.length) {
      const end = text.indexOf('\n', at) + 1;
      const stop = block[end - 2] === 0x0d ? end - 2 : end - 1;
      if (end === 0) break;
      if (stop <= at) this.#inSection = false;
      else if (!(this.#inSection ? this.#takeData(block, at, stop) : this.#takeHeading(text.slice(at, stop)))) break;
      at = end;
    }
    return at;
  }

  /** Nothing if there was too much to keep. */
  deflated(): Buffer | undefined {
    if (this.#length > MAX_BINARY_BYTES) return undefined;
    const pieces = [...this.#full, this.#piece.subarray(0, this.#used)];
    this.#full = [];
    return Buffer.concat(pieces);
  }

  #takeHeading(line: string): boolean {
    const heading = /^(literal|delta) (\d{1,15})$/.exec(line);
    if (!heading || this.#sections === 2) return false;
    this.#inSection = true;
    if (++this.#sections === 1) [this.delta, this.size] = [heading[1] === 'delta', Number(heading[2])];
    return true;
  }

  #takeData(block: Buffer, start: number, stop: number): boolean {
    const length = lengthOf(block[start] as number);
    if (length === 0 || stop - start - 1 !== Math.ceil(length / 4) * 5) return false;
    if (this.#sections > 1 || this.#length > MAX_BINARY_BYTES) return true;
    if (this.#used + MAX_LINE_BYTES > this.#piece.length) {
      this.#full.push(this.#piece.subarray(0, this.#used));
      this.#piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, 4 * this.#piece.length));
      this.#used = 0;
    }
    const piece = this.#piece;
    for (let from = start + 1, to = this.#used; from < stop; to += 4) {
      let word = 0;
      for (const last = from + 5; from < last; from++) {
        word = (Math.imul(word, 85) + (DIGITS[block[from] as number] as number)) | 0;
      }
      piece[to] = word >>> 24;
      piece[to + 1] = word >>> 16;
      piece[to + 2] = word >>> 8;
      piece[to + 3] = word;
    }
    this.#used += length;
    this.#length += length;
    return true;
  }
}
