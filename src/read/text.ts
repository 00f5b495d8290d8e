import { join } from 'node:path';
import type { TrustedFiles } from '../config/source.ts';
import { isGap } from '../git/change.ts';
import { decodeText } from '../text/decode.ts';
import { UserError } from '../text/errors.ts';
import { ABSENT, type FilePath, readFileSafely } from './open.ts';

/** @limit A settings file, or another text that a command reads whole | The command stops with an error. */
const MAX_TEXT_FILE_BYTES = 16 * 1024 * 1024;

export interface TextOptions {
  /** What an error calls the file. The default is its path. */
  name?: string;
  /** What an error tells the user to do. */
  advice?: string;
  maxBytes?: number;
  /** A folder that symlinks may not lead out of. */
  within?: string;
}

function cannotRead(path: FilePath, reason: string, { name, advice }: TextOptions): UserError {
  return new UserError(`Cannot read ${name ?? path}: ${reason}.`, advice);
}

/** A file's text, decoded by its byte-order mark, or nothing if there is no such file. Any other failure is an error. */
export function readOptionalText(path: FilePath, options: TextOptions = {}): string | undefined {
  const bytes = readFileSafely(path, { within: options.within, maxBytes: options.maxBytes ?? MAX_TEXT_FILE_BYTES });
  if (!isGap(bytes)) return decodeText(bytes);
  if (bytes.reason === ABSENT) return undefined;
  throw cannotRead(path, bytes.reason, options);
}

/** The text of a file that must exist. */
export function readText(path: FilePath, options: TextOptions = {}): string {
  const text = readOptionalText(path, options);
  if (text === undefined) throw cannotRead(path, ABSENT, options);
  return text;
}

export function filesIn(directory: string): TrustedFiles {
  return async (path) => readOptionalText(join(directory, path), { name: path });
}
