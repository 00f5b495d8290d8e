import type { Evidence } from '../engine/task.ts';

/** One line of a file's diff. A removed line has the `new` number of the line that follows it, and the other way round. */
export interface Row {
  marker: '+' | '-' | ' ';
  text: string;
  old: number;
  new: number;
  hunk: number;
}

const HUNK_HEADER = /^@@ -(\d+) \+(\d+) @@$/;

/** The rows of a diff as the engine writes it: a headline, and then hunks. */
export function rowsOf({ text, diff }: Pick<Evidence, 'text' | 'diff'>): Row[] {
  const rows: Row[] = [];
  const next = { old: 0, new: 0, hunk: 0 };
  for (const line of diff ? text.split('\n') : []) {
    const header = HUNK_HEADER.exec(line);
    const marker = line.charAt(0);
    if (header) Object.assign(next, { old: Number(header[1]), new: Number(header[2]), hunk: next.hunk + 1 });
    else if (next.hunk > 0 && (marker === '+' || marker === '-' || marker === ' ')) {
      rows.push({ marker, text: line.slice(1), ...next });
      if (marker !== '+') next.old += 1;
      if (marker !== '-') next.new += 1;
    }
  }
  return rows;
}

export const isChanged = ({ marker }: Row): boolean => marker !== ' ';

/** The hunks again, with these unchanged lines of the new file around and between them. */
export function widened(rows: readonly Row[], lines: ReadonlyMap<number, string>): string {
  const shown = new Set(rows.filter(({ marker }) => marker !== '-').map((row) => row.new));
  const extra = [...lines.keys()].filter((number) => !shown.has(number)).sort((a, b) => b - a);
  const out: string[] = [];
  // The numbers of the line that would follow without a gap.
  const next = { old: 0, new: 0 };
  const write = ({ marker, text, ...at }: Omit<Row, 'hunk'>): void => {
    if (out.length === 0 || at.new !== next.new) out.push(`@@ -${at.old} +${at.new} @@`);
    out.push(marker + text);
    Object.assign(next, { old: at.old + Number(marker !== '+'), new: at.new + Number(marker !== '-') });
  };
  const writeExtraBefore = (end: number): void => {
    while ((extra.at(-1) ?? end) < end) {
      const number = extra.pop() as number;
      write({ marker: ' ', text: lines.get(number) ?? '', old: number + next.old - next.new, new: number });
    }
  };
  for (const row of rows) {
    writeExtraBefore(row.new);
    write(row);
  }
  writeExtraBefore(Number.POSITIVE_INFINITY);
  return out.join('\n');
}
