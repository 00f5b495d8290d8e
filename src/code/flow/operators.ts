import { type Heap, listOf, stringsIn, thingsIn, type Value } from './values.ts';

/** `+` joins two lists into a list, and anything else into a text. */
export function sumOf(heap: Heap, parts: Value[]): Value {
  const isList = (part: Value): boolean => thingsIn(part).some(({ items, name }) => items && !name);
  if (parts.length !== 2 || !parts.some(isList) || parts.some((part) => stringsIn(part).length > 0))
    return parts.length > 0 ? heap.concat(parts) : [''];
  return listOf(parts.flatMap((part) => (isList(part) ? thingsIn(part).flatMap(({ items }) => items ?? []) : [part])));
}

/** The words of an unquoted expansion, or the parameters of a PowerShell splat. */
export function wordsOfExpansion(heap: Heap, value: Value): Value[] {
  const lists = value.map((atom): Value[] => {
    if (typeof atom === 'string')
      return atom
        .split(/\s+/)
        .filter(Boolean)
        .map((word) => [word]);
    const fields = atom.name ? [] : [...(atom.fields ?? [])].flatMap(([key, field]) => [[`-${key}`], field]);
    return atom.items && atom.taints.length === 0 ? atom.items : fields.length > 0 ? fields : [[atom]];
  });
  if (lists.every((list) => list.length === 1)) return lists.length > 0 ? [heap.union(lists.flat())] : [];
  // Of alternatives with different lengths, the longest says most.
  return lists.reduce((longest, list) => (list.length > longest.length ? list : longest));
}
