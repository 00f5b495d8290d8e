import { longestBacktickRun } from '../text/fence.ts';
import { type Inline, plainText } from './tree.ts';

/** Characters that could be markup where they stand. The rest stay as they are, for those who read the source. */
const MARKUP =
  /[`[\]~]|\\(?![A-Za-z0-9])|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?! )|&(?=#?[A-Za-z0-9]{1,32};)/gu;
const ENTITIES: Record<string, string> = { '<': '&lt;', '&': '&amp;' };
const STARTS_BLOCK = /^(?:[#>+=|-]|:(?![a-z+]))/;
const STARTS_NUMBERED_ITEM = /^(\d{1,9})([.)])(?!\d)/;

function escapeText(text: string, startsLine: boolean): string {
  const escaped = text.replace(MARKUP, (character) => ENTITIES[character] ?? `\\${character}`);
  // An escape would split a reference such as #12, which cannot start a heading anyway.
  if (!startsLine || /^#\d/.test(escaped)) return escaped;
  return escaped.replace(STARTS_BLOCK, '\\$&').replace(STARTS_NUMBERED_ITEM, '$1\\$2');
}

/** cmark-gfm misreads a code span whose delimiter is longer than 80, and a fence longer than 255. */
export function shortenBacktickRuns(code: string): string {
  return code.replace(/(?<!`)`{41,}/g, '`'.repeat(40));
}

function writeCode(code: string): string {
  if (!/`|^ /.test(code)) return `\`${code}\``;
  const text = shortenBacktickRuns(code);
  const delimiter = '`'.repeat(longestBacktickRun(text) + 1);
  const losesSpaces = text.startsWith(' ') && text.endsWith(' ') && /[^ ]/.test(text);
  const padding = losesSpaces || text.startsWith('`') || text.endsWith('`') ? ' ' : '';
  return `${delimiter}${padding}${text}${padding}${delimiter}`;
}

/** Always with an explicit end: a bare address would run on into whatever follows it. */
function writeLink(url: string, label: readonly Inline[]): string {
  const target = url.replace(/[()]/g, '\\$&').replace(/&(?=#?\w{1,32};)/g, '&amp;');
  return plainText(label) === url && !/&#?\w+;/.test(url) ? `<${url}>` : `[${writeInline(label, false)}](${target})`;
}

function writeNode(node: Inline, startsLine: boolean): string {
  switch (node.type) {
    case 'text':
      return escapeText(node.text, startsLine);
    case 'code':
      return writeCode(node.text);
    case 'break':
      return node.hard ? '\\\n' : '\n';
    case 'styled':
      return `${node.delimiter}${writeInline(node.children, false)}${node.delimiter}`;
    case 'link':
      return writeLink(node.url, node.children);
  }
}

export function writeInline(nodes: readonly Inline[], startsLine = true): string {
  let markdown = '';
  nodes.forEach((node, index) => {
    const written = writeNode(node, index === 0 ? startsLine : nodes[index - 1]?.type === 'break');
    const makesImage = written.endsWith('!') && nodes[index + 1]?.type === 'link';
    markdown += makesImage ? `${written.slice(0, -1)}\\!` : written;
  });
  return markdown;
}
