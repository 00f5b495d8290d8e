import { fstatSync, readSync } from 'node:fs';
import { THREAD_ARGUMENT, threadEntry } from '../scan/tasks/entry.ts';
import { codeOf, UserError } from '../text/errors.ts';
import { lazy } from '../text/memo.ts';
import { beforeFirstTemporaryFolder, removeTemporaryFolders } from '../text/temporary.ts';
import { EXIT } from './command.ts';
import type { Io, Output } from './io.ts';
import { MaskedStreams } from './masked-io.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const BLOCK_BYTES = 64 * 1024;

function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of SIGNALS) {
    process.once(name, () => controller.abort(new Error(`Interrupted by ${name}.`)));
  }
  return controller.signal;
}

/** A signal that no command listens for still ends the process, but only after this. */
function removeFoldersAtTheEnd(): void {
  process.once('exit', removeTemporaryFolders);
  for (const name of SIGNALS) {
    process.prependListener(name, function end() {
      if (process.listenerCount(name) > 1) return;
      removeTemporaryFolders();
      process.off(name, end).kill(process.pid, name);
    });
  }
}

/** Node gives an empty stream for a stdin that it cannot read, which would pass as input with nothing in it. */
function readableStdin(): Io['stdin'] {
  const stats = fstatSync(0);
  if (!stats.isDirectory() && !stats.isBlockDevice()) return process.stdin;
  throw new UserError('Cannot read stdin: it is not a file or a pipe.', 'Check what stands after "<".');
}

async function* blockingStdin(): AsyncGenerator<Buffer> {
  for (;;) {
    const block = Buffer.allocUnsafe(BLOCK_BYTES);
    let size: number;
    try {
      size = readSync(0, block);
    } catch {
      // The stream can wait for a pipe that does not block, and reports any other failure.
      return yield* readableStdin();
    }
    if (size === 0) return;
    yield block.subarray(0, size);
  }
}

/** Node takes milliseconds to open a standard stream, and a hook mostly says nothing. */
function openedAtFirstUse(name: 'stdout' | 'stderr', onError: (error: Error) => void): Output {
  const stream = lazy(() => process[name].on('error', onError));
  return {
    write: (text) => stream().write(text),
    get isTTY() {
      return stream().isTTY;
    },
    get errored() {
      return stream().errored;
    },
  };
}

function failAtExit(error: Error, stderr: Output): void {
  // A reader that leaves early, such as `head`, does not change the verdict.
  if (codeOf(error) === 'EPIPE') return;
  process.once('exit', (code) => {
    // A program that has failed has had the last word.
    if (code !== EXIT.undecided) stderr.write(`error: cannot write the result: ${error.message}\n`);
    process.exitCode = EXIT.undecided;
  });
}

/** Runs a program on the real process. */
export async function main(
  program: (args: string[], io: Io) => Promise<number>,
  args: string[] = process.argv.slice(2),
  self: Io['self'] = [process.execPath, ...process.argv.slice(1, 2)],
): Promise<void> {
  if (args[0] === THREAD_ARGUMENT) return (await import('../scan/tasks/serve.ts')).serveTasks();
  threadEntry.file = process.argv[1];
  // A program that ends without an answer has failed.
  process.exitCode = EXIT.undecided;
  const stderr = openedAtFirstUse('stderr', () => undefined);
  const stdout = openedAtFirstUse('stdout', (error) => failAtExit(error, stderr));
  const streams = new MaskedStreams({ stdout, stderr, env: process.env }, args);
  process.on('uncaughtException', (error) => {
    streams.stderr.write(`error: ${error.message}\n`);
    const exit = (): never => process.exit(EXIT.undecided);
    streams.flushed().then(exit, () => {
      stderr.write('error: Sallyport could not be loaded. Install or build it again.\n');
      exit();
    });
  });
  beforeFirstTemporaryFolder(removeFoldersAtTheEnd);
  let signal: AbortSignal | undefined;
  const code = await program(args, {
    env: process.env,
    cwd: process.cwd(),
    get stdin() {
      return readableStdin();
    },
    blockingStdin: blockingStdin(),
    stdout: streams.stdout,
    stderr: streams.stderr,
    interruption: () => {
      signal ??= interruption();
      return signal;
    },
    self,
  });
  await streams.flushed();
  process.exitCode = code;
}
