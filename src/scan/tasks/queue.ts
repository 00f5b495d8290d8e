import { ChangedFile } from '../../git/file-change.ts';
import { toPortable } from '../../git/portable.ts';
import { newClaim, takeClaim } from './claim.ts';
import { runTask } from './run.ts';
import type { Judged, Task } from './task.ts';
import { freestThread, stopThreads } from './threads.ts';

/** A scan that adds less than this ends before a thread has paid for its start. About half of a patch is added lines. */
const THREADS_FROM_BYTES = 640 * 1024;
/** Reading waits when the threads are this far behind, which bounds memory and the wait after an interruption. */
const MOST_WAITING_BYTES = 8 * 1024 * 1024;
/** The threads finish less than this before the main one has loaded the parsers. */
const WORTH_HELPING_BYTES = 256 * 1024;

const sizeOf = ({ changes }: Task): number => changes.reduce((bytes, { added }) => bytes + added.length + 1024, 0);

/** A task that a thread has been given. */
interface Handed {
  task: Task;
  claim: Int32Array;
  /** Set once the main thread has taken it back. */
  own?: Promise<Judged<number>>;
}

/** Runs a scan's tasks, on other threads once its input is large. Results are used in the order of the tasks. */
export class TaskQueue {
  readonly #signal: AbortSignal | undefined;
  #read = 0;
  #isLarge = false;
  #waiting = 0;
  #last: Promise<void> = Promise.resolve();
  readonly #handed = new Set<Handed>();

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** Starts a thread at once for a large file, so that it is ready for the first task. */
  expect(fileBytes: number): void {
    if (!this.#isLarge && this.#read + fileBytes / 2 >= THREADS_FROM_BYTES) {
      this.#isLarge = true;
      freestThread();
    }
  }

  noteRead(addedBytes: number): void {
    this.#read += addedBytes;
    this.expect(0);
  }

  /** Resolves when there is room for the next task, which may be before this one is done. */
  async add(task: Task, use: (judged: Judged<number>) => void): Promise<void> {
    if (this.#signal?.aborted) return;
    const changes = task.changes.filter((change) => change instanceof ChangedFile);
    const thread = this.#isLarge && changes.length === task.changes.length ? freestThread() : undefined;
    const bytes = sizeOf(task);
    const handed: Handed | undefined = thread && { task, claim: newClaim() };
    const answer =
      handed && thread?.run({ task: { ...task, changes: changes.map(toPortable) }, claim: handed.claim }, bytes);
    if (handed) this.#handed.add(handed);
    this.#waiting += bytes;
    this.#last = this.#last.then(async () => {
      // What a thread did not answer is done here, where an error also reaches the caller.
      const judged = (await answer) ?? handed?.own;
      if (handed) this.#handed.delete(handed);
      this.#signal?.throwIfAborted();
      use(await (judged ?? runTask(task)));
      this.#waiting -= bytes;
    });
    if (!thread) return this.#last;
    if (this.#waiting > MOST_WAITING_BYTES) return this.#allDone();
    // A failure is reported by `drain`.
    this.#last.catch(() => undefined);
    // Files are read synchronously, so answers are heard only here.
    await new Promise(setImmediate);
  }

  /** With nothing left to read, the main thread works through the tasks from their other end. */
  async drain(): Promise<void> {
    for (const handed of this.#waiting > WORTH_HELPING_BYTES ? [...this.#handed].reverse() : []) {
      if (this.#signal?.aborted || !takeClaim(handed.claim)) continue;
      handed.own = runTask(handed.task);
      await handed.own.catch(() => undefined);
      // An interruption is heard only between turns of the event loop.
      await new Promise(setImmediate);
    }
    await this.#allDone();
    this.#signal?.throwIfAborted();
  }

  /** An interruption does not wait for the threads. Any other scan that shares them does their tasks itself. */
  async #allDone(): Promise<void> {
    if (this.#handed.size === 0) return this.#last;
    if (this.#signal?.aborted) stopThreads();
    this.#signal?.addEventListener('abort', stopThreads);
    try {
      await this.#last;
    } finally {
      this.#signal?.removeEventListener('abort', stopThreads);
    }
  }
}
