// The code of an input as its last commit leaves it. A flow may be built up over several commits, and several files.
import { type InCommit, MAX_GATHERED_BYTES, type Placed, sizeOf } from './gathering.ts';
import { endsIn } from './prefilter.ts';
import { isLinkable, mayHandOn } from './program.ts';
import { squashed } from './squash.ts';

interface Entry<Place> {
  file: Placed<Place>;
  /** What its changes added, where that names an end of a flow. */
  additions: Buffer[];
}

/** A change that only removes may show that a behaviour has moved. */
function isWorthKeeping({ change, program }: Placed<unknown>): boolean {
  const mayJoin = program.ends !== 0 || (isLinkable(program.format) && mayHandOn(change));
  return !program.isJudged || change.added.length === 0 || mayJoin;
}

/** Hunks alone seldom show what a file imports or defines, so they join no file of another commit. */
const isJudgedPiece = ({ change, program }: Placed<unknown>): boolean =>
  program.isJudged === true && change.status === 'modified' && !program.whole?.versions;

/** Whether an end of a flow is taken out again while edits that may have used it are still to be judged. */
function losesEnd({ file: { program }, additions }: Entry<unknown>, after: string): boolean {
  if (program.isJudged) return false;
  const lost = additions.flatMap((added) => added.toString().split('\n')).filter((line) => !after.includes(line));
  return lost.length > 0 && endsIn(program.format, Buffer.from(lost.join('\n'))) !== 0;
}

const judged = <Place>({ file }: Entry<Place>): Entry<Place> => ({
  file: { ...file, program: { ...file.program, isJudged: true } },
  additions: [],
});

export class Series<Place extends InCommit> {
  /** A path has several entries where its changes do not fit together. */
  readonly #byPath = new Map<string, Entry<Place>[]>();
  /** Deleted files, kept apart so that nothing imports them. */
  #deleted: Placed<Place>[] = [];
  #bytes = 0;

  get isEmpty(): boolean {
    return this.#byPath.size + this.#deleted.length === 0;
  }

  /** Takes in a commit. Gives the sets of files that must be judged now. */
  take(commit: readonly Placed<Place>[], isLast: boolean): Placed<Place>[][] {
    const due = commit.flatMap((file) => this.#note(file)).map((file) => [file]);
    if (!isLast && this.#bytes <= MAX_GATHERED_BYTES) return due;
    const files = [...this.#byPath.values()].flatMap((entries) => entries.map(({ file }) => file));
    this.#byPath.clear();
    this.#bytes = 0;
    return [...due, [...files.filter((file) => !isJudgedPiece(file)), ...this.#deleted.splice(0)]];
  }

  /** Gives the earlier states of the file that cannot wait, since this change undoes part of them. */
  #note(file: Placed<Place>): Placed<Place>[] {
    const { path, oldPath, isCopy, status, net, added } = file.change;
    const entries = [...this.#remove(path), ...(oldPath === undefined || isCopy ? [] : this.#remove(oldPath))];
    // The net change of a range says how the file ends, whatever its commits did.
    const replaced = status === 'modified' && !net ? entries.splice(-1) : entries.splice(0);
    const last = replaced.at(-1);
    const fitted = last && status !== 'deleted' && (status !== 'added' || net) ? squashed(last.file, file) : undefined;
    if (status === 'modified' && !fitted) entries.push(...replaced.splice(0).filter((one) => !isJudgedPiece(one.file)));

    const after = (fitted ?? file).program.whole?.versions?.after;
    const due = replaced.filter((entry) => losesEnd(entry, after ?? ''));
    const earlier = last && due.includes(last) ? judged(last) : last;
    const both = fitted && earlier && (earlier === last ? fitted : squashed(earlier.file, file));
    const own = file.program.added === 0 ? [] : [added];
    if (status === 'deleted') this.#deleted.push(file);
    else if (both) entries.push({ file: both, additions: [...(earlier?.additions ?? []), ...own] });
    else if (isWorthKeeping(file)) entries.push({ file, additions: own });
    if (entries.length > 0) this.#byPath.set(path, entries);
    this.#bytes += status === 'deleted' ? sizeOf(file) : 0;
    for (const entry of entries) this.#bytes += sizeOf(entry.file);
    return due.map((entry) => entry.file);
  }

  #remove(path: string): Entry<Place>[] {
    const entries = this.#byPath.get(path) ?? [];
    this.#byPath.delete(path);
    for (const { file } of entries) this.#bytes -= sizeOf(file);
    return entries;
  }
}
