import type { FileChange, Hunk } from '../../../git/change.ts';
import type { Versions } from '../../../git/file-change.ts';
import { rowFinder } from '../../../text/lines.ts';
import { lazy } from '../../../text/memo.ts';
import { byteClass, nextRun, type Span } from '../../disguise/view.ts';

/** Part of a file, or all of it. */
export interface Passage {
  text: string;
  /** The line of the file that holds this character. */
  lineAt(index: number): number;
}

/** Stands on a line between hunks, so that no string or comment is taken to run from one into the next. */
export const HUNK_BREAK = '\0';

const ENCODED = byteClass(/[\w+/=\\]/);
const KEPT_OF_A_RUN = 200;
const BACKSLASH = 0x5c;

/** Encoded text is cut short, since parsing it is slow and its length says nothing. */
function keptOf(bytes: Buffer): Span[] {
  const kept: Span[] = [];
  for (let start = 0; ; ) {
    const run = nextRun(bytes, ENCODED, KEPT_OF_A_RUN + 1, start, bytes.length);
    const end = run ? run.start + KEPT_OF_A_RUN : bytes.length;
    kept.push({ start, end: run && bytes[end - 1] === BACKSLASH ? end - 1 : end });
    if (!run) return kept;
    start = run.end;
  }
}

/** A file before or after a change, or as much of it as is known. It stays in bytes until a passage is asked for. */
class Side {
  readonly bytes: Buffer;
  readonly #lineOfRow: (row: number) => number;
  readonly #rowAt: (offset: number) => number;

  constructor(written: Buffer, lineOfRow = (row: number): number => row + 1) {
    const kept = keptOf(written);
    this.bytes = kept.length > 1 ? Buffer.concat(kept.map(({ start, end }) => written.subarray(start, end))) : written;
    this.#lineOfRow = lineOfRow;
    this.#rowAt = rowFinder(this.bytes);
  }

  lineAt(offset: number): number {
    return this.#lineOfRow(this.#rowAt(offset));
  }

  passage(start = 0, end = this.bytes.length): Passage {
    const written = this.bytes.toString('utf8', start, end);
    const text = (written[0] === '\uFEFF' ? written.slice(1) : written).replaceAll('\r\n', '\n');
    const rowAt = rowFinder(text);
    return { text, lineAt: (index) => this.#lineOfRow(this.#rowAt(start) + rowAt(index)) };
  }
}

export interface Sides {
  before(): Side;
  after(): Side;
}

/** The lines of the hunks but for those with one mark. */
function sideOfHunks(hunks: readonly Hunk[], leftOut: '+' | '-'): Side {
  const rows: string[] = [];
  const numbers: number[] = [];
  for (const { lines, newStart } of hunks) {
    let number = newStart;
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] as string;
      if (line[0] === leftOut) continue;
      rows.push(line.slice(1));
      numbers.push(number++);
    }
    rows.push(HUNK_BREAK);
    numbers.push(number);
  }
  return new Side(Buffer.from(rows.join('\n')), (row) => numbers[row] ?? 1);
}

/** The added lines alone. */
function addedSide(change: FileChange): Side {
  const { added } = change;
  return new Side(added, (row) => {
    if (change.status === 'added') return change.lineAt(0) + row;
    let offset = 0;
    for (let skipped = 0; skipped < row; skipped++) offset = added.indexOf('\n', offset) + 1;
    return change.lineAt(offset);
  });
}

/** The changed lines with their context. */
export function hunkSides(change: FileChange): Sides {
  if (change.status === 'added' || change.binary)
    return { before: () => new Side(Buffer.alloc(0)), after: lazy(() => addedSide(change)) };
  return { before: () => sideOfHunks(change.hunks(), '+'), after: lazy(() => sideOfHunks(change.hunks(), '-')) };
}

/** The lines that the change removes, with their context. */
export function textBefore(change: FileChange): string {
  return hunkSides(change).before().passage().text;
}

/** The whole file where it can be had, and otherwise the hunks. */
export function widestSides(change: FileChange, versions: Versions): Sides {
  if (!versions) return hunkSides(change);
  return {
    before: () => new Side(Buffer.from(versions.before)),
    after: lazy(() => new Side(Buffer.from(versions.after))),
  };
}

/** The items that `before` does not account for, one for one. */
export function introduced<Old, Item extends Old>(
  after: readonly Item[],
  before: readonly Old[],
  key: (item: Old) => string,
): Item[] {
  const old = new Map<string, number>();
  for (const name of before.map(key)) old.set(name, (old.get(name) ?? 0) + 1);
  return after.filter((item) => {
    const name = key(item);
    const left = old.get(name) ?? 0;
    old.set(name, left - 1);
    return left <= 0;
  });
}

/** The line around an index, cut to a readable length. */
export function lineAround(text: string, index: number): string {
  const lead = text.slice(Math.max(0, index - 200), index);
  const rest = text.slice(index, index + 400);
  return lead.slice(lead.lastIndexOf('\n') + 1) + rest.split('\n', 1)[0];
}
