import { fstatSync } from 'node:fs';
import { codeOf, UserError } from '../text/errors.ts';
import { beforeFirstTemporaryFolder, removeTemporaryFolders } from '../text/temporary.ts';
import { EXIT } from './command.ts';
import type { Io } from './io.ts';
import { MaskedStreams } from './masked-io.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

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

/** Runs a program on the real process. */
export async function main(
  program: (args: string[], io: Io) => Promise<number>,
  args: string[] = process.argv.slice(2),
  self: Io['self'] = [process.execPath, ...process.argv.slice(1, 2)],
): Promise<void> {
  // A program that ends without an answer has failed.
  process.exitCode = EXIT.undecided;
  const streams = new MaskedStreams(process, args);
  process.on('uncaughtException', (error) => {
    streams.stderr.write(`error: ${error.message}\n`);
    const exit = (): never => process.exit(EXIT.undecided);
    streams.flushed().then(exit, () => {
      process.stderr.write('error: Sallyport could not be loaded. Install or build it again.\n');
      exit();
    });
  });
  beforeFirstTemporaryFolder(removeFoldersAtTheEnd);
  process.stdout.on('error', (error) => {
    // A reader that leaves early, such as `head`, does not change the verdict.
    if (codeOf(error) === 'EPIPE') return;
    process.once('exit', (code) => {
      // A program that has failed has had the last word.
      if (code !== EXIT.undecided) process.stderr.write(`error: cannot write the result: ${error.message}\n`);
      process.exitCode = EXIT.undecided;
    });
  });
  process.stderr.on('error', () => undefined);
  let signal: AbortSignal | undefined;
  const code = await program(args, {
    env: process.env,
    cwd: process.cwd(),
    get stdin() {
      return readableStdin();
    },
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
