import { stripInvisible } from '../text/fold.ts';
import type { Inline } from './tree.ts';

/** All but ASCII, the common European letters and the ideographs. */
const MAY_NOT_PRINT = /[^\n -~\u00a0-\u00ac\u00ae-\u024f\u0400-\u04ff\u3040-\u30ff\u4e00-\u9fff]/;
const CONTROL = /[^\P{Cc}\t\n]/gu;

/** Text without what a reader cannot see, and with plain line breaks. */
export function printable(text: string): string {
  if (!MAY_NOT_PRINT.test(text)) return text;
  const lines = text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/\p{Cs}/gu, '\ufffd');
  return stripInvisible(lines.replace(CONTROL, ''));
}

/** Joins neighbours of one kind and drops empty nodes. Two code spans that touched would be read as one delimiter. */
export function merge(nodes: readonly Inline[]): Inline[] {
  const merged: Inline[] = [];
  let last: Inline | undefined;
  for (const node of nodes) {
    if (node.type === 'text' || node.type === 'code') {
      if (node.text === '') continue;
      if (last?.type === node.type) {
        const joined: Inline = { type: node.type, text: last.text + node.text };
        merged[merged.length - 1] = joined;
        last = joined;
        continue;
      }
    } else if (node.type === 'styled' && node.children.length === 0) continue;
    last = node;
    merged.push(node);
  }
  return merged;
}

function printableNode(node: Inline): Inline {
  if (!('text' in node) || !/[^ -~]/.test(node.text)) return node;
  return { type: node.type, text: printable(node.text).replaceAll('\n', ' ') };
}

/** One level of nodes as they will be shown. Text is joined first, so that nothing can fuse after it was judged. */
export function tidy(nodes: readonly Inline[]): Inline[] {
  const merged = merge(nodes);
  const shown = merged.map(printableNode);
  return shown.every((node, index) => node === merged[index]) ? merged : merge(shown);
}

/** Drops the space and the empty lines that Markdown would drop, or read as indentation. */
export function trimLines(nodes: readonly Inline[], { ends }: { ends: boolean }): Inline[] {
  const isEdge = (node: Inline | undefined): boolean => (node ? node.type === 'break' : ends);
  const trimmed: Inline[] = [];
  nodes.forEach((node, index) => {
    const startsLine = isEdge(trimmed[trimmed.length - 1]);
    if (node.type === 'text') {
      const rest = startsLine ? node.text.trimStart() : node.text;
      const text = isEdge(nodes[index + 1]) ? rest.trimEnd() : rest;
      if (text !== '') trimmed.push(text === node.text ? node : { type: 'text', text });
    } else if (node.type !== 'break' || !startsLine) trimmed.push(node);
  });
  if (ends && trimmed.at(-1)?.type === 'break') trimmed.pop();
  return trimmed;
}
