// The code of an input as its last commit leaves it. A flow may be built up over several commits, and several files.
import { type InCommit, MAX_GATHERED_BYTES, type Placed, sizeOf } from './gathering.ts';
import { endsIn } from './prefilter.ts';
import { isLinkable, mayHandOn } from './program.ts';
import { follows, merged, squashed } from './squash.ts';
import { widened } from './widen.ts';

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

/** Whether a change takes out an end of a flow that edits which still wait may have used. */
function cannotWait({ file, additions }: Entry<unknown>, next: Placed<unknown>): boolean {
  if (file.program.isJudged) return false;
  const after = next.program.whole?.versions?.after ?? '';
  const lost = additions.flatMap((added) => added.toString().split('\n')).filter((line) => !after.includes(line));
  return lost.length > 0 && endsIn(file.program.format, Buffer.from(lost.join('\n'))) !== 0;
}

const judged = <Place>({ file }: Entry<Place>): Entry<Place> => ({
  file: { ...file, program: { ...widened(file).program, isJudged: true } },
  additions: [],
});

const toJudge = <Place>(entries: readonly Entry<Place>[]): Placed<Place>[] =>
  entries.filter(({ file }) => !isJudgedPiece(file)).map(({ file }) => widened(file));

export class Series<Place extends InCommit> {
  /** A path has an entry for each branch. */
  readonly #byPath = new Map<string, Entry<Place>[]>();
  /** Deleted files, kept apart so that nothing imports them. */
  #deleted: Placed<Place>[] = [];
  #bytes = 0;
  #input: string | undefined;

  get isEmpty(): boolean {
    return this.#byPath.size + this.#deleted.length === 0;
  }

  /** Takes in a commit. Gives the sets of files that must be judged now. */
  take(commit: readonly Placed<Place>[], ends?: 'input' | 'all'): Placed<Place>[][] {
    this.#input = commit[0]?.place.file ?? this.#input;
    const due = commit.flatMap((file) => this.#note(file)).map((file) => [file]);
    if (ends === 'all' || this.#bytes > MAX_GATHERED_BYTES) return [...due, this.#takeAll()];
    return ends ? [...due, this.#settle(this.#input)] : due;
  }

  /** Of several entries for one path, the first is the one that other files import. */
  #entries(): Entry<Place>[] {
    return [...this.#byPath.values()].flatMap((entries) => entries.toReversed());
  }

  #takeAll(): Placed<Place>[] {
    const files = toJudge(this.#entries());
    this.#byPath.clear();
    this.#bytes = 0;
    return [...files, ...this.#deleted.splice(0)];
  }

  /** A patch may be applied without those that follow it. */
  #settle(input: string | undefined): Placed<Place>[] {
    const entries = this.#entries().filter(({ file }) => file.place.file === input);
    const files = [...toJudge(entries), ...this.#deleted.filter(({ place }) => place.file === input)];
    for (const entry of entries) Object.assign(entry, judged(entry));
    return files;
  }

  /** Gives the earlier state of the file if that cannot wait. */
  #note(file: Placed<Place>): Placed<Place>[] {
    const { path, oldPath, isCopy, status, net, added } = file.change;
    const from = oldPath === undefined || isCopy || net ? path : oldPath;
    const isFresh = status === 'added' && from === path && !net;
    const last = isFresh ? undefined : this.#byPath.get(from)?.findLast((entry) => follows(entry.file, file));
    const isDue = last !== undefined && cannotWait(last, file);
    const earlier = isDue ? judged(last) : last;
    const both = earlier && (status === 'modified' || net) ? squashed(earlier.file, file) : undefined;
    if (last && (both || isDue || last.file.program.isJudged || status === 'deleted')) this.#remove(from, last);

    const own = file.program.added === 0 ? [] : [added];
    if (status === 'deleted') {
      this.#deleted.push(file);
      this.#bytes += sizeOf(file);
    } else if (both) this.#add({ file: both, additions: [...(earlier?.additions ?? []), ...own] });
    else if (isWorthKeeping(file)) this.#branch({ file, additions: own });
    return isDue ? [{ ...widened(last.file), place: { ...last.file.place, commit: last.file.change.commit } }] : [];
  }

  #branch(entry: Entry<Place>): void {
    const { path } = entry.file.change;
    const sibling = this.#byPath.get(path)?.at(-1);
    if (sibling && isJudgedPiece(sibling.file)) this.#remove(path, sibling);
    const file = sibling && merged(sibling.file, entry.file);
    this.#add(entry);
    if (file) this.#add({ file, additions: [] });
  }

  #add(entry: Entry<Place>): void {
    const { path } = entry.file.change;
    if (!this.#byPath.get(path)?.push(entry)) this.#byPath.set(path, [entry]);
    this.#bytes += sizeOf(entry.file);
  }

  #remove(path: string, entry: Entry<Place>): void {
    const entries = this.#byPath.get(path) ?? [];
    entries.splice(entries.lastIndexOf(entry), 1);
    this.#bytes -= sizeOf(entry.file);
  }
}
