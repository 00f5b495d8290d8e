import { countLineBreaks } from '../../text/lines.ts';
import { isBinary } from '../binary.ts';
import { type Addition, overlapStart, PART_BYTES, type Run, runsAfter } from '../file-change.ts';

const [NEWLINE, RETURN, SPACE, PLUS, MINUS, BACKSLASH] = [0x0a, 0x0d, 0x20, 0x2b, 0x2d, 0x5c];
const HUNK_HEADER = /@@ -\d{1,10}(?:,(\d{1,10}))? \+(\d{1,10})(?:,(\d{1,10}))? @@/y;
const MERGE_HUNK_HEADER = /@(@{2,999}) [-\d, ]{1,20000} \+(\d{1,10})(?:,\d{1,10})? @/y;
const MERGE_MARKS = /[ +-]{0,999}/y;
export const NO_NEWLINE = '\\ No newline at end of file';

/**
 * The hot path: walks the hunks of one file after another and packs their added lines together. A block of input is
 * searched as a Latin-1 string and copied within one buffer, so a line costs two native calls and no allocation.
 */
export class HunkReader {
  /** The file's hunks as written, until they outgrow a part. */
  written: string | undefined = '';
  /** Lines added since the caller last set this. */
  insertions = 0;
  /** Whether a hunk of this file held fewer lines than its header said. */
  short = false;
  /** Lines that git skips as if they said "No newline at end of file". */
  remarks = '';
  /** Whether a line of this file's hunks holds a NUL. */
  hasNul = false;
  /** The added bytes so far, and behind them a copy of the block. */
  #store = Buffer.alloc(0);
  #blockAt = 0;
  #block = '';
  #size = 0;
  #runs: Run[] = [];
  #addedLines = 0;
  /** Set once the file has outgrown a part. */
  #binary: boolean | undefined;
  #blockHasNul = false;
  /** Whether the hunk has added or removed a line yet. */
  #changes = false;
  #oldLeft = 0;
  #newLeft = 0;
  #line = 1;
  #lineAfterRun = -1;
  #mergeParents = 0;
  #lastWasAdded = false;

  load(block: Buffer, text: string): void {
    // Every byte of the block may be added.
    this.#blockAt = this.#size + block.length;
    if (this.#store.length < this.#blockAt + block.length) {
      const larger = Buffer.allocUnsafe(2 * (this.#blockAt + block.length));
      this.#store.copy(larger, 0, 0, this.#size);
      this.#store = larger;
    }
    this.#store.set(block, this.#blockAt);
    this.#block = text;
    this.#blockHasNul = block.includes(0);
  }

  get inHunk(): boolean {
    return this.#oldLeft > 0 || this.#newLeft > 0 || this.#mergeParents > 0;
  }

  get lastWasAdded(): boolean {
    return this.#lastWasAdded;
  }

  get addsBytes(): boolean {
    return this.#size > 0;
  }

  get full(): boolean {
    return this.#size >= PART_BYTES;
  }

  /** Starts a hunk if the line is a hunk's header. */
  open(start: number, end: number): boolean {
    HUNK_HEADER.lastIndex = MERGE_HUNK_HEADER.lastIndex = start;
    const plain = HUNK_HEADER.exec(this.#block);
    const header = plain ?? MERGE_HUNK_HEADER.exec(this.#block);
    if (!header) return false;
    this.#line = Number(header[2]) || 1;
    this.#lastWasAdded = this.#changes = false;
    if (plain) {
      this.#oldLeft = Number(plain[1] ?? 1);
      this.#newLeft = Number(plain[3] ?? 1);
      this.#keep(start, end);
    } else {
      this.#mergeParents = header[1]?.length ?? 0;
      this.written = undefined;
    }
    return true;
  }

  /** Reads on until the hunk or the block ends, and says where. */
  read(start: number): number {
    if (this.#mergeParents > 0) return this.#readMerge(start);
    const block = this.#block;
    let oldLeft = this.#oldLeft;
    let newLeft = this.#newLeft;
    let at = start;
    let mark = 0;
    while (at < block.length && (oldLeft > 0 || newLeft > 0)) {
      mark = block.charCodeAt(at);
      const end = block.indexOf('\n', at) + 1 || block.length;
      if (mark === PLUS && newLeft > 0) {
        this.#addLine(at + 1, end);
        newLeft--;
      } else if (mark === MINUS && oldLeft > 0) {
        this.#changes = true;
        oldLeft--;
      } else if ((mark === SPACE || mark === NEWLINE || (mark === RETURN && end - at <= 2)) && oldLeft && newLeft) {
        oldLeft--;
        newLeft--;
        this.#line++;
      } else if (mark === BACKSLASH && this.remarks.length < PART_BYTES) {
        if (block.slice(at, end).trimEnd() !== NO_NEWLINE) this.remarks += block.slice(at, end);
      } else {
        this.short = true;
        oldLeft = newLeft = 0;
        break;
      }
      at = end;
    }
    // `git diff --word-diff` marks its changes inside lines that look like context.
    if (oldLeft === 0 && newLeft === 0 && !this.#changes) this.short = true;
    this.#oldLeft = oldLeft;
    this.#newLeft = newLeft;
    this.#lastWasAdded = mark === PLUS;
    this.#keep(start, at);
    return at;
  }

  /** The rest of a line that began in the block before. */
  continueLine(end: number): void {
    if (this.#lastWasAdded) this.#copy(0, end);
    this.#keep(0, end);
  }

  /** An added line beyond the hunk's count, which `git apply --recount` would apply. */
  addSurplus(start: number, end: number): void {
    this.#addLine(start + 1, end);
    this.#lastWasAdded = true;
    this.#keep(start, end);
  }

  /** Acts on "\ No newline at end of file". */
  dropFinalNewline(savedWithCrlf: boolean): void {
    if (this.#lastWasAdded && this.#size > 0) {
      this.#size -= savedWithCrlf && this.#store[this.#size - 2] === RETURN ? 2 : 1;
    }
    this.#lastWasAdded = false;
  }

  /** What is packed so far. Its end stays, as the start of the next part. */
  takePart(path: string, whole: boolean): Addition {
    const packed = this.#store.subarray(0, this.#size);
    const cut = overlapStart(packed);
    this.#binary ??= isBinary(packed, path);
    this.written = undefined;
    const part = this.#addition(whole, { next: cut });
    const linesCut = countLineBreaks(part.bytes.subarray(0, cut));
    this.#size = part.bytes.copy(this.#store, 0, cut);
    this.#runs = runsAfter(part.runs, linesCut);
    this.#addedLines -= linesCut;
    return part;
  }

  /** What is left of the file. The reader is then ready for the next one. */
  takeRest(whole: boolean): Addition {
    const rest = this.#addition(whole, this.#binary === undefined ? undefined : {});
    this.written = this.remarks = '';
    this.#runs = [];
    this.#size = this.#addedLines = this.#oldLeft = this.#newLeft = this.#mergeParents = 0;
    this.short = this.hasNul = this.#lastWasAdded = false;
    this.#binary = undefined;
    this.#lineAfterRun = -1;
    return rest;
  }

  /** A merge's lines have a mark for each parent, and the merge itself adds those that no parent has. */
  #readMerge(start: number): number {
    const block = this.#block;
    let at = start;
    while (at < block.length) {
      MERGE_MARKS.lastIndex = at;
      const marks = MERGE_MARKS.exec(block)?.[0].slice(0, this.#mergeParents) ?? '';
      if (marks.length < this.#mergeParents) {
        this.#mergeParents = 0;
        break;
      }
      const end = block.indexOf('\n', at) + 1 || block.length;
      this.#lastWasAdded = !/[ -]/.test(marks);
      if (this.#lastWasAdded) this.#addLine(at + marks.length, end);
      else if (!marks.includes('-')) this.#line++;
      at = end;
    }
    return at;
  }

  #addLine(start: number, end: number): void {
    if (this.#line !== this.#lineAfterRun) this.#runs.push({ row: this.#addedLines, line: this.#line });
    this.#lineAfterRun = ++this.#line;
    this.#addedLines++;
    this.insertions++;
    this.#changes = true;
    this.#copy(start, end);
  }

  #copy(start: number, end: number): void {
    this.#store.copyWithin(this.#size, this.#blockAt + start, this.#blockAt + end);
    this.#size += end - start;
  }

  #keep(start: number, end: number): void {
    if (this.#blockHasNul) this.hasNul ||= this.#block.slice(start, end).includes('\0');
    if (this.written === undefined) return;
    this.written = this.written.length > 2 * PART_BYTES ? undefined : this.written + this.#block.slice(start, end);
  }

  #addition(whole: boolean, part: Addition['part']): Addition {
    const bytes = Buffer.allocUnsafe(this.#size);
    this.#store.copy(bytes, 0, 0, this.#size);
    return { bytes, runs: this.#runs, whole, binary: this.#binary, part };
  }
}
