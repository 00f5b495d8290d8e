// Some credentials are known only by their name, and the name need not be among the lines that a change adds.
import type { FileChange, Hunk } from '../git/change.ts';
import { byteClass, nextRun } from './disguise/view.ts';

/** How far a format puts a name from its value, in lines. */
const [LINES_BEFORE, LINES_AFTER] = [4, 1];
const SHORTEST_VALUE = 14;
const VALUE_CHARACTER = /[\w+/=.:|!#$%*@^~-]/;
const CLOSER = /[),;\]} \\]/;
/** A line with nothing but a long value, perhaps in a `value` field or element. */
const VALUE_LINE = new RegExp(
  String.raw`^[ \t]*(?:(?:- )?["']?\w{0,12}(?:[Vv]alue|[Dd]efault)["']? {0,20}(?:=>?|:) ?|<\w+>)?(?:[@bruL]?["'\x60])?(?=[^\s"']{0,64}(?:\d|[A-Z]{2}[a-z]))${VALUE_CHARACTER.source}{${SHORTEST_VALUE},1024}["'\x60]?(?:<\/\w+>|${CLOSER.source}*)$`,
  'm',
);
const VALUE_BYTE = byteClass(VALUE_CHARACTER);
const AFTER_VALUE = byteClass(new RegExp(String.raw`${CLOSER.source}|["'\x60<\r\n]`));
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

/** Few lines have a run of a value's characters with a closer behind it, and only those meet the pattern. */
function holdsValueLine(bytes: Buffer): boolean {
  for (let from = 0; ; ) {
    const run = nextRun(bytes, VALUE_BYTE, SHORTEST_VALUE, from, bytes.length);
    if (!run) return false;
    from = run.end;
    if (!AFTER_VALUE[bytes[from] ?? 0x0a]) continue;
    const start = bytes.lastIndexOf(0x0a, run.start) + 1;
    from = bytes.indexOf(0x0a, from) + 1 || bytes.length;
    if (VALUE_LINE.test(bytes.toString('latin1', start, from))) return true;
  }
}

/** The added values whose names only the unchanged lines or the file's path can give. */
export function unnamedValuesIn(change: FileChange): Passage[] {
  if (change.binary) return [];
  const name = nameImpliedBy(change.path);
  if (name) return [passageOf(name, change.added.toString(), '', change.lineAt(0))];
  const mayHoldOne = change.status === 'modified' && holdsValueLine(change.added);
  return mayHoldOne ? change.hunks().flatMap(passagesIn) : [];
}
