import { rowFinder } from '../text/lines.ts';
import { firstFrom } from '../text/sorted.ts';
import type { FileChange, Hunk } from './change.ts';

/** A file is handed on in parts of about this size, so that memory does not grow with it. */
export const PART_BYTES = 4 * 1024 * 1024;
export const OVERLAP_BYTES = 64 * 1024;

const NEWLINE = 0x0a;
const RETURN = 0x0d;
/** Git's own test for a binary file: a NUL in this many leading bytes. */
const BINARY_PROBE_BYTES = 8000;

export type FileIdentity = Pick<FileChange, 'commit' | 'path' | 'oldPath' | 'status' | 'mode' | 'oldMode' | 'plain'>;
export type Versions = Awaited<ReturnType<FileChange['versions']>>;

/** What a diff knows beyond the added lines. */
export interface DiffSource {
  hunks(): Hunk[];
  versions(hunks: Hunk[]): Promise<Versions>;
}

/** Added lines that follow each other: the first one's index among all that are added, and its line in the new file. */
export interface Run {
  row: number;
  line: number;
}

export interface Addition {
  bytes: Buffer;
  runs: readonly Run[];
  /** Set for each of several parts. The first decides for all whether the file is binary. */
  partOf?: { binary: boolean };
}

export function looksBinary(bytes: Buffer): boolean {
  const nul = bytes.indexOf(0);
  return nul !== -1 && nul < BINARY_PROBE_BYTES;
}

/** Rules see the same text however an editor saved it. */
export function withoutEditorMarks(bytes: Buffer, atFileStart: boolean): Buffer {
  const text = atFileStart && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
  return text.includes(RETURN) ? Buffer.from(text.toString('latin1').replace(/\r\r?\n/g, '\n'), 'latin1') : text;
}

/** Where the next part begins: at a line's start if there is one near the overlap's. */
export function overlapStart(part: Buffer): number {
  const latest = Math.max(0, part.length - OVERLAP_BYTES);
  const lineStart = part.lastIndexOf(NEWLINE, latest) + 1;
  return latest - lineStart < OVERLAP_BYTES ? lineStart : latest;
}

/** The run that holds an added line, by its place in the list. */
function runOf(runs: readonly Run[], row: number): number {
  return Math.max(0, firstFrom(runs, row + 1, (run) => run.row) - 1);
}

/** The runs that are left when the first `rows` added lines are dropped. */
export function runsAfter(runs: readonly Run[], rows: number): Run[] {
  return runs
    .slice(runOf(runs, rows))
    .map(({ row, line }) => ({ row: Math.max(0, row - rows), line: line + Math.max(0, rows - row) }));
}

export class ChangedFile implements FileChange {
  readonly kind = 'file';
  readonly commit: string | undefined;
  readonly path: string;
  readonly oldPath: string | undefined;
  readonly status: FileChange['status'];
  readonly mode: string | undefined;
  readonly oldMode: string | undefined;
  readonly plain: boolean | undefined;
  readonly binary: boolean;
  readonly added: Buffer;
  readonly #runs: readonly Run[];
  readonly #partial: boolean;
  readonly #diff: DiffSource | undefined;
  #rowAt: ((offset: number) => number) | undefined;
  #hunks: Hunk[] | undefined;
  #versions: Promise<Versions> | undefined;

  constructor(file: FileIdentity, { bytes, runs, partOf }: Addition, diff?: DiffSource) {
    this.commit = file.commit;
    this.path = file.path;
    this.oldPath = file.oldPath;
    this.status = file.status;
    this.mode = file.mode;
    this.oldMode = file.oldMode;
    this.plain = file.plain;
    this.binary = partOf?.binary ?? looksBinary(bytes);
    this.added = this.binary ? bytes : withoutEditorMarks(bytes, runs[0]?.line === 1);
    this.#runs = runs;
    this.#partial = partOf !== undefined;
    this.#diff = diff;
  }

  lineAt(offset: number): number {
    this.#rowAt ??= rowFinder(this.added);
    const row = this.#rowAt(offset);
    const run = this.#runs[runOf(this.#runs, row)];
    return run ? run.line + row - run.row : 1 + row;
  }

  hunks(): Hunk[] {
    this.#hunks ??= this.#diff?.hunks() ?? this.#hunksOfAdded();
    return this.#hunks;
  }

  versions(): Promise<Versions> {
    this.#versions ??= this.#findVersions();
    return this.#versions;
  }

  async #findVersions(): Promise<Versions> {
    if (this.#diff) return this.#diff.versions(this.hunks());
    return this.status === 'added' && !this.#partial ? { before: '', after: this.added.toString() } : undefined;
  }

  #hunksOfAdded(): Hunk[] {
    if (this.added.length === 0) return [];
    const lines = this.added.toString().replace(/\n$/, '').split('\n');
    return this.#runs.map(({ row, line }, at) => ({
      oldStart: 0,
      newStart: line,
      lines: lines.slice(row, this.#runs[at + 1]?.row).map((text) => `+${text}`),
    }));
  }
}
