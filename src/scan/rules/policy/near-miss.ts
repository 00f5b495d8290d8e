import { distance } from 'fastest-levenshtein';

/** Among shorter names, too many honest ones are a letter apart. */
const SHORTEST_COMPARED = 5;
const LANGUAGE_AFFIX = /^(?:python3?|node)[-_.]|[-_.]?js$/;

/** The name without what the eye passes over: separators, and digits or pairs that look like a letter. */
const skeletonOf = (name: string): string =>
  name
    .replace(/[-_.@/]/g, '')
    .replaceAll('rn', 'm')
    .replace(/[1i]/g, 'l')
    .replaceAll('0', 'o');

/** An npm scope, a Packagist vendor or a Go module's owner. Nobody else can publish under it. */
const ownerOf = (name: string): string => name.split('/', name.startsWith('github.com/') ? 2 : 1).join('/');

function swapsNeighbours(one: string, other: string): boolean {
  const at = [...one].findIndex((letter, index) => letter !== other[index]);
  return at >= 0 && other === one.slice(0, at) + one.charAt(at + 1) + one.charAt(at) + one.slice(at + 2);
}

/** Whether a name could be taken for a known one, which is not the same. Both are in lower case. */
export function isNearMiss(name: string, known: string): boolean {
  if (name === known || (name.includes('/') && ownerOf(name) === ownerOf(known))) return false;
  if (skeletonOf(name) === skeletonOf(known)) return true;
  if (known.length < SHORTEST_COMPARED) return false;
  if (name.replace(LANGUAGE_AFFIX, '') === known) return true;
  // Names such as sha256 and sha512, or utf8 and utf7, are each other's siblings.
  const isSibling = name.replace(/\d+/g, '0') === known.replace(/\d+/g, '0');
  if (isSibling || Math.abs(name.length - known.length) > 1) return false;
  return distance(name, known) === 1 || swapsNeighbours(name, known);
}
