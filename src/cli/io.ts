import type { Readable } from 'node:stream';

export type Environment = Record<string, string | undefined>;

export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  /** Set as soon as a write to a file has failed. */
  errored?: Error | null;
}

/** Everything that a command knows of its process. */
export interface Io {
  env: Environment;
  cwd: string;
  stdin: Readable;
  /** The same bytes as `stdin` without the cost of a stream, for a command that has nothing else to do while it waits. */
  blockingStdin?: AsyncIterable<Buffer>;
  stdout: Output;
  stderr: Output;
  /** Aborted by SIGINT or SIGTERM. Until a command asks for it, a signal ends the process at once. */
  interruption(): AbortSignal;
  /** The command line that starts this program again. */
  self: readonly [string, ...string[]];
}
