import { constants } from 'node:fs';
import { lstat, realpath, stat, unlink, writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { formatResult, InvalidResult, MAX_RESULT_BYTES, parseResult, type Result } from '../detect/result.ts';
import { isGap } from '../git/change.ts';
import { readFileSafely } from '../read/open.ts';
import { messageOf, UserError } from '../text/errors.ts';

const STREAM = /^\/dev\/(?:null|full|tty|stdout|stderr)$|^\/(?:dev|proc\/self)\/fd\/\d+$/;
const { O_WRONLY, O_CREAT, O_TRUNC, O_NOFOLLOW, O_NONBLOCK } = constants;

/** `result.json` has its reasons in `result_full.json`. */
export function fullResultPath(path: string): string | undefined {
  const extension = extname(path);
  return STREAM.test(path) ? undefined : `${path.slice(0, path.length - extension.length)}_full${extension}`;
}

async function identityOf(path: string): Promise<string> {
  const existing = await stat(path, { bigint: true }).catch(() => undefined);
  if (existing) return `${existing.dev}:${existing.ino}`;
  return join(await realpath(dirname(path)).catch(() => dirname(path)), basename(path));
}

/** Whether two of the paths name one file, by any link. */
export async function collide(paths: readonly (string | undefined)[]): Promise<boolean> {
  const files = paths.filter((path) => path !== undefined).filter((path) => !STREAM.test(path));
  return new Set(await Promise.all(files.map(identityOf))).size < files.length;
}

async function overwrite(path: string, text: string, create: number): Promise<void> {
  await writeFile(path, text, { mode: 0o600, flag: O_WRONLY | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | create });
}

/** A device holds no earlier verdict, and must never be replaced. */
async function isStream(path: string): Promise<boolean> {
  const stats = await lstat(path).catch(() => undefined);
  return STREAM.test(path) || stats?.isCharacterDevice() === true || stats?.isBlockDevice() === true;
}

/** Leaves no verdict at the path. A file in a read-only directory cannot be removed, so it is emptied. */
export async function clearResult(path: string): Promise<void> {
  if (await isStream(path)) return;
  await unlink(path)
    .catch(() => overwrite(path, '', 0))
    .catch(() => undefined);
}

/** Replaces what is at the path, and never writes through a link. */
export async function replaceFile(path: string, text: string): Promise<void> {
  await clearResult(path);
  await ((await isStream(path)) ? writeFile(path, text, { flag: 'a' }) : overwrite(path, text, O_CREAT));
}

export function writeResult(path: string, result: Result): Promise<void> {
  return replaceFile(path, formatResult(result));
}

/** Throws `InvalidResult` for a file that could be read but holds no valid result. */
export function readResult(path: string): Result {
  const bytes = readFileSafely(path, { maxBytes: MAX_RESULT_BYTES });
  if (!isGap(bytes)) return parseResult(bytes.toString());
  throw bytes.cause === 'limit' ? new InvalidResult(bytes.reason) : new UserError(bytes.reason);
}

/** The result, or why there is none. */
export function resultOrCause(path: string): Result | string {
  try {
    return readResult(path);
  } catch (error) {
    return messageOf(error);
  }
}
