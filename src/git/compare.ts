// Diffs that git cannot make for us: of files once they are unpacked or decoded, and against several parents at once.
import type { FileChange, Hunk } from './change.ts';
import { ChangedFile, type FileIdentity, type Run, type Versions } from './file-change.ts';

/** The time for a diff grows with the square of this. Past it the whole file counts as rewritten. */
const MAX_EDITED_LINES = 2000;

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/** Calls `visit` with each line of a change, and the line of the new file at which it stands. */
function eachLine(hunks: readonly Hunk[], visit: (line: string, number: number) => void): void {
  for (const { lines, newStart } of hunks) {
    let number = newStart;
    for (const line of lines) visit(line, line[0] === '-' ? number : number++);
  }
}

function changeOf(file: FileIdentity, hunks: Hunk[], versions: () => Promise<Versions>): ChangedFile {
  const runs: Run[] = [];
  const added: string[] = [];
  let next = 0;
  eachLine(hunks, (line, number) => {
    if (line[0] !== '+') return;
    if (number !== next) runs.push({ row: added.length, line: number });
    added.push(`${line.slice(1)}\n`);
    next = number + 1;
  });
  const addition = { bytes: Buffer.from(added.join('')), runs, binary: false };
  return new ChangedFile({ ...file, status: 'modified' }, addition, { hunks: () => hunks, versions });
}

export async function compareTexts(file: FileIdentity, before: string, after: string): Promise<ChangedFile> {
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITED_LINES });
  const marked = (mark: string, text: string): string[] => linesOf(text).map((line) => mark + line);
  const hunks = patch?.hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    lines: lines.filter((line) => line[0] !== '\\'),
  })) ?? [{ oldStart: 1, newStart: 1, lines: [...marked('-', before), ...marked('+', after)] }];
  return changeOf(file, hunks, async () => ({ before, after }));
}

/** How a file differs from one parent of a merge. */
export class Difference {
  readonly added = new Set<number>();
  readonly removed = new Set<string>();

  /** A large file comes in several parts. */
  note(change: FileChange): this {
    if (change.binary) return this;
    eachLine(change.hunks(), (line, number) => {
      if (line[0] === '+') this.added.add(number);
      if (line[0] === '-') this.removed.add(line);
    });
    return this;
  }
}

/** The file's new side with these hunks undone. */
function undone(after: string, hunks: readonly Hunk[]): string {
  const lines = linesOf(after).map((line) => `${line}\n`);
  const removed = new Map<number, string>();
  eachLine(hunks, (line, number) => {
    if (line[0] === '+') lines[number - 1] = '';
    if (line[0] === '-') removed.set(number, `${removed.get(number) ?? ''}${line.slice(1)}\n`);
  });
  return [...lines, ''].map((line, at) => (removed.get(at + 1) ?? '') + line).join('');
}

/** What a merge itself does: the part of a change against one parent that is a change against the others too. */
export function beyondParents(change: FileChange, others: readonly Difference[]): FileChange {
  if (change.binary || change.status === 'deleted' || others.length === 0) return change;
  let isAllOwn = true;
  const hunks = change.hunks().flatMap((hunk) => {
    const lines: string[] = [];
    eachLine([hunk], (line, number) => {
      const isOwn = others.every(({ added, removed }) => (line[0] === '+' ? added.has(number) : removed.has(line)));
      if (isOwn || line[0] === ' ') return void lines.push(line);
      isAllOwn = false;
      if (line[0] === '+') lines.push(` ${line.slice(1)}`);
    });
    return lines.some((line) => line[0] !== ' ') ? { ...hunk, lines } : [];
  });
  if (isAllOwn) return change;
  return changeOf(change, hunks, async () => {
    const after = (await change.versions())?.after;
    return after === undefined ? undefined : { before: undone(after, hunks), after };
  });
}
