import { relative, sep } from 'node:path';
import { isFolder, type Skips } from '../read/folder.ts';
import { fromByteString } from '../text/byte-string.ts';
import { matcherOf } from '../text/globs.ts';

/**
 * What a tool leaves out of a folder that it sends, from lines like those of `.gitignore`. The last line that matches
 * decides. Unlike in git, `!` can bring back a file from a folder that is left out, as npm's `files` does.
 */
export function skipsUnder(root: string, lines: readonly string[]): Skips {
  const rules = lines.flatMap((line) => {
    const [, negation, given = ''] = /^(!?)(.*)$/s.exec(line.trim()) ?? [];
    const glob = given.replace(/^\.?\/|\/$/g, '');
    if (glob === '' || line.startsWith('#')) return [];
    const placed = given.slice(0, -1).includes('/') ? glob : `**/${glob}`;
    return { isKept: negation === '!', matches: matcherOf([placed, `${placed}/`]) };
  });
  const lastKept = rules.findLastIndex(({ isKept }) => isKept);
  return (place) => {
    const location = fromByteString(place.location);
    const path = relative(root, location).replaceAll(sep, '/');
    const at = rules.findLastIndex(({ matches }) => matches(path));
    return rules[at]?.isKept === false && (at > lastKept || !isFolder(location));
  };
}
