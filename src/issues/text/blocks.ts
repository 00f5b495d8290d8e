export interface Block {
  kind: 'prose' | 'quote' | 'code';
  text: string;
}

/**
 * The paragraphs, quotations and code blocks of what `readInbound` gives as visible. That text is in one regular form,
 * with a blank line between blocks and a fence of backticks around all code.
 */
export function blocksOf(visible: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let fence = '';
  for (const line of visible.split('\n')) {
    const ticks = /^\s*(`{3,})$/.exec(line)?.[1] ?? '';
    const kind = fence || ticks ? 'code' : line.startsWith('>') ? 'quote' : 'prose';
    if (!fence && line.trim() === '') open = undefined;
    else if (open?.kind === kind) open.text += `\n${line}`;
    else {
      open = { kind, text: line };
      blocks.push(open);
    }
    if (fence && ticks === fence) [fence, open] = ['', undefined];
    else fence ||= ticks;
  }
  return blocks;
}
