// Adds to and removes from JSON with comments. The parser's own `modify` moves or drops a comment after the last item.
import { findNodeAtLocation, type JSONPath, type Node, parseTree, stripComments } from 'jsonc-parser';

const nodeAt = (text: string, path: JSONPath): Node | undefined => {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
};
const endOf = ({ offset, length }: Node): number => offset + length;
const indentAt = (text: string, offset: number): string =>
  /^[\t ]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';

/** Where the comma after an item stands, if it has one. */
function commaAfter(text: string, item: Node): number | undefined {
  const gap = /^\s*,/.exec(stripComments(text.slice(endOf(item)), ' '));
  return gap ? endOf(item) + gap[0].length - 1 : undefined;
}

/** Adds a value under a new key, or with the index -1 at the end of a list. It creates what is missing on the way. */
export function withAdded(text: string, path: JSONPath, value: unknown): string {
  const [key = '', parentPath] = [path.at(-1), path.slice(0, -1)];
  const parent = nodeAt(text, parentPath);
  if (!parent) return withAdded(text, parentPath, key === -1 ? [value] : { [key]: value });
  const [outer, unit] = [indentAt(text, parent.offset), /^[\t ]+(?=")/m.exec(text)?.[0] ?? '  '];
  const item = `\n${key === -1 ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`;
  const closing = endOf(parent) - 1;
  const last = parent.children?.at(-1);
  const [head, tail] = [text.slice(0, closing).trimEnd(), text.slice(closing)];
  const separated = last && !commaAfter(text, last) ? `${head.slice(0, endOf(last))},${head.slice(endOf(last))}` : head;
  return `${separated}${item.replaceAll('\n', `\n${outer}${unit}`)}\n${outer}${tail}`;
}

export function without(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const item = value?.parent?.type === 'property' ? value.parent : value;
  if (!item?.parent) return text;
  const { children = [] } = item.parent;
  const previous = children[children.indexOf(item) - 1];
  const comma = commaAfter(text, item) ?? (previous && commaAfter(text, previous));
  const start = text.slice(0, item.offset).trimEnd().length;
  // What follows must not end up in a line comment that precedes the item.
  const isLastOnLine = /^,?[\t ]*\n/.test(text.slice(endOf(item)));
  const from = isLastOnLine ? start : item.offset;
  const [head, tail] = [text.slice(0, from), text.slice(endOf(item))];
  if (comma === undefined) return head + tail;
  if (comma < from) return head.slice(0, comma) + head.slice(comma + 1) + tail;
  return head + text.slice(endOf(item), comma) + text.slice(comma + 1);
}
