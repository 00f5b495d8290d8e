// Gathers the code of one commit, since a flow may start in one of its files and end in another.
import { type Format, formatByShebang, formatOf, isScript } from '../../../../code/formats.ts';
import type { FileChange } from '../../../../git/change.ts';
import type { AnchorHit } from '../../../rule.ts';
import type { Task } from '../../../tasks/task.ts';
import { isHookSettings, LOCK_FILE, languageOf, starterOf } from '../file-kind.ts';
import { addressesIn } from '../hosts.ts';
import { widestSides } from '../sides.ts';
import { isManifest } from './dependencies.ts';
import { ANY_END, END, holdsFlow } from './ends.ts';
import { neighboursOf } from './neighbours.ts';
import { endsIn, endsOfImported } from './prefilter.ts';
import type { GatheredProgram, ProgramOptions } from './program.ts';

/** @limit Code of one commit or folder that is followed from file to file | The rest is followed apart from it. */
const MAX_GATHERED_BYTES = 4 * 1024 * 1024;
/** @limit Changed files that are read whole though their added lines name no source, sink or address | Later ones are read whole only if they name one. */
const MAX_UNPROMPTED_FILES = 32;

/** An npm script matters only as a hook, or for a command or a file that it starts. A version holds no blank. */
const MAY_ADD_COMMAND =
  /"[^"\n]*"\s*:\s*"(?![\^~<>=]*\d)[^"\n]*[ \\]|^\s*"[^"\n]* [^"\n]*",?\s*$|install"|-cmd"|"prepare"/m;

function formatToRead({ path, binary }: FileChange): Format | undefined {
  if (isHookSettings(path)) return 'hooks';
  const language = languageOf(path);
  // A NUL byte makes git call a script binary, and it still runs.
  if (language === 'prose' || language === 'data' || (binary && language === 'unknown')) return undefined;
  return language === 'commands' && LOCK_FILE.test(path) ? undefined : formatOf(path);
}

/** A script without an ending is sought only for what its own language can say. `file` starts at its first line. */
function formatToSeek(format: Format, file: Buffer): Format {
  return format === 'unknown' ? (formatByShebang(file.toString('latin1', 0, 200)) ?? format) : format;
}

/** `Place` is whatever the caller wants back with each file's results. */
export class CommitPrograms<Place> {
  readonly #options: ProgramOptions;
  #changes: FileChange[] = [];
  #programs: GatheredProgram[] = [];
  #places: Place[] = [];
  #bytes = 0;
  #unprompted = 0;

  constructor(options: ProgramOptions) {
    this.#options = options;
  }

  /** Whether what has been gathered must be judged before this change is added. */
  endsBefore({ commit }: FileChange): boolean {
    return this.#programs.length > 0 && (this.#bytes > MAX_GATHERED_BYTES || commit !== this.#changes[0]?.commit);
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
    const isEdit = status === 'modified' && added.length > 0;
    const isReadAnyway = isEdit && (this.#options.unfiltered || this.#unprompted++ < MAX_UNPROMPTED_FILES);
    const program: GatheredProgram = { format, ends, added: this.#options.unfiltered ? ANY_END : ends };
    this.#changes.push(change);
    this.#programs.push(program);
    this.#places.push(place);
    this.#bytes += added.length + 1024;
    return isEdit && (ends !== 0 || listsPackages || isReadAnyway)
      ? this.#widen(change, program, isReadAnyway)
      : undefined;
  }

  async #widen(change: FileChange, program: GatheredProgram, followsNames: boolean): Promise<void> {
    program.whole = { versions: await change.versions() };
    const sides = widestSides(change, program.whole.versions);
    const { bytes } = sides.after();
    const format = formatToSeek(program.format, bytes);
    // An address matters when its host is new to the file.
    const hosts =
      program.added === ANY_END || !(program.added & END.address) ? [] : addressesIn(change.added.toString('latin1'));
    const before = hosts.length > 0 ? sides.before().bytes : undefined;
    const isFamiliar = before !== undefined && hosts.every(({ host }) => before.includes(`//${host}`));
    if (isFamiliar) program.added &= ~END.address;
    this.#bytes += 2 * bytes.length;
    // Settings join no other file, so the rest of one adds nothing to a flow that its added lines hold.
    const isDecided = (format === 'yaml' || format === 'settings') && holdsFlow(program.ends, program.added);
    if (program.ends !== ANY_END && format !== 'hooks' && format !== 'manifest' && !isDecided)
      program.ends = endsIn(format, bytes);
    if ((program.ends & ~program.added) === 0 || holdsFlow(program.ends, program.added)) return;
    const added = change.added.toString('latin1');
    const file = bytes.toString('latin1');
    const neighbours = followsNames ? neighboursOf(added, file) : '';
    const near = `${added}\n${neighbours}`;
    const imported = endsOfImported(format, near, file);
    if (neighbours === '' && (imported & ~program.added) === 0 && format === program.format) return;
    const nearby = endsIn(format, Buffer.from(near, 'latin1'), undefined, imported);
    program.added |= isFamiliar || hosts.length === 0 ? nearby & ~END.address : nearby;
  }

  /** What has been gathered, if it is worth parsing, with the place of each change. It then starts afresh. */
  take(): { task: Task; places: Place[] } | undefined {
    const [changes, programs, places] = [this.#changes, this.#programs, this.#places];
    [this.#changes, this.#programs, this.#places, this.#bytes] = [[], [], [], 0];
    const { capabilities, unfiltered } = this.#options;
    const all = programs.reduce((ends, program) => ends | program.ends, 0);
    if (!unfiltered && !(capabilities && programs.length > 0) && !holdsFlow(all)) return undefined;
    return { task: { kind: 'programs', changes, programs, options: { capabilities, unfiltered } }, places };
  }
}
