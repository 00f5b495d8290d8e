import { isAllowedLink, type LinkPolicy, READABLE_ADDRESS } from './links.ts';
import { parseInline } from './parser.ts';
import { readInline } from './read.ts';
import { merge, printable, tidy, trimLines } from './tidy.ts';
import { type Block, codeNode, type Inline, plainText, textNode } from './tree.ts';
import { advance, type Context, defuseWords, mayLink } from './words.ts';
import { writeInline } from './write-inline.ts';

const LANGUAGE = /^[\w+#.-]{1,30}$/;
/** GitHub draws these blocks, or offers to commit them, instead of showing their text. */
const ACTIVE_LANGUAGE = /mermaid|mmd|geojson|topojson|suggestion|(?:^|\W)(?:stla?|math)$/i;
/**
 * A paragraph with more pieces than this is not worth a second parse, and loses any emphasis that is in doubt.
 * @limit Pieces of one paragraph, when some emphasis in it touches a word | The paragraph is posted without emphasis.
 */
const MOST_REPARSED_NODES = 500;

type Link = Extract<Inline, { type: 'link' }>;

interface Shape {
  oneLine: boolean;
  styled: boolean;
  insideLink: boolean;
}

function withoutLink({ url, children }: Link): Inline[] {
  if (!READABLE_ADDRESS.test(url) || plainText(children) === url) return children;
  return plainText(children) === '' ? [codeNode(url)] : [...children, textNode(' ('), codeNode(url), textNode(')')];
}

function reshapeNode(node: Inline, shape: Shape, policy: LinkPolicy): Inline[] {
  if (node.type === 'break' && shape.oneLine) return [textNode(' ')];
  if (!('children' in node)) return [node];
  if (node.type === 'link' && !shape.insideLink && isAllowedLink(node.url, policy)) {
    const label = reshape(node.children, { ...shape, oneLine: true, insideLink: true }, policy);
    return [{ ...node, children: plainText(label).trim() === '' ? [textNode(node.url)] : label }];
  }
  if (node.type === 'styled' && shape.styled) return [{ ...node, children: reshape(node.children, shape, policy) }];
  return (node.type === 'link' ? withoutLink(node) : node.children).flatMap((child) =>
    reshapeNode(child, shape, policy),
  );
}

/** Takes out refused links, and whatever else the place has no room for. */
function reshape(nodes: readonly Inline[], shape: Shape, policy: LinkPolicy): Inline[] {
  const reshaped: Inline[] = [];
  for (const node of nodes) for (const piece of reshapeNode(node, shape, policy)) reshaped.push(piece);
  return trimLines(tidy(reshaped), { ends: false });
}

function defuseLink(link: Link, context: Context): Inline[] {
  const label = plainText(link.children);
  if (!mayLink(link.url, context)) return [codeNode(label)];
  if (label !== link.url) return [{ ...link, children: defuse(link.children, context, true) }];
  advance(context, label);
  return [{ ...link, children: [textNode(label)] }];
}

function defuseNode(node: Inline, context: Context, insideLink: boolean): Inline[] {
  if (node.type === 'text') return defuseWords(node.text, context, insideLink);
  if (node.type === 'link') return defuseLink(node, context);
  if (node.type === 'styled') return [{ ...node, children: defuse(node.children, context, insideLink) }];
  advance(context, node.type === 'code' ? node.text : '\n');
  return [node];
}

function defuse(nodes: readonly Inline[], context: Context, insideLink: boolean): Inline[] {
  const defused: Inline[] = [];
  for (const node of nodes) for (const piece of defuseNode(node, context, insideLink)) defused.push(piece);
  return merge(defused);
}

function defuseRun(nodes: readonly Inline[], shape: Shape, policy: LinkPolicy): Inline[] {
  const shaped = trimLines(reshape(nodes, shape, policy), { ends: true });
  const shown = plainText(shaped);
  return defuse(shaped, { policy, before: '\n', mayHoldFormula: shown.indexOf('$') < shown.lastIndexOf('$') }, false);
}

function hasStyle(node: Inline): boolean {
  return node.type === 'styled' || (node.type === 'link' && node.children.some(hasStyle));
}

/** The usual case, which needs no second parse: no style, or one that has spaces outside it and none inside. */
function standsApart(node: Inline, index: number, run: readonly Inline[]): boolean {
  if (node.type !== 'styled') return !hasStyle(node);
  const outside = (neighbour: Inline | undefined, edge: RegExp): boolean =>
    neighbour === undefined || neighbour.type === 'break' || (neighbour.type === 'text' && edge.test(neighbour.text));
  const shown = plainText(node.children);
  if (shown !== shown.trim() || node.children.some(hasStyle)) return false;
  return outside(run[index - 1], / $/) && outside(run[index + 1], /^[ .,:]/);
}

/** Whether `*` means emphasis depends on its neighbours, and those may have changed. */
function keepsItsStyle(nodes: readonly Inline[]): boolean {
  const written = writeInline(nodes);
  return writeInline(readInline(parseInline(written))) === written;
}

export function neutralizeRun(nodes: readonly Inline[], policy: LinkPolicy, oneLine: boolean): Inline[] {
  if (nodes.length === 0) return [];
  const run = defuseRun(nodes, { oneLine, styled: true, insideLink: false }, policy);
  if (run.every(standsApart) || (run.length <= MOST_REPARSED_NODES && keepsItsStyle(run))) return run;
  return defuseRun(nodes, { oneLine, styled: false, insideLink: false }, policy);
}

function shownLanguage(language: string): string {
  return LANGUAGE.test(language) && !ACTIVE_LANGUAGE.test(language) ? language : '';
}

function neutralizeBlock(block: Block, policy: LinkPolicy): Block[] {
  switch (block.type) {
    case 'paragraph':
    case 'heading': {
      const children = neutralizeRun(block.children, policy, block.type === 'heading');
      return children.length > 0 ? [{ ...block, children }] : [];
    }
    case 'quote': {
      const blocks = neutralize(block.blocks, policy);
      return blocks.length > 0 ? [{ ...block, blocks }] : [];
    }
    case 'list': {
      const all = block.items.map((item) => ({ ...item, blocks: neutralize(item.blocks, policy) }));
      const items = all.filter(({ blocks }) => blocks.length > 0);
      return items.length > 0 ? [{ ...block, items }] : [];
    }
    case 'table':
      return [{ ...block, rows: block.rows.map((row) => row.map((cell) => neutralizeRun(cell, policy, true))) }];
    case 'fence':
      if (block.language === 'mermaid' && policy.ownDiagrams?.has(block.text.trimEnd())) return [block];
      if (block.language === 'suggestion' && policy.ownSuggestions?.has(block.text.trimEnd())) return [block];
      return [{ ...block, language: shownLanguage(block.language), text: printable(block.text) }];
    case 'rule':
      return [block];
  }
}

/** The tree with nothing left in it that the policy forbids. */
export function neutralize(blocks: readonly Block[], policy: LinkPolicy): Block[] {
  return blocks.flatMap((block) => neutralizeBlock(block, policy));
}
