// The code of an input as its last commit leaves it. A flow may be built up over several commits, and several files.
import { MAX_GATHERED_BYTES, type Placed, sizeOf } from './gathering.ts';
import { isLinkable, mayHandOn } from './program.ts';

/** @limit Commits of one input between which a flow is followed from file to file | A longer history is read in stretches of this length, and a file that is judged with its own commit joins no other. */
const MAX_COMMITS = 250;

export interface InCommit {
  commit?: string | undefined;
}

/** Two changes of a file as one. There is none if the later was made on another branch, or its base is unknown. */
function squashed<Place extends InCommit>(earlier: Placed<Place>, later: Placed<Place>): Placed<Place> | undefined {
  const [first, second] = [earlier.program.whole?.versions, later.program.whole?.versions];
  const between = first ?? (earlier.change.status === 'added' ? { before: '', after: second?.before } : undefined);
  if (!second || !between) return undefined;
  // The net change of a range ends where its last commit does.
  const isNet = between.after === second.after;
  if (between.after !== second.before && !isNet) return undefined;
  // What has been judged is no longer new.
  const isFresh = earlier.program.isJudged && !later.program.isJudged;
  const { before } = isNet || isFresh ? second : between;
  const program = {
    ...later.program,
    added: earlier.program.added | later.program.added,
    isJudged: earlier.program.isJudged && later.program.isJudged,
    whole: { versions: { before, after: second.after } },
  };
  const { change, place } = later.change.added.length > 0 ? later : earlier;
  return { change, program, place: isFresh ? place : { ...place, commit: undefined } };
}

/** A change that only removes may show that a behaviour has moved. */
function isWorthKeeping({ change, program }: Placed<unknown>): boolean {
  const mayJoin = isLinkable(program.format) && (program.ends !== 0 || mayHandOn(change));
  return !program.isJudged || change.added.length === 0 || mayJoin;
}

export class Series<Place extends InCommit> {
  #files: Placed<Place>[] = [];
  readonly #latest = new Map<string, number>();
  #bytes = 0;
  #commits = 0;

  get isEmpty(): boolean {
    return this.#commits === 0;
  }

  has(path: string): boolean {
    return this.#latest.has(path);
  }

  /** Takes in a commit. Gives the files to judge once the input has ended, or too much has come together. */
  take(commit: readonly Placed<Place>[], isLast: boolean): Placed<Place>[] {
    for (const file of commit) this.#note(file);
    const isFull = ++this.#commits % (MAX_COMMITS + 1) === 0 || this.#bytes > MAX_GATHERED_BYTES;
    if (!isLast && !isFull) return [];
    const files = this.#files.splice(0);
    this.#latest.clear();
    this.#bytes = 0;
    if (this.#commits <= MAX_COMMITS) return files;
    const open = new Set(files.flatMap(({ change, program }) => (program.isJudged ? [] : [change.commit])));
    return files.filter(({ change }) => open.has(change.commit));
  }

  #note(file: Placed<Place>): void {
    const { change } = file;
    const at = this.#latest.get(change.path) ?? -1;
    const earlier = this.#files[at];
    const both = earlier && squashed(earlier, file);
    if (both) {
      this.#files[at] = both;
      this.#bytes += sizeOf(both) - sizeOf(earlier);
    } else if (isWorthKeeping(file)) {
      this.#latest.set(change.path, this.#files.push(file) - 1);
      this.#bytes += sizeOf(file);
    }
  }
}
