import { ChangedFile } from '../../git/file-change.ts';
import { toPortable } from '../../git/portable.ts';
import { runTask } from './run.ts';
import type { Judged, Task } from './task.ts';
import { freestThread } from './threads.ts';

/** A scan that adds less than this ends before a thread has paid for its start. */
const THREADS_FROM_BYTES = 768 * 1024;
/** Reading waits when the threads are this far behind, which bounds memory and the wait after an interruption. */
const MOST_WAITING_BYTES = 8 * 1024 * 1024;

const sizeOf = ({ changes }: Task): number => changes.reduce((bytes, { added }) => bytes + added.length + 1024, 0);

/** Runs a scan's tasks, on other threads once its input is large. Results are used in the order of the tasks. */
export class TaskQueue {
  #read = 0;
  #waiting = 0;
  #last: Promise<void> = Promise.resolve();

  noteRead(bytes: number): void {
    const wasSmall = this.#read < THREADS_FROM_BYTES;
    this.#read += bytes;
    if (wasSmall && this.#read >= THREADS_FROM_BYTES) freestThread();
  }

  /** Resolves when there is room for the next task, which may be before this one is done. */
  async add(task: Task, use: (judged: Judged<number>) => void): Promise<void> {
    const changes = task.changes.filter((change) => change instanceof ChangedFile);
    const isPortable = changes.length === task.changes.length;
    const thread = isPortable && this.#read >= THREADS_FROM_BYTES ? freestThread() : undefined;
    const bytes = sizeOf(task);
    const answer = thread?.run({ ...task, changes: changes.map(toPortable) }, bytes);
    this.#waiting += bytes;
    this.#last = this.#last.then(async () => {
      // What a thread did not answer is done here, where an error also reaches the caller.
      use((await answer) ?? (await runTask(task)));
      this.#waiting -= bytes;
    });
    if (!thread || this.#waiting > MOST_WAITING_BYTES) return this.#last;
    // A failure is reported by `drain`.
    this.#last.catch(() => undefined);
    // Files are read synchronously, so answers are heard only here.
    await new Promise(setImmediate);
  }

  drain(): Promise<void> {
    return this.#last;
  }
}
