// Two diffs of one file as one, where the file itself is not at hand.
import type { Hunk } from '../change.ts';

/** What two diffs say of one line of the version between them. */
interface Row {
  /** Lines that the first takes out above it, and that the second puts in. */
  above: string[];
  first?: string;
  second?: string;
}

function rowsOf(first: readonly Hunk[], second: readonly Hunk[]): Map<number, Row> {
  const rows = new Map<number, Row>();
  const place = (side: 'first' | 'second', absent: string, start: number, lines: readonly string[]): void => {
    // A side with no lines is numbered by the line above it.
    let number = lines.some((line) => line[0] !== absent) ? start : start + 1;
    for (const line of lines) {
      const row = rows.get(number) ?? { above: [] };
      rows.set(number, row);
      if (line[0] === absent) row.above.push(line);
      else [row[side], number] = [line, number + 1];
    }
  };
  for (const { newStart, lines } of first) place('first', '-', newStart, lines);
  for (const { oldStart, lines } of second) place('second', '+', oldStart, lines);
  return rows;
}

/** Nothing if the second was not made against the result of the first. */
export function composeHunks(first: readonly Hunk[], second: readonly Hunk[]): Hunk[] | undefined {
  const hunks: Hunk[] = [];
  let [next, oldShift, newShift] = [-1, 0, 0];
  for (const [number, row] of [...rowsOf(first, second)].sort(([a], [b]) => a - b)) {
    if (row.first && row.second && row.first.slice(1) !== row.second.slice(1)) return undefined;
    if (number !== next) hunks.push({ oldStart: number + oldShift, newStart: number + newShift, lines: [] });
    const { lines } = hunks.at(-1) as Hunk;
    const [isAdded, isRemoved] = [row.first?.[0] === '+', row.second?.[0] === '-'];
    const own = isAdded ? row.first : (row.second ?? row.first);
    for (const line of row.above) {
      lines.push(line);
      if (line[0] === '-') oldShift++;
      else newShift++;
    }
    if (own && !(isAdded && isRemoved)) lines.push(own);
    oldShift -= Number(isAdded);
    newShift -= Number(isRemoved);
    next = own ? number + 1 : -1;
  }
  return hunks;
}
