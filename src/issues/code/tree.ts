import { posix } from 'node:path';
import type { Git } from '../../git/run.ts';

/** @limit Characters of the map of files that the model is given | Only the upper folders are listed, with their numbers of files. */
const MAP_LENGTH = 5000;

export interface TrackedFile {
  path: string;
  id: string;
  bytes: number;
}

/** The regular files of a commit. */
export async function readTree(git: Git, revision: string): Promise<TrackedFile[]> {
  const listing = await git.text(['ls-tree', '-rlz', '--full-tree', '--end-of-options', revision]);
  return listing.split('\0').flatMap((entry) => {
    const [, id, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.+)$/.exec(entry) ?? [];
    return id && path ? { path, id, bytes: Number(size) } : [];
  });
}

function everyFile(paths: readonly string[]): string {
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const names = byFolder.get(posix.dirname(path)) ?? [];
    byFolder.set(posix.dirname(path), names);
    names.push(posix.basename(path));
  }
  return [...byFolder].map(([folder, names]) => `${folder}/: ${names.join(' ')}`).join('\n');
}

/** Every file by its folder if that fits. Otherwise the top's files, and the folders that matter most with their sizes. */
export function mapOf(paths: readonly string[], isMinor: (path: string) => boolean): string {
  const whole = paths.length < MAP_LENGTH ? everyFile(paths) : undefined;
  if (whole !== undefined && whole.length <= MAP_LENGTH) return whole;
  const counts = new Map<string, number>();
  for (const path of paths) {
    for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
      const folder = path.slice(0, end + 1);
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
    }
  }
  const rank = (folder: string): number => (folder.split('/').length - 1) ** (isMinor(folder) ? 3 : 1);
  const top = everyFile(paths.filter((path) => !path.includes('/'))).slice(0, MAP_LENGTH / 5);
  let room = MAP_LENGTH - top.length;
  const lines = [...counts]
    .sort(([a, inA], [b, inB]) => rank(a) - rank(b) || inB - inA)
    .map(([folder, count]) => `${folder} (${count})`)
    .filter((line) => {
      room -= line.length + 1;
      return room >= 0;
    });
  return [top, ...lines.sort()].filter(Boolean).join('\n');
}
