import { decodeText } from '../../text/decode.ts';
import type { Hunk } from '../change.ts';
import type { Chunks } from '../chunks.ts';
import { type Diff, type FileIdentity, type Versions, withoutEditorMarks } from '../file-change.ts';
import type { Header } from './header.ts';
import { applyExactly, applyHunks, oldSideOf, parseHunks } from './hunks.ts';

export interface Blobs {
  /** Gives a blob by any name that git knows for it, or nothing if it is missing or too large. */
  read(name: string): Promise<Buffer | undefined>;
  /**
   * Given only for git's own output. In any other patch the blob named for the new side is only its author's word, so
   * that side comes from the hunks.
   */
  stream?(id: string): Chunks;
}

/** So much of a patch is kept for the later commits of a series, whose base is in no repository. */
const KEPT_CHARACTERS = 1024 * 1024;
/** Past that, only files that a rule has asked for are kept. */
const MAX_REBUILT_CHARACTERS = 16 * 1024 * 1024;
const EMPTY = Buffer.alloc(0);

const textOf = (bytes: Buffer): string => decodeText(withoutEditorMarks(bytes, false));

/** The diffs of the patches that are read together, in order. */
export class Series {
  readonly blobs: Blobs;
  readonly #latest = new Map<string, FileDiff>();
  readonly #ofBareDiffs: string[] = [];
  #kept = 0;
  #rebuilt = 0;

  constructor(blobs: Blobs) {
    this.blobs = blobs;
    if (blobs.stream) this.#kept = KEPT_CHARACTERS;
  }

  add(file: FileIdentity, header: Header, written: string | undefined, body?: Diff['body']): FileDiff {
    const keeps = this.#kept < KEPT_CHARACTERS;
    const diff = new FileDiff(this, file, header, written, body, keeps ? this.latest(file) : undefined, keeps);
    if (keeps) {
      this.#kept += (written?.length ?? 0) + file.path.length;
      this.#latest.set(file.path, diff);
      if (!file.commit && !header.newBlob) this.#ofBareDiffs.push(file.path);
    }
    return diff;
  }

  /** Diffs that name no commit may be alternatives, so they do not build on those of another patch. */
  startPatch(): void {
    for (const path of this.#ofBareDiffs.splice(0)) this.#latest.delete(path);
  }

  latest({ path, oldPath = path }: FileIdentity): FileDiff | undefined {
    return this.#latest.get(oldPath);
  }

  keepRebuilt(path: string, diff: FileDiff, size: number): void {
    if (this.#kept < KEPT_CHARACTERS || this.blobs.stream) return;
    this.#rebuilt += size;
    if (this.#rebuilt > MAX_REBUILT_CHARACTERS) {
      this.#latest.clear();
      this.#rebuilt = size;
    }
    this.#latest.set(path, diff);
  }
}

/** One file's diff, and the whole file on either side of it. */
class FileDiff implements Diff {
  readonly body: Diff['body'];
  readonly written: string | undefined;
  readonly #series: Series;
  readonly #file: FileIdentity;
  readonly #header: Header;
  readonly #earlier: FileDiff | undefined;
  /** Whether no earlier diff of the series can have changed the file unseen. */
  readonly #isTracked: boolean;
  #before: Promise<Buffer | undefined> | undefined;
  #rebuilt: Promise<Buffer | undefined> | undefined;

  constructor(
    series: Series,
    file: FileIdentity,
    header: Header,
    written: string | undefined,
    body: Diff['body'],
    earlier: FileDiff | undefined,
    isTracked: boolean,
  ) {
    this.#series = series;
    this.#file = file;
    this.#header = header;
    this.written = written;
    this.body = body;
    this.#earlier = earlier;
    this.#isTracked = isTracked;
  }

  get blobIds(): string {
    return `${this.#header.oldBlob} ${this.#header.newBlob}`;
  }

  /** A plain rename names no blobs, and leaves the one that it was given. */
  get #newBlob(): string | undefined {
    return this.#header.newBlob ?? (this.written === '' && this.#earlier ? this.#earlier.#newBlob : undefined);
  }

  hunks(): Hunk[] | undefined {
    return this.written === undefined ? undefined : parseHunks(this.written);
  }

  async versions(hunks: () => Hunk[]): Promise<Versions> {
    if (this.written === undefined) return undefined;
    const removed = this.#file.status === 'deleted' ? hunks()[0] : undefined;
    const old = removed ? Buffer.from(oldSideOf(removed)) : await this.#old();
    const before = old && textOf(old);
    const after = before !== undefined && hunks().length > 0 ? applyHunks(before, hunks()) : before;
    if (before === undefined || after === undefined) return undefined;
    this.#series.keepRebuilt(this.#file.path, this, after.length);
    return { before, after };
  }

  async before(): Promise<Buffer[]> {
    const { merge, oldBlob = '' } = this.#header;
    const found = await Promise.all(
      merge ? oldBlob.split(',').map((id) => this.#series.blobs.read(id)) : [this.#old()],
    );
    return found.filter((blob) => blob !== undefined);
  }

  async after(): Promise<Chunks | undefined> {
    const { newBlob } = this.#header;
    const { stream } = this.#series.blobs;
    if (stream && newBlob) return stream(newBlob);
    const rebuilt = await this.#new();
    return rebuilt && [rebuilt];
  }

  #old(): Promise<Buffer | undefined> {
    this.#before ??= this.#findOld();
    return this.#before;
  }

  async #findOld(): Promise<Buffer | undefined> {
    const { oldBlob } = this.#header;
    const { status, commit, path, oldPath = path } = this.#file;
    if (status === 'added' || (oldBlob === undefined && this.written?.startsWith('@@ -0,0 '))) return EMPTY;
    const { blobs } = this.#series;
    const earlier = this.#isTracked || oldBlob === undefined ? this.#earlier : this.#series.latest(this.#file);
    if (oldBlob !== undefined) {
      return (earlier && earlier.#newBlob === oldBlob && (await earlier.#new())) || blobs.read(oldBlob);
    }
    if (earlier) return earlier.#new();
    const inParent = commit ? await blobs.read(`${commit}^:${oldPath}`) : undefined;
    // A mail's commit was made elsewhere, and the mail will be applied to what is checked out.
    return inParent ?? (!commit || this.#isTracked ? blobs.read(`HEAD:${oldPath}`) : undefined);
  }

  #new(): Promise<Buffer | undefined> {
    const written = this.written;
    this.#rebuilt ??= this.#old().then((old) => {
      if (!old || written === undefined) return undefined;
      const exact = applyExactly(old, written);
      const lenient = exact ? undefined : applyHunks(textOf(old), parseHunks(written));
      return lenient === undefined ? exact : Buffer.from(lenient);
    });
    return this.#rebuilt;
  }
}
