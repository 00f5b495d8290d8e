import { type Dirent, readdirSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { type Changes, isGap, only } from '../git/change.ts';
import { checkoutAround } from '../git/checkout.ts';
import { wholeFile } from '../git/whole-file.ts';
import { fromByteString, isAsciiString, toByteString } from '../text/byte-string.ts';
import type { Inputs } from './input.ts';
import { type FilePath, gapOfError, NOT_A_FILE, openRegularFile, resolveWithin } from './open.ts';

/** One input under the name that the report gives it. */
export interface NamedInput {
  file: string;
  changes: Changes;
  /** Its size, where that is known before it is read. */
  bytes?: number | undefined;
}

interface Place {
  /** As a Latin-1 view of its bytes, because a name need not be UTF-8. */
  location: string;
  file: string;
  path: string;
}

/** Whether a file or a folder that a walk comes to is left out. */
export type Skips = (place: Place) => boolean;

const pathTo = ({ location }: Place): FilePath =>
  isAsciiString(location) ? location : Buffer.from(location, 'latin1');
const below = (folder: string, name: string): string => (folder === '' ? name : `${folder}/${name}`);

/** Rules and exceptions speak of paths in a repository, so a path counts from its checkout's root if it has one. */
function pathInProject(location: string, fallbackRoot: string): string {
  const path = relative(checkoutAround(location) ?? fallbackRoot, location);
  return (path.startsWith(`..${sep}`) || isAbsolute(path) ? location : path).replaceAll(sep, '/');
}

/** A link is never followed: what it leads to inside the folder is read in its own turn. */
function readLink(place: Place, root: string): Changes {
  const target = readlinkSync(pathTo(place), 'buffer');
  const link = wholeFile({ path: place.path, status: 'added', mode: '120000', plain: true }, target);
  const real = resolveWithin(pathTo(place), root);
  return isGap(real) ? only(link, real) : only(link);
}

/** Node sorts them, and Bun does not. */
function entriesOf(folder: Place): Dirent[] {
  const entries = readdirSync(pathTo(folder), { withFileTypes: true, encoding: 'latin1' });
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function* walk(folder: Place, root: string, inputs: Inputs, skips: Skips | undefined): Generator<NamedInput> {
  let entries: Dirent[];
  try {
    entries = entriesOf(folder);
  } catch (error) {
    return yield { file: folder.file || '.', changes: only(gapOfError(error)) };
  }
  for (const entry of entries) {
    if (entry.name === '.git') continue;
    const name = fromByteString(entry.name);
    const file = below(folder.file, name);
    const place = { location: `${folder.location}/${entry.name}`, file, path: below(folder.path, name) };
    if (skips?.(place)) continue;
    if (entry.isDirectory()) yield* walk(place, root, inputs, skips);
    else if (entry.isSymbolicLink()) yield { file, changes: readLink(place, root) };
    else if (!entry.isFile()) yield { file, changes: only(NOT_A_FILE) };
    else yield { file, changes: inputs.opened(openRegularFile(pathTo(place)), { name: place.path, inFolder: true }) };
  }
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

/** The file at a path, or every file below it. Read each input before asking for the next. */
export function* inputsAt(given: string, cwd: string, inputs: Inputs, skips?: Skips): Generator<NamedInput> {
  const location = resolve(cwd, given);
  const stats = statsOf(location);
  if (!stats?.isDirectory()) {
    const changes = inputs.file(location, { name: pathInProject(location, cwd) });
    return yield { file: given, changes, bytes: stats?.size };
  }
  const hidden = location.split(sep).includes('.github');
  const folder = {
    location: toByteString(location),
    file: given === '.' ? '' : given.replace(/(?<=.)\/+$/, ''),
    path: pathInProject(location, hidden ? cwd : location),
  };
  yield* walk(folder, location, inputs, skips);
}
