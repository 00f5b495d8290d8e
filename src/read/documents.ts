// Makes documents of changes as git stores them. Nearly all are plain text, and pass through untouched.
import { isUtf8 } from 'node:buffer';
import { isBinary, isSourceName } from '../git/binary.ts';
import { type Change, type Changes, type FileIdentity, type Gap, isGap, unreadable } from '../git/change.ts';
import { type Chunks, iteratorOf } from '../git/chunks.ts';
import { ChangedFile } from '../git/file-change.ts';
import type { Repository } from '../git/repository.ts';
import { GitError } from '../git/run.ts';
import { wholeFile } from '../git/whole-file.ts';
import { ByteReader } from './byte-reader.ts';
import { ContentReader, isEncodedOrPacked, isSelfEvident } from './content.ts';
import { withReadingsOfNuls } from './encoding.ts';
import type { LfsStore } from './lfs.ts';

const MAX_POINTER_BYTES = 1024;
const HEAD_BYTES = 8 * 1024;
const NO_WHOLE = 'the patch holds only pieces of this binary file; make it with "git diff --binary"';

const OBJECT_ID = Buffer.from('oid sha256:');

export function mayBePointer({ added, container }: ChangedFile): boolean {
  // 76 bytes are the line that names the object.
  return added.length >= 76 && added.length <= MAX_POINTER_BYTES && added.includes(OBJECT_ID) && !container;
}

const isPdfName = (path: string): boolean => path.endsWith('.pdf') || path.endsWith('.PDF');

function needsOpening(change: Change): change is ChangedFile {
  if (!(change instanceof ChangedFile) || change.status === 'deleted') return false;
  const { addition, diff } = change;
  if (addition.part || diff?.body || mayBePointer(change)) return true;
  return addition.whole ? !isSelfEvident(change) : change.hasNul || isPdfName(change.path) || !isUtf8(addition.bytes);
}

type Batches = Changes | Iterable<readonly Change[]>;

/** Hands out changes one at a time, so that the parts of a large file can be joined again. */
class Queue {
  readonly #batches: Iterator<readonly Change[]> | AsyncIterator<readonly Change[]>;
  #batch: readonly Change[] = [];
  #at = 0;

  constructor(changes: Batches) {
    this.#batches = iteratorOf(changes);
  }

  async isEmpty(): Promise<boolean> {
    while (this.#at === this.#batch.length) {
      const { done, value } = await this.#batches.next();
      if (done) return true;
      [this.#batch, this.#at] = [value, 0];
    }
    return false;
  }

  /** The changes of this batch up to the next that needs opening. */
  takePlain(): readonly Change[] {
    const start = this.#at;
    while (this.#at < this.#batch.length && !needsOpening(this.#batch[this.#at] as Change)) this.#at++;
    return this.#at - start === this.#batch.length ? this.#batch : this.#batch.slice(start, this.#at);
  }

  take(): Change | undefined {
    return this.#at < this.#batch.length ? this.#batch[this.#at++] : undefined;
  }

  /** A file's parts from this one on. Text between them, which only a damaged patch has, goes to `strays`. */
  async *partsFrom(first: ChangedFile, strays: Change[]): AsyncGenerator<ChangedFile> {
    yield first;
    for (let part = first; part.addition.part?.next !== undefined && !(await this.isEmpty()); ) {
      const next = this.take() as Change;
      if (next instanceof ChangedFile && next.path === first.path) {
        part = next;
        yield part;
      } else strays.push(next);
    }
  }

  async close(): Promise<void> {
    await this.#batches.return?.();
  }
}

async function* joined(parts: AsyncIterator<ChangedFile>): AsyncGenerator<Buffer> {
  for (let next = await parts.next(); !next.done; next = await parts.next()) {
    const { bytes, part } = next.value.addition;
    yield bytes.subarray(0, part?.next);
  }
}

export class Documents {
  readonly #checkout: Repository;
  readonly #content = new ContentReader();
  #lfs: LfsStore | undefined;

  /** The checkout lends its LFS objects. It need not exist. */
  constructor(checkout: Repository) {
    this.#checkout = checkout;
  }

  async *of(changes: Batches): Changes {
    const queue = new Queue(changes);
    try {
      while (!(await queue.isEmpty())) {
        const plain = queue.takePlain();
        if (plain.length > 0) yield plain;
        const change = queue.take() as ChangedFile | undefined;
        if (!change) continue;
        const strays: Change[] = [];
        const parts = queue.partsFrom(change, strays);
        try {
          yield* this.#open(change, parts);
        } catch (error) {
          if (!(error instanceof GitError)) throw error;
          yield [gapAt(change, unreadable(error.message))];
        }
        for await (const _skipped of parts);
        if (strays.length > 0) yield strays;
      }
    } finally {
      await queue.close();
    }
  }

  /** The documents of a file's new content, without what its earlier versions hold. */
  async *changed(file: FileIdentity, after: Chunks, earlier: () => Promise<Chunks[]>): Changes {
    const input = new ByteReader(after);
    try {
      const head = await input.peek(HEAD_BYTES);
      // A picture is read whole in any case.
      const isComparable = file.status !== 'added' && (isEncodedOrPacked(head) || !isBinary(head, file.path));
      const before = isComparable ? await earlier() : [];
      const documents = this.#content.read(file, input.pieces());
      if (before.length === 0) return yield* documents;
      const { Earlier, newIn } = await import('./earlier.ts');
      const parents = [];
      for (const chunks of before) parents.push(await Earlier.of(this.#content.read(file, chunks)));
      yield* newIn(documents, file, parents);
    } finally {
      await input.close();
    }
  }

  async *#open(change: ChangedFile, parts: AsyncGenerator<ChangedFile>): Changes {
    if (mayBePointer(change) && !change.addition.part) return yield* this.#openPointer(change);
    const { addition, diff } = change;
    const before = async (): Promise<Chunks[]> => ((await diff?.before?.()) ?? []).map((bytes) => [bytes]);
    if (addition.whole) return yield* this.changed(change, joined(parts), before);

    const after = await diff?.after?.();
    const input = after && new ByteReader(after);
    const head = input && wholeFile(change, await input.peek(HEAD_BYTES));
    const isPiece = change.binary || diff?.body === 'left out';
    if (input && head && (isPiece || diff?.body || !isSelfEvident(head))) {
      try {
        return yield* this.changed(change, input.pieces(), before);
      } finally {
        await input.close();
      }
    }
    await input?.close();
    for await (const part of parts) yield withReadingsOfNuls(part);
    const mayBePiece =
      isPiece || isPdfName(change.path) || (diff?.body && !isSourceName(change.path) && !isUtf8(addition.bytes));
    if (!input && mayBePiece) yield [gapAt(change, unreadable(NO_WHOLE))];
  }

  async *#openPointer(change: ChangedFile): Changes {
    const { isPictureOrMedia, LfsStore, pointersIn } = await import('./lfs.ts');
    const ids = pointersIn(change);
    if (!ids) return yield withReadingsOfNuls(change);
    this.#lfs ??= new LfsStore(this.#checkout);
    const after = await this.#lfs.open(ids.after);
    if (isGap(after)) return yield isPictureOrMedia(change.path) ? [change] : [change, gapAt(change, after)];
    // Other text may follow the pointer.
    yield [change.with({ rulesOnly: true, plain: true })];
    const store = this.#lfs;
    yield* this.changed(change, after, async () => {
      const before = ids.before === undefined ? undefined : await store.open(ids.before);
      return before && !isGap(before) ? [before] : [];
    });
  }
}

function gapAt({ path, commit }: ChangedFile, gap: Gap): Gap {
  return { ...gap, path, commit };
}
