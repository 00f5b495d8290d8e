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
  let shift = 0;
  const text = bytes.toString('latin1', window.start, window.end).replace(pattern, (piece: string, at: number) => {
    const replacement = replace(piece);
    if (replacement === piece) return piece;
    const start = at + shift;
    const sourceStart = window.start + at;
    edits.push({ start, end: start + replacement.length, sourceStart, sourceEnd: sourceStart + piece.length });
    shift += replacement.length - piece.length;
    return replacement;
  });
  if (edits.length === 0) return undefined;
  return { disguise, bytes: Buffer.from(text, 'latin1'), source: (span, lead) => sourceOf(edits, span, lead) };
}

export const toByteString = (text: string): string => Buffer.from(text).toString('latin1');
export const fromByteString = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();
