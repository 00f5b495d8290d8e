// Some credentials are known only by their name, and the name need not be among the lines that a change adds.
import type { FileChange, Hunk } from '../git/change.ts';

/** How far a format puts a name from its value, in lines. */
const [LINES_BEFORE, LINES_AFTER] = [4, 1];
/** A line with nothing but a long value, perhaps in a `value` field or element. */
const VALUE_LINE =
  /^[ \t]*(?:(?:- )?["']?\w{0,12}(?:[Vv]alue|[Dd]efault)["']? {0,20}(?:=>?|:) ?|<\w+>)?(?:[@bruL]?["'`])?(?=[^\s"']{0,64}(?:\d|[A-Z]{2}[a-z]))[\w+/=.:|!#$%*@^~-]{14,1024}["'`]?(?:<\/\w+>|[),;\]} \\]*)$/m;
const RAILS_KEY_FILE = /(?:^|\/)config\/(?:master|credentials\/[^/]+)\.key$/i;

/** What would stand before the content of a file that holds one bare credential. */
export const nameImpliedBy = (path: string): string =>
  path.endsWith('.key') && RAILS_KEY_FILE.test(path) ? 'RAILS_MASTER_KEY=' : '';

/** An added line among the text that may name it. `start` and `end` are its place in `bytes`. */
export interface Passage {
  bytes: Buffer;
  start: number;
  end: number;
  line: number;
}

function passageOf(before: string, value: string, after: string, line: number): Passage {
  const start = Buffer.byteLength(before);
  return { bytes: Buffer.from(before + value + after), start, end: start + Buffer.byteLength(value), line };
}

function passagesIn({ lines, newStart }: Hunk): Passage[] {
  const rows = lines.filter((row) => row[0] !== '-');
  const textOf = (part: string[]): string => part.map((row) => `${row.slice(1)}\n`).join('');
  return rows.flatMap((row, at) => {
    if (row[0] !== '+' || !VALUE_LINE.test(row.slice(1))) return [];
    const before = rows.slice(Math.max(0, at - LINES_BEFORE), at);
    const after = rows.slice(at + 1, at + 1 + LINES_AFTER);
    const hasOldLine = [...before, ...after].some((near) => near[0] === ' ');
    return hasOldLine ? passageOf(textOf(before), textOf([row]), textOf(after), newStart + at) : [];
  });
}

/** The added values whose names only the unchanged lines or the file's path can give. */
export function unnamedValuesIn(change: FileChange): Passage[] {
  if (change.binary) return [];
  const name = nameImpliedBy(change.path);
  if (name) return [passageOf(name, change.added.toString(), '', change.lineAt(0))];
  const mayHoldOne = change.status === 'modified' && VALUE_LINE.test(change.added.toString('latin1'));
  return mayHoldOne ? change.hunks().flatMap(passagesIn) : [];
}
