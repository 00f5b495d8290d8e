import { lstatSync, readdirSync, type Stats } from 'node:fs';
import type { Gap } from '../git/change.ts';
import { gapOfError } from '../read/open.ts';

export interface Entry {
  /** The path below the listed directory. */
  name: string;
  /** Bytes, because a name need not be UTF-8. */
  path: Buffer;
  kind: 'file' | 'symlink' | 'directory' | 'special';
  bytes: number;
  /** Moves with every change to the file, and cannot be set back. */
  changedAt: number;
  /** Why it could not be looked into. */
  gap?: Gap;
}

type Place = Pick<Entry, 'name' | 'path'>;

const SEPARATOR = Buffer.from('/');

function kindOf(stats: Stats): Entry['kind'] {
  if (stats.isSymbolicLink()) return 'symlink';
  if (stats.isDirectory()) return 'directory';
  return stats.isFile() ? 'file' : 'special';
}

function entryAt(place: Place): Entry {
  try {
    const stats = lstatSync(place.path);
    return { ...place, kind: kindOf(stats), bytes: stats.size, changedAt: stats.ctimeMs };
  } catch (error) {
    return { ...place, kind: 'special', bytes: 0, changedAt: 0, gap: gapOfError(error) };
  }
}

function childrenOf({ name, path }: Place): Entry[] {
  // Bun gives names as plain byte arrays.
  const children = readdirSync(path, 'buffer').map((child) => Buffer.from(child));
  return children.map((child) =>
    entryAt({ name: `${name && `${name}/`}${child}`, path: Buffer.concat([path, SEPARATOR, child]) }),
  );
}

/** Everything below a directory, sorted by name. No symlink in it is followed. Throws only for the directory itself. */
export function inventoryOf(directory: string): Entry[] {
  const entries = childrenOf({ name: '', path: Buffer.from(directory) });
  for (const entry of entries) {
    try {
      for (const child of entry.kind === 'directory' ? childrenOf(entry) : []) entries.push(child);
    } catch (error) {
      entry.gap = gapOfError(error);
    }
  }
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The entries that a listing shows: a directory that could be read stands only through its contents. */
export function leaves(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ kind, gap }) => kind !== 'directory' || gap);
}
