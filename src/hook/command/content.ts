// What a command would expand to or print, as far as that can be known without running anything.
import { statSync } from 'node:fs';
import { isGap } from '../../git/change.ts';
import { readFileSafely } from '../../read/open.ts';

export type Piece =
  /** `variable` names the environment variable that it came from. */
  | { kind: 'text'; text: string; variable?: string }
  /** What a file on disk holds now. */
  | { kind: 'file'; path: string }
  /** A variable that neither the command nor our environment sets. */
  | { kind: 'unset'; name: string }
  /** Harmless but not known exactly: a date, or the effect of a filter on the pieces beside it. */
  | { kind: 'inexact' }
  /** `source` completes "it comes from …". */
  | { kind: 'unknown'; source: string };

export type Content = readonly Piece[];

/** A larger file is no path, flag or script, and is never read as one. */
const MAX_INLINED_BYTES = 256 * 1024;

export const INEXACT: Piece = { kind: 'inexact' };
export const text = (value: string): Content => [{ kind: 'text', text: value }];
export const unknown = (source: string): Content => [{ kind: 'unknown', source }];

export function statOf(path: string): ReturnType<typeof statSync> | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function stringOfPiece(piece: Piece): string | undefined {
  if (piece.kind === 'text') return piece.text;
  if (piece.kind === 'unset') return '';
  const bytes = piece.kind === 'file' ? readFileSafely(piece.path, { maxBytes: MAX_INLINED_BYTES }) : undefined;
  return bytes && !isGap(bytes) ? bytes.toString() : undefined;
}

/** The exact value, if there is one. */
export function stringOf(content: Content): string | undefined {
  const strings = content.map(stringOfPiece);
  return strings.includes(undefined) ? undefined : strings.join('');
}

/** The literal text alone, with a space for every other piece. */
export const knownTextOf = (content: Content): string =>
  content.map((piece) => (piece.kind === 'text' ? piece.text : piece.kind === 'unset' ? '' : ' ')).join('');

/** What precedes and what follows the first `separator` in the literal text. */
export function splitAt(content: Content, separator: RegExp): [Content, string, Content] | undefined {
  for (const [at, piece] of content.entries()) {
    const found = piece.kind === 'text' ? separator.exec(piece.text) : null;
    if (piece.kind !== 'text' || !found) continue;
    const [before, after] = [piece.text.slice(0, found.index), piece.text.slice(found.index + found[0].length)];
    return [[...content.slice(0, at), ...text(before)], found[0], [...text(after), ...content.slice(at + 1)]];
  }
  return undefined;
}

/** The content after a leading mark, such as curl's `@`, if it has that mark. */
export function afterMark(content: Content, mark: RegExp): Content | undefined {
  const [before, , after] = splitAt(content, mark) ?? [];
  return before?.every((piece) => piece.kind === 'text' && piece.text === '') ? after : undefined;
}
