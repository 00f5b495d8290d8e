import type { Span } from '../disguise/view.ts';

/**
 * An agent that quotes or edits a page carries its hidden parts along without acting on them. A line counts as copied
 * when the source has it, and the output also has a seam of the source: a place where hidden and visible text meet.
 */

const COMPARED_LENGTH = 64;
/** How far a line is followed. Minified HTML is all one line. */
const REACH = 2048;

function lineStart(text: string, at: number): number {
  const from = Math.max(0, at - REACH);
  return from + text.slice(from, at).lastIndexOf('\n') + 1;
}

function lineEnd(text: string, at: number): number {
  const length = text.slice(at, at + REACH).indexOf('\n');
  return length < 0 ? Math.min(text.length, at + REACH) : at + length;
}

/** Without the marks of a quotation, and short enough to survive being cut off. */
function plainLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) =>
      line
        .replace(/^[\s>"]+/, '')
        .slice(0, COMPARED_LENGTH)
        .replace(/[\s"]+$/, ''),
    )
    .filter(Boolean);
}

export function lineKey(text: string, at: number): string {
  return `line ${plainLines(text.slice(lineStart(text, at), lineEnd(text, at)))[0]}`;
}

/** The seams at both ends of a hidden span. */
export function seamKeys(text: string, { start, end }: Span): string[] {
  const [first, last] = [lineStart(text, start), lineStart(text, end)];
  const beside = text.slice(first, start) + text.slice(end, lineEnd(text, end));
  if (/[\w\x80-\xff]{3}/.test(beside.replace(/<[^<>]*>/g, ''))) return [`seam ${lineKey(text, start).slice(5)}`];
  const above = plainLines(text.slice(Math.max(0, first - REACH), lineEnd(text, start))).slice(-2);
  const below = plainLines(text.slice(last, end + REACH)).slice(0, 2);
  const pairs = [above, below].filter(({ length }) => length === 2);
  return (pairs.length > 0 ? pairs : [above]).map((pair) => `seam ${pair.join('\n')}`);
}

/** Whatever in a text could be a seam. */
export function* possibleSeams(text: string): Iterable<string> {
  let previous = '';
  for (const line of plainLines(text)) {
    yield `seam ${line}`;
    yield `seam ${previous}\n${line}`;
    previous = line;
  }
}
