import type { Token } from 'markdown-it';
import { meaningfulTag, partnersOf, readTag, withMeaning } from './inline-html.ts';
import { parseBlocks } from './parser.ts';
import { type Block, codeNode, type Inline, type ListItem, plainText, type Table, textNode } from './tree.ts';

const MAX_STYLE_DEPTH = 8;

function readLeaf(token: Token): Inline {
  switch (token.type) {
    case 'code_inline':
      return codeNode(token.content);
    case 'softbreak':
    case 'hardbreak':
      return { type: 'break', hard: token.type === 'hardbreak' };
    case 'image':
      return textNode(plainText(readInline(token.children ?? [])));
    default:
      return textNode(token.content);
  }
}

function containerOf(token: Token, children: Inline[]): Inline {
  return token.type === 'link_open'
    ? { type: 'link', url: String(token.attrGet('href')), children }
    : { type: 'styled', delimiter: token.markup, children };
}

const isBalanced = (tokens: readonly Token[]): boolean => {
  let depth = 0;
  for (const { nesting } of tokens) {
    depth += nesting;
    if (depth < 0) return false;
  }
  return depth === 0;
};

export function readInline(tokens: readonly Token[], depth = 0): Inline[] {
  const partners = partnersOf(tokens);
  const parents: Inline[][] = [];
  let current: Inline[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    const partner = partners.get(index);
    const element = partner !== undefined && depth < MAX_STYLE_DEPTH ? meaningfulTag(token) : undefined;
    const inner = element ? tokens.slice(index + 1, partner) : [];
    if (element && isBalanced(inner)) {
      const children = readInline(inner, depth + parents.length + 1);
      for (const node of withMeaning(element, plainText(current.slice(-1)), children)) current.push(node);
      index += inner.length + 1;
    } else if (token.type === 'html_inline') current.push(readTag(tokens, index, partner !== undefined));
    else if (token.nesting === 0) current.push(readLeaf(token));
    else if (token.nesting === -1) current = parents.pop() ?? current;
    else if (depth + parents.push(current) <= MAX_STYLE_DEPTH) {
      const children: Inline[] = [];
      current.push(containerOf(token, children));
      current = children;
    }
  }
  return current;
}

/** A block token with the tokens between it and its closing twin. */
interface Branch {
  token: Token;
  branches: Branch[];
}

function nest(tokens: readonly Token[]): Branch[] {
  const parents: Branch[][] = [];
  let current: Branch[] = [];
  for (const token of tokens) {
    const branches: Branch[] = [];
    if (token.nesting === -1) current = parents.pop() ?? current;
    else current.push({ token, branches });
    if (token.nesting === 1) {
      parents.push(current);
      current = branches;
    }
  }
  return current;
}

const inlineOf = ({ branches }: Branch): Inline[] => readInline(branches[0]?.token.children ?? []);

function readItem({ branches }: Branch): ListItem {
  const blocks = branches.flatMap(readBlock);
  const [first] = blocks;
  const box = /^\[([ xX])\] /.exec(branches[0]?.branches[0]?.token.content ?? '');
  const lead = first?.type === 'paragraph' ? first.children[0] : undefined;
  if (!box || lead?.type !== 'text' || !lead.text.startsWith(box[0])) return { blocks };
  lead.text = lead.text.slice(box[0].length);
  return { checked: box[1] !== ' ', blocks };
}

function readList({ token, branches }: Branch): Block {
  return {
    type: 'list',
    start: token.type === 'ordered_list_open' ? Number(token.attrGet('start') ?? 1) : undefined,
    tight: branches.every((item) =>
      item.branches.every(({ token }) => token.type !== 'paragraph_open' || token.hidden),
    ),
    items: branches.map(readItem),
  };
}

function readTable({ branches }: Branch): Table {
  const rows = branches.flatMap((section) => section.branches).map((row) => row.branches);
  return {
    type: 'table',
    alignments: (rows[0] ?? []).map(({ token }) => String(token.attrGet('style')).split(':')[1]),
    rows: rows.map((cells) => cells.map(inlineOf)),
  };
}

function languageOf(fence: Token): string {
  return /^\S*/.exec(fence.info.trim())?.[0] ?? '';
}

function readBlock(branch: Branch): Block[] {
  const { token, branches } = branch;
  switch (token.type) {
    case 'paragraph_open':
      return [{ type: 'paragraph', children: inlineOf(branch) }];
    case 'heading_open':
      return [{ type: 'heading', level: Number(token.tag.slice(1)), children: inlineOf(branch) }];
    case 'blockquote_open':
      return [{ type: 'quote', blocks: branches.flatMap(readBlock) }];
    case 'bullet_list_open':
    case 'ordered_list_open':
      return [readList(branch)];
    case 'table_open':
      return [readTable(branch)];
    case 'fence':
    case 'code_block':
      return [{ type: 'fence', language: languageOf(token), text: token.content }];
    case 'hr':
      return [{ type: 'rule' }];
    case 'html_block':
    case 'footnote':
      return [{ type: 'paragraph', children: readInline(token.children ?? []) }];
    default:
      return [];
  }
}

/** Markdown as our tree. Text too tangled to read in linear time becomes one block of code. */
export function readMarkdown(markdown: string, density?: number): Block[] {
  const tokens = parseBlocks(markdown, density);
  return tokens ? nest(tokens).flatMap(readBlock) : [{ type: 'fence', language: '', text: markdown }];
}
