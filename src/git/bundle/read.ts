import { type Changes, type Gap, unreadable } from '../change.ts';
import { type Chunks, peek } from '../chunks.ts';
import { readHistory } from '../history.ts';
import { MAX_OBJECT_BYTES } from '../objects.ts';
import type { Repository } from '../repository.ts';
import { GitError, linesOf, OUT_OF_TIME, withTimeLimit } from '../run.ts';
import { readWholeFile } from '../whole-file.ts';
import { Contents } from './contents.ts';
import { type BundleHeader, MAX_HEADER_BYTES, parseHeader } from './header.ts';
import { Scratch, type StoredObject } from './scratch.ts';

/** @limit Time for one bundle | It is unexamined. */
const TIME_LIMIT_MS = 10 * 60 * 1000;
/** @limit Paths in one tree of a bundle | The bundle is unexamined. */
const MAX_PATHS = 1_000_000;
/** @limit A bundle's diffs, beyond 200 times its size | It is unexamined; its objects are still read one by one. */
const FREE_UNPACKED_BYTES = 256 * 1024 * 1024;
const UNPACKED_PER_BYTE = 200;

class Overgrown extends Error {}

function limitBehind(error: Error): Gap | undefined {
  const gap = (reason: string): Gap => ({ kind: 'gap', cause: 'limit', reason });
  if (error.message.includes(OUT_OF_TIME)) return gap('the bundle takes longer to read than the time limit');
  const isTooLarge = error instanceof Overgrown || error.message.includes('over limit');
  return isTooLarge ? gap('the bundle unpacks to more than the limit') : undefined;
}

async function* after(length: number, chunks: Chunks): AsyncGenerator<Buffer> {
  let left = length;
  for await (const chunk of chunks) {
    yield chunk.subarray(left);
    left = Math.max(0, left - chunk.length);
  }
}

async function* upTo(limit: number, chunks: Chunks): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw new Overgrown();
    yield chunk;
  }
}

/** The smallest objects that fit in the limit together. */
function fitting(objects: readonly StoredObject[], limit: number): StoredObject[] {
  let total = 0;
  return objects
    .toSorted((one, other) => one.size - other.size)
    .filter(({ size }) => {
      total += size;
      return total <= limit;
    });
}

/** Lends the checkout's objects to the scratch repository, and names the prerequisites that it lacks. */
async function lend(checkout: Repository, scratch: Scratch, { prerequisites }: BundleHeader): Promise<string[]> {
  const present: string[] = [];
  for (const id of prerequisites) if (await checkout.find(id).catch(() => undefined)) present.push(id);
  if (present.length > 0) await scratch.borrow(await checkout.gitPath('objects'), present);
  if (present.length > 1) scratch.bases = linesOf(await checkout.git.text(['merge-base', '--independent', ...present]));
  return prerequisites.filter((id) => !present.includes(id));
}

async function* readCommits(scratch: Scratch, header: BundleHeader, objects: StoredObject[], limit: number): Changes {
  const contents = new Contents(scratch.repository, header, objects);
  if (objects.some(({ type, size }) => type !== 'blob' && size > MAX_OBJECT_BYTES)) throw new Overgrown();
  if ((await contents.mostPaths()) > MAX_PATHS) throw new Overgrown();
  yield* contents.tags();
  const revisions = [...header.tips, ...header.prerequisites.map((id) => `^${id}`)];
  yield* readHistory(scratch.repository, {
    revisions,
    net: true,
    bases: scratch.bases,
    limit: (output) => upTo(limit, output),
  });
}

async function* readPack(scratch: Scratch, header: BundleHeader, missing: string[], limit: number): Changes {
  let objects: StoredObject[] | undefined;
  if (missing.length > 0) {
    const commits = `commit ${missing.slice(0, 3).join(', ')}${missing.length > 3 ? ' and others' : ''}`;
    yield [
      unreadable(
        `the bundle builds on ${commits}, which the checkout lacks, so its edits to existing files could not all be read`,
      ),
    ];
  } else {
    try {
      objects = await scratch.index();
      return yield* readCommits(scratch, header, objects, limit);
    } catch (error) {
      if (!(error instanceof GitError || error instanceof Overgrown)) throw error;
      yield [limitBehind(error) ?? unreadable(`the bundle is damaged or cut off (${error.message})`)];
    }
  }
  const contents = new Contents(scratch.repository, header, fitting(objects ?? (await scratch.recover()), limit));
  yield* contents.tags();
  yield* contents.everything();
}

/** Every commit of a bundle. Where that cannot be had, a gap and whatever objects can still be read. */
export async function* readBundle(chunks: Chunks, checkout: Repository): Changes {
  const { head, whole } = await peek(chunks, MAX_HEADER_BYTES);
  const header = parseHeader(head);
  if (!header) {
    yield [unreadable('the header of the bundle is damaged or cut off')];
    return yield* readWholeFile({ path: 'bundle', status: 'added' }, whole);
  }
  yield [{ kind: 'message', text: header.text }];

  const scratch = Scratch.create(withTimeLimit(checkout.git.context, TIME_LIMIT_MS));
  try {
    const size = await scratch.receive(header, after(header.length, whole));
    const missing = await lend(checkout, scratch, header);
    yield* readPack(scratch, header, missing, FREE_UNPACKED_BYTES + UNPACKED_PER_BYTE * size);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    yield [limitBehind(error) ?? unreadable(error.message)];
  } finally {
    await scratch.remove();
  }
}
