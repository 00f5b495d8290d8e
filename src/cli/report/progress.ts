import type { Change, Changes } from '../../git/change.ts';
import { counted } from '../../text/words.ts';
import type { Io, Output } from '../io.ts';

const TERMINAL_INTERVAL_MS = 500;
const LOG_INTERVAL_MS = 10_000;
const PAUSE_INTERVAL_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** Counts what passes through, and shows the counts on stderr once a scan has run for a while. */
export class Progress {
  readonly #output: Output;
  readonly #interval: number;
  readonly #signal: AbortSignal | undefined;
  #nextPause = Date.now() + PAUSE_INTERVAL_MS;
  #due: number;
  #shown = false;
  #commit: string | undefined;
  #path: string | undefined;
  #commits = 0;
  #files = 0;
  #binaries = 0;
  #bytes = 0;

  constructor({ stderr }: Pick<Io, 'stderr'>, signal?: AbortSignal) {
    this.#signal = signal;
    this.#output = stderr;
    this.#interval = stderr.isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS;
    this.#due = Date.now() + this.#interval;
  }

  /** Such as "12 files in 3 commits". */
  get examined(): string {
    return counted(this.#files, 'file') + (this.#commits > 0 ? ` in ${counted(this.#commits, 'commit')}` : '');
  }

  /** A sentence on the pictures and other data whose meaning the rules cannot see, if there were any. */
  get binaries(): string {
    return this.#binaries > 0 ? ` ${counted(this.#binaries, 'binary file')} could be read only as bytes.` : '';
  }

  async *watch(changes: Changes): Changes {
    for await (const batch of changes) {
      for (const change of batch) this.#count(change);
      if (Date.now() >= this.#nextPause) await this.#pause();
      yield batch;
    }
  }

  done(): void {
    if (this.#shown && this.#output.isTTY) this.#output.write(CLEAR_LINE);
  }

  #count(change: Change): void {
    if (change.commit !== undefined && change.commit !== this.#commit && change.kind !== 'gap') {
      this.#commit = change.commit;
      this.#path = undefined;
      this.#commits++;
    }
    if (change.kind !== 'file' || change.net || change.rulesOnly) return;
    // The parts of a large file count once.
    if (change.path !== this.#path) {
      this.#files++;
      if (change.binary && !change.opened && change.status !== 'deleted') this.#binaries++;
    }
    this.#path = change.path;
    this.#bytes += change.added.length;
  }

  /** Files are read synchronously, so a signal is only heard here. */
  async #pause(): Promise<void> {
    await new Promise(setImmediate);
    this.#signal?.throwIfAborted();
    this.#nextPause = Date.now() + PAUSE_INTERVAL_MS;
    if (Date.now() >= this.#due) this.#show();
  }

  #show(): void {
    const line = `Scanning: ${this.examined}, ${Math.round(this.#bytes / 1e6)} MB of new content`;
    this.#output.write(this.#output.isTTY ? CLEAR_LINE + line : `${line}\n`);
    this.#shown = true;
    this.#due = Date.now() + this.#interval;
  }
}
