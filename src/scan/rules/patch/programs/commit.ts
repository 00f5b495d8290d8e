// Gathers the code of a commit, since a flow may start in one of its files and end in another.
import { type Format, formatOf, isScript } from '../../../../code/formats.ts';
import type { FileChange } from '../../../../git/change.ts';
import type { Versions } from '../../../../git/file-change.ts';
import { memoised } from '../../../../text/memo.ts';
import type { AnchorHit } from '../../../rule.ts';
import { isHookSettings, LOCK_FILE, languageOf, starterOf } from '../file-kind.ts';
import { addressesIn } from '../hosts.ts';
import { widestSides } from '../sides.ts';
import { isManifest } from './dependencies.ts';
import { ANY_END, END, holdsFlow } from './ends.ts';
import { endsOf, Gathering, type InCommit, type Placed, type PlacedTask, taskOf } from './gathering.ts';
import { endsIn, formatToSeek } from './prefilter.ts';
import { type GatheredProgram, mayWait, type ProgramOptions } from './program.ts';
import { Series } from './series.ts';
import { widened } from './widen.ts';

/** An npm script matters only as a hook, or for a command or a file that it starts. A version holds no blank. */
const MAY_ADD_COMMAND =
  /"[^"\n]*"\s*:\s*"(?![\^~<>=]*\d)[^"\n]*[ \\]|^\s*"[^"\n]* [^"\n]*",?\s*$|install"|-cmd"|"prepare"/m;

/** A history changes the same paths again and again. */
const codeAt = memoised((path): { format?: Format; isGuess?: boolean } => {
  if (isHookSettings(path)) return { format: 'hooks' };
  const language = languageOf(path);
  if (language === 'prose' || language === 'data' || (language === 'commands' && LOCK_FILE.test(path))) return {};
  return { format: formatOf(path), isGuess: language === 'unknown' };
});

function formatToRead({ path, binary }: FileChange): Format | undefined {
  const { format, isGuess } = codeAt(path);
  // A NUL byte makes git call a script binary, and it still runs.
  return binary && isGuess ? undefined : format;
}

/** An address matters when its host is new to the file. */
function addsOnlyOldHosts(change: FileChange, versions: Versions): boolean {
  const hosts = addressesIn(change.added.toString('latin1'));
  const before = hosts.length > 0 ? (versions?.before ?? widestSides(change, versions).before().bytes) : undefined;
  return before !== undefined && hosts.every(({ host }) => before.includes(`//${host}`));
}

/**
 * A file that many commits edit is parsed once, as the last leaves it. An edit that holds all of a flow does not wait,
 * since a later commit may take it out again.
 */
const waits = ({ change, program: { format, whole, added } }: Placed<unknown>): boolean =>
  whole?.versions !== undefined && mayWait(format) && (change.net !== undefined || !holdsFlow(added));

const amended = <Place>(file: Placed<Place>, more: Partial<GatheredProgram>): Placed<Place> => ({
  ...file,
  program: { ...file.program, ...more },
});

/** `Place` is whatever the caller wants back with each file's results. */
export class CommitPrograms<Place extends InCommit> {
  readonly #options: ProgramOptions;
  readonly #commit = new Gathering<Place>();
  readonly #series = new Series<Place>();
  #hasInputEnded = false;

  constructor(options: ProgramOptions) {
    this.#options = options;
  }

  /** Whether what has been gathered must be judged before this change is added. */
  endsBefore({ commit }: FileChange): boolean {
    const [first] = this.#commit.files;
    return first !== undefined && (this.#hasInputEnded || this.#commit.isFull || commit !== first.change.commit);
  }

  /** The next input may be the next patch of a series. A plain file is part of none, and is judged at once. */
  endInput(): PlacedTask<Place>[] {
    this.#hasInputEnded = this.#commit.files.some(({ change }) => !change.plain);
    return this.#hasInputEnded ? [] : this.#tasksOf(this.#commit.take().map(widened));
  }

  /** The whole file is fetched now, since its source may be closed once the last change has been read. */
  add(change: FileChange, place: Place, hits: readonly AnchorHit[] = []): Promise<void> | undefined {
    const { added, status, path } = change;
    const listsPackages = this.#options.capabilities && isManifest(path);
    const format = formatToRead(change) ?? (listsPackages ? 'manifest' : undefined);
    if (!format) return undefined;
    const isHook =
      format === 'hooks' &&
      added.length > 0 &&
      (!/(?:package|composer)\.json$/i.test(path) || MAY_ADD_COMMAND.test(added.toString('latin1')));
    if (format === 'hooks' && !isHook && !listsPackages) return undefined;
    const isSought = hits.length > 0 || isScript(format) || ['unknown', 'ruby', 'other', 'notebook'].includes(format);
    // Few scripts run unasked, so all of those are parsed.
    const ends =
      isHook || (added.length > 0 && isScript(format) && format !== 'yaml' && starterOf(path))
        ? ANY_END
        : isSought && format !== 'hooks' && format !== 'manifest'
          ? endsIn(status === 'added' ? formatToSeek(format, added) : format, added, hits)
          : 0;
    const program: GatheredProgram = { format, ends, added: this.#options.unfiltered ? ANY_END : ends };
    const file = { change, place, program };
    if (status === 'modified' || (change.net && status === 'added')) return this.#addEdit(file);
    this.#commit.add(file);
    return undefined;
  }

  async #addEdit(file: Placed<Place>): Promise<void> {
    const { change, program } = file;
    const versions = await change.versions();
    program.whole = { versions };
    if (program.added !== ANY_END && program.added & END.address && addsOnlyOldHosts(change, versions))
      program.added &= ~END.address;
    this.#commit.add(file);
  }

  /** What has been gathered, as far as it is worth parsing. `isLast` says that no more input follows. */
  take(isLast = false): PlacedTask<Place>[] {
    const files = this.#commit.take();
    const ends = isLast ? 'all' : this.#hasInputEnded ? 'input' : undefined;
    this.#hasInputEnded = false;
    if (isLast && this.#series.isEmpty) return this.#tasksOf(files.map(widened));
    // What waits is there only to show whether the commit takes a behaviour out of it.
    const now = files.map((file) => (waits(file) ? amended(file, { ends: 0, added: 0 }) : widened(file)));
    const kept = files.map((file, at) => (waits(file) ? file : amended(now[at] ?? file, { isJudged: true })));
    const series = this.#series.take(
      kept.filter(({ program }) => mayWait(program.format)),
      ends,
    );
    return [...this.#tasksOf(now), ...series.flatMap((together) => this.#tasksOf(together))];
  }

  #tasksOf(files: Placed<Place>[]): PlacedTask<Place>[] {
    const { capabilities, unfiltered } = this.#options;
    const isWanted = files.length > 0 && (unfiltered || capabilities || holdsFlow(endsOf(files)));
    return isWanted ? [taskOf(files, { capabilities, unfiltered })] : [];
  }
}
