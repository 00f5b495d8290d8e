// The threads that parse while the main one reads on. All scanners of a process share them.
import type { Worker } from 'node:worker_threads';
import { builtin } from '../../text/builtins.ts';
import { lazy } from '../../text/memo.ts';
import type { Offer } from './claim.ts';
import { THREAD_ARGUMENT, threadEntry } from './entry.ts';
import type { Judged } from './task.ts';

/** One core is the main thread's. More than three threads would wait for it to read. */
const mostThreads = lazy(() => Math.min(3, builtin('node:os').availableParallelism() - 1));
/** A thread costs a tenth of a second and 40 MB before it is useful, so the others must be this far behind. */
const BACKLOG_FOR_ANOTHER_BYTES = 512 * 1024;
const IDLE_MS = 2000;
/** A thread gets four times the main one's stack by default, and code is too deeply nested on both or on neither. */
const LIMITS = { stackSizeMb: 1.15, maxYoungGenerationSizeMb: 24 };

interface Waiter {
  bytes: number;
  settle(judged: Judged<number> | undefined): void;
}

const threads = new Set<Thread>();
let hasFailed = false;

class Thread {
  backlog = 0;
  readonly #worker: Worker;
  readonly #waiters: Waiter[] = [];
  #idle: NodeJS.Timeout | undefined;

  constructor(file: string | URL) {
    const options = { argv: [THREAD_ARGUMENT], execArgv: [], env: {}, resourceLimits: LIMITS };
    this.#worker = new (builtin('node:worker_threads').Worker)(file, options);
    this.#worker.on('message', (judged?: Judged<number>) => this.#answer(judged));
    this.#worker.on('error', () => {
      hasFailed = true;
    });
    this.#worker.on('exit', () => {
      threads.delete(this);
      for (const { settle } of this.#waiters.splice(0)) settle(undefined);
    });
    this.#rest();
  }

  /** Gives nothing if the thread has failed, or another has claimed the task. */
  run(offer: Offer, bytes: number): Promise<Judged<number> | undefined> {
    clearTimeout(this.#idle);
    this.#worker.ref();
    this.backlog += bytes;
    this.#worker.postMessage(offer);
    return new Promise((settle) => this.#waiters.push({ bytes, settle }));
  }

  #answer(judged: Judged<number> | undefined): void {
    const { bytes, settle } = this.#waiters.shift() as Waiter;
    this.backlog -= bytes;
    if (this.#waiters.length === 0) this.#rest();
    settle(judged);
  }

  /** An idle thread keeps no process alive, and gives its memory back to one that lives on. */
  #rest(): void {
    this.#worker.unref();
    this.#idle = setTimeout(() => this.stop(), IDLE_MS).unref();
  }

  stop(): void {
    threads.delete(this);
    void this.#worker.terminate();
  }
}

export function stopThreads(): void {
  for (const thread of threads) thread.stop();
}

/** The thread with the least to do, which is started if need be. There is none on one core, or where threads fail. */
export function freestThread(): Thread | undefined {
  const { file } = threadEntry;
  if (hasFailed || !file) return undefined;
  const [freest] = [...threads].sort((a, b) => a.backlog - b.backlog);
  if (threads.size >= mostThreads() || (freest && freest.backlog < BACKLOG_FOR_ANOTHER_BYTES)) return freest;
  try {
    const thread = new Thread(file);
    threads.add(thread);
    return thread;
  } catch {
    // Node's permission model can forbid threads.
    hasFailed = true;
    return freest;
  }
}
