import { rowFinder } from '../../text/lines.ts';
import { lazy } from '../../text/memo.ts';
import type { Grammar } from '../grammars.ts';
import type { TokenStyle } from '../languages/tokens.ts';

/** A stretch of code in one language: a whole file, or a part of one. */
export interface Snippet {
  /** A language's name, `shell` or `other`. */
  language: string;
  grammar?: Grammar;
  style?: TokenStyle;
  text: string;
  /** Where a place in `text` is in the file. */
  offsetOf(at: number): number;
}

/** Makes snippets whose text was rewritten but kept its lines, so that a place in one is known by its line. */
export function byRows(source: string): (language: string, text: string, rowOf?: (row: number) => number) => Snippet {
  const starts = lazy(() => [0, ...Array.from(source.matchAll(/\n/g), ({ index }) => index + 1)]);
  return (language, text, rowOf = (row) => row) => {
    const rowAt = rowFinder(text);
    return { language, text, offsetOf: (at) => starts()[rowOf(rowAt(at))] ?? 0 };
  };
}

/** A word as the shell reads it back. */
export const quoted = (word: string): string =>
  /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** The strings of a list that is written on one line, such as `["sh", "-c", "x"]`, as a command. */
export function commandOfList(list: string): string {
  return Array.from(list.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'/g), ([, double, single]) =>
    quoted(single ?? double?.replace(/\\(.)/g, '$1') ?? ''),
  ).join(' ');
}
