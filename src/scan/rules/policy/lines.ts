// A patch often comes without its base, and a hunk cannot be parsed. The policy's warnings therefore read single lines.
import type { FileChange } from '../../../git/change.ts';
import { introduced } from '../patch/sides.ts';

/** A longer line is generated or minified. */
const MAX_LINE_LENGTH = 1000;
const COMMENT = /^(?:\/\/|\/\*|\*[\s/]|#(?!\[)|--\s|<!--)/;

export interface Line {
  /** Without its mark and its indentation. */
  text: string;
  /** Its place in the new file. For a removed line, that of the line after it. */
  line: number;
  mark: string;
}

export interface Edit {
  /** Every line of the hunks, in order, but for comments and blank lines. */
  lines: Line[];
  /** A line that only moves within the file, or is indented anew, is in neither of these. */
  added: Line[];
  removed: Line[];
}

export const isActive = (text: string): boolean => text !== '' && !COMMENT.test(text);

export function editOf(change: FileChange): Edit {
  const lines: Line[] = [];
  for (const hunk of change.binary ? [] : change.hunks()) {
    let line = hunk.newStart;
    for (const row of hunk.lines) {
      const [mark, text] = [row.charAt(0), row.slice(1).trim().slice(0, MAX_LINE_LENGTH)];
      if (isActive(text)) lines.push({ text, line: Math.max(1, line), mark });
      if (mark !== '-') line++;
    }
  }
  const [added, removed] = [lines.filter(({ mark }) => mark === '+'), lines.filter(({ mark }) => mark === '-')];
  const textOf = ({ text }: Line): string => text;
  return { lines, added: introduced(added, removed, textOf), removed: introduced(removed, added, textOf) };
}

export const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

export const matching = (lines: readonly Line[], pattern: RegExp): Line[] =>
  lines.filter(({ text }) => pattern.test(text));

/** The first added line that matches, if the edit leaves more such lines than it found. */
export function gained({ added, removed }: Edit, pattern: RegExp): Line | undefined {
  const lines = matching(added, pattern);
  return lines.length > matching(removed, pattern).length ? lines[0] : undefined;
}
