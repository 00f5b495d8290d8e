import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compareTexts } from '../../git/compare.ts';
import type { Repository } from '../../git/repository.ts';
import { GitError } from '../../git/run.ts';
import { decodeText } from '../../text/decode.ts';
import { makeTemporaryFolder, removeTemporaryFolder } from '../../text/temporary.ts';
import { type TouchedFile, touchedBetween } from '../subject.ts';

/** Of each file whose change differs from the judged one, the lines of the head that are new; `all` if we cannot tell. */
export type News = Map<string, readonly number[] | 'all'>;

/** What the file would hold if the judged change were moved to today's base. Nothing if the two conflict. */
async function replayed(repository: Repository, judged: TouchedFile, now: TouchedFile): Promise<string | undefined> {
  const ids = [judged.blobs.after, judged.blobs.before, now.blobs.before];
  const sides = await Promise.all(ids.map(async (id) => id && repository.blob(id)));
  const [after] = sides;
  if (judged.blobs.before === now.blobs.before) return after ? decodeText(after) : undefined;
  if (!sides.every((side) => side instanceof Buffer)) return undefined;
  const folder = makeTemporaryFolder('sallyport-replay-');
  try {
    const files = sides.map((_, at) => join(folder, `${at}`));
    await Promise.all(files.map((file, at) => writeFile(file, sides[at] as Buffer)));
    return await repository.git.text(['merge-file', '--stdout', ...files]);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  } finally {
    removeTemporaryFolder(folder);
  }
}

/**
 * Equal added and removed lines would not do: the same line means something else in another place. So the judged
 * change is replayed on today's base, and the result compared with the head.
 */
async function newsIn(
  repository: Repository,
  judged: TouchedFile | undefined,
  now: TouchedFile,
): Promise<number[] | 'all' | undefined> {
  if (!judged || judged.oldPath !== now.oldPath || judged.status !== now.status || judged.mode !== now.mode)
    return 'all';
  if (judged.blobs.before === now.blobs.before && judged.blobs.after === now.blobs.after) return undefined;
  const bytes = now.blobs.after && (await repository.blob(now.blobs.after));
  const expected = await replayed(repository, judged, now);
  if (!bytes || expected === undefined) return 'all';
  if (Buffer.from(expected).equals(bytes)) return undefined;
  const lines = new Set<number>();
  for (const hunk of (await compareTexts(now, expected, decodeText(bytes))).hunks()) {
    let number = hunk.newStart;
    for (const [marker] of hunk.lines) {
      if (marker !== ' ') lines.add(number);
      if (marker !== '-') number += 1;
    }
  }
  return lines.size > 0 ? [...lines] : 'all';
}

/** How a change differs from the one that was judged. A file that it no longer touches counts too. */
export async function newsSince(
  repository: Repository,
  judged: { mergeBase: string; head: string },
  touched: readonly TouchedFile[],
): Promise<News> {
  const earlier = new Map(
    (await touchedBetween(repository, judged.mergeBase, judged.head)).map((file) => [file.path, file]),
  );
  const news: News = new Map();
  for (const file of touched) {
    const lines = await newsIn(repository, earlier.get(file.path), file);
    if (lines) news.set(file.path, lines);
    earlier.delete(file.path);
  }
  for (const path of earlier.keys()) news.set(path, 'all');
  return news;
}
