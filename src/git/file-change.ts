import { rowFinder } from '../text/lines.ts';
import { firstFrom } from '../text/sorted.ts';
import { isBinary, isSourceName } from './binary.ts';
import type { FileChange, FileIdentity, Hunk } from './change.ts';
import type { Chunks } from './chunks.ts';

/** A file is handed on in parts of about this size, so that memory does not grow with it. */
export const PART_BYTES = 4 * 1024 * 1024;
export const OVERLAP_BYTES = 64 * 1024;

const NEWLINE = 0x0a;
const RETURN = 0x0d;

export type { FileIdentity };
export type Versions = Awaited<ReturnType<FileChange['versions']>>;

/** What a diff knows beyond the added lines. */
export interface Diff {
  /**
   * Set where the lines may be pieces of a file that has a meaning only as a whole: `binary` if a line of the diff holds
   * a NUL, and `left out` if the diff has no lines for a binary file.
   */
  body?: 'binary' | 'left out' | undefined;
  /** Says whether two diffs lead from the same content to the same content. */
  blobIds?: string | undefined;
  /** The hunks as the patch has them, with one character for each byte. */
  readonly written?: string | undefined;
  hunks(): Hunk[] | undefined;
  /** Asks for the hunks only once it has something to apply them to. */
  versions(hunks: () => Hunk[]): Promise<Versions>;
  /** The file's bytes in each parent that can be had. */
  before?(): Promise<Buffer[]>;
  after?(): Promise<Chunks | undefined>;
}

/** Added lines that follow each other: the first one's index among all that are added, and its line in the new file. */
export interface Run {
  row: number;
  line: number;
}

export interface Addition {
  bytes: Buffer;
  runs: readonly Run[];
  /** The bytes are the file's whole content or a part of it, and not only the lines that a diff adds. */
  whole?: boolean;
  /** Set where the bytes alone do not decide: the first part of a file decides for all. */
  binary?: boolean | undefined;
  /** Set for each of several parts. `next` is where the next one starts in this one; the last has none. */
  part?: { next?: number } | undefined;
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
  readonly isCopy: boolean | undefined;
  readonly status: FileChange['status'];
  readonly mode: string | undefined;
  readonly oldMode: string | undefined;
  readonly plain: boolean | undefined;
  readonly container: string | undefined;
  readonly innerPath: string | undefined;
  readonly net: FileChange['net'];
  readonly rulesOnly: boolean | undefined;
  readonly opened: boolean | undefined;
  readonly binary: boolean;
  readonly added: Buffer;
  readonly #hasNul: boolean;
  readonly #addition: Addition;
  readonly #diff: Diff | undefined;
  #rowAt: ((offset: number) => number) | undefined;
  #hunks: Hunk[] | undefined;
  #versions: Promise<Versions> | undefined;

  constructor(file: FileIdentity, addition: Addition, diff?: Diff) {
    const { bytes, runs, binary } = addition;
    this.commit = file.commit;
    this.path = file.path;
    this.oldPath = file.oldPath;
    this.isCopy = file.isCopy;
    this.status = file.status;
    this.mode = file.mode;
    this.oldMode = file.oldMode;
    this.plain = file.plain;
    this.container = file.container;
    this.innerPath = file.innerPath;
    this.net = file.net;
    this.rulesOnly = file.rulesOnly;
    this.opened = file.opened;
    this.#hasNul = bytes.includes(0);
    const path = file.innerPath ?? file.path;
    const wasBinary = file.status === 'deleted' && diff?.body !== undefined && !isSourceName(path);
    this.binary = binary ?? (wasBinary || (this.#hasNul && isBinary(bytes, path)));
    this.added = this.binary ? bytes : withoutEditorMarks(bytes, runs[0]?.line === 1);
    this.#addition = addition;
    this.#diff = diff;
  }

  /** The added bytes as they were stored. */
  get addition(): Addition {
    return this.#addition;
  }

  get hasNul(): boolean {
    return this.#hasNul;
  }

  get diff(): Diff | undefined {
    return this.#diff;
  }

  with(identity: Partial<FileIdentity>): ChangedFile {
    return new ChangedFile({ ...this, ...identity }, { ...this.#addition, binary: this.binary }, this.#diff);
  }

  lineAt(offset: number): number {
    this.#rowAt ??= rowFinder(this.added);
    const row = this.#rowAt(offset);
    const { runs } = this.#addition;
    const run = runs[runOf(runs, row)];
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
    if (this.status !== 'added') return this.#diff?.versions(() => this.hunks());
    const { part, whole } = this.#addition;
    return whole && !part ? { before: '', after: this.added.toString() } : undefined;
  }

  #hunksOfAdded(): Hunk[] {
    if (this.added.length === 0) return [];
    const lines = this.added.toString().replace(/\n$/, '').split('\n');
    const { runs } = this.#addition;
    return runs.map(({ row, line }, at) => ({
      oldStart: 0,
      newStart: line,
      lines: lines.slice(row, runs[at + 1]?.row).map((text) => `+${text}`),
    }));
  }
}
