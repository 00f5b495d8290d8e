import { closeSync, constants, fstatSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { type Gap, isGap, unreadable } from '../git/change.ts';
import { PIECE_BYTES } from '../git/chunks.ts';
import { codeOf, messageOf } from '../text/errors.ts';

/** Bytes, where a name is not UTF-8. */
export type FilePath = string | Buffer;

export const ABSENT = 'it does not exist';

const REASONS: Record<string, string> = {
  ENOENT: ABSENT,
  EACCES: 'permission to read it was denied',
  ELOOP: 'it is a symlink that cannot be followed',
};

export function gapOfError(error: unknown): Gap {
  return unreadable(REASONS[codeOf(error) ?? ''] ?? messageOf(error));
}

export const NOT_A_FILE: Gap = unreadable('it is not a regular file');

function* readChunks(descriptor: number, size: number): Generator<Buffer> {
  try {
    // One spare byte shows the end without a second read; a file that grows or reports no size is read on.
    for (let wanted = Math.min(size + 1, PIECE_BYTES), total = 0; ; wanted = PIECE_BYTES) {
      const chunk = Buffer.allocUnsafe(wanted);
      const length = readSync(descriptor, chunk, 0, wanted, null);
      total += length;
      if (length > 0) yield chunk.subarray(0, length);
      if (length === 0 || (length < wanted && total === size)) return;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** An open file. Reading its chunks, even in part, closes it. */
export interface OpenFile extends Iterable<Buffer> {
  size: number;
  executable: boolean;
}

/** For a path just seen to be a regular file. If it has been swapped since, this neither follows nor waits. */
export function openRegularFile(path: FilePath): OpenFile | Gap {
  try {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) {
      closeSync(descriptor);
      return NOT_A_FILE;
    }
    const { size, mode } = stats;
    return { size, executable: (mode & 0o100) !== 0, [Symbol.iterator]: () => readChunks(descriptor, size) };
  } catch (error) {
    return gapOfError(error);
  }
}

/** Where a path really leads, unless that is outside the folder. */
export function resolveWithin(path: FilePath, within?: string): Buffer | Gap {
  try {
    const real = realpathSync.native(path, 'buffer');
    const way = within === undefined ? '' : relative(realpathSync.native(within), real.toString());
    return way.split(sep)[0] === '..' || isAbsolute(way) ? unreadable('it is a symlink that leads outside') : real;
  } catch (error) {
    return gapOfError(error);
  }
}

/** Opens a regular file, and nothing else: opening a FIFO or a device could hang or have effects. */
export function openFile(path: FilePath, within?: string): OpenFile | Gap {
  const real = resolveWithin(path, within);
  if (isGap(real)) return real;
  return statSync(real, { throwIfNoEntry: false })?.isFile() ? openRegularFile(real) : NOT_A_FILE;
}

export function readFileSafely(
  path: FilePath,
  { within, maxBytes }: { within?: string; maxBytes: number },
): Buffer | Gap {
  const file = openFile(path, within);
  if (isGap(file)) return file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for (const chunk of file) {
      size += chunk.length;
      if (Math.max(size, file.size) > maxBytes) {
        return { kind: 'gap', cause: 'limit', reason: `it is larger than the limit of ${maxBytes} bytes` };
      }
      chunks.push(chunk);
    }
  } catch (error) {
    return gapOfError(error);
  }
  return Buffer.concat(chunks);
}
