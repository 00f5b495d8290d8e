import { firstFrom } from '../../text/sorted.ts';
import type { Disguise } from '../rule.ts';
import type { Span, View } from './view.ts';

/** A replaced piece: where it now stands, and where it stood. */
interface Edit extends Span {
  sourceStart: number;
  sourceEnd: number;
}

function sourceOf(edits: readonly Edit[], { start, end }: Span, lead = 0): Span | undefined {
  // An edit that only borders on the span counts: it may be what made the span a word of its own.
  const last = edits[firstFrom(edits, end + 1, (edit) => edit.start) - 1];
  if (!last || last.end < start - lead) return undefined;
  const first = edits[firstFrom(edits, start + 1, (edit) => edit.end)];
  return {
    start: first ? first.sourceStart - Math.max(0, first.start - start) : last.sourceEnd + start - last.end,
    end: last.start === end ? last.sourceStart : last.sourceEnd + Math.max(0, end - last.end),
  };
}

/**
 * A window with each match of the pattern replaced. Pattern and replacements work on bytes, one to a character, so that
 * offsets stay exact whatever the encoding.
 */
export function rewrite(
  disguise: Disguise,
  bytes: Buffer,
  window: Span,
  pattern: RegExp,
  replace: (piece: string) => string,
): View | undefined {
  const edits: Edit[] = [];
  const written = bytes.toString('latin1', window.start, window.end);
  let text = '';
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(written); match; match = pattern.exec(written)) {
    const replacement = replace(match[0]);
    if (replacement === match[0]) continue;
    const start = text.length + match.index - copied;
    text += written.slice(copied, match.index) + replacement;
    copied = pattern.lastIndex;
    edits.push({ start, end: text.length, sourceStart: window.start + match.index, sourceEnd: window.start + copied });
  }
  if (edits.length === 0) return undefined;
  const rewritten = Buffer.from(text + written.slice(copied), 'latin1');
  return { disguise, bytes: rewritten, source: (span, lead) => sourceOf(edits, span, lead) };
}
