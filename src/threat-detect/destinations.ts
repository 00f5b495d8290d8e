import { relative, resolve } from 'node:path';
import type { Io } from '../cli/io.ts';
import { fieldOf } from '../detect/fields.ts';
import { formatResult, type Result } from '../detect/result.ts';
import { codeOf, messageOf, UserError } from '../text/errors.ts';
import type { Log } from './log.ts';
import type { Values } from './options.ts';
import { clearResult, fullResultPath, writeResult } from './result-files.ts';
import { RunFailure } from './status.ts';

export interface Destinations {
  /** Without it the result goes to stdout. */
  output?: string;
  full?: string;
}

export function destinationsOf(values: Values, cwd: string): Destinations {
  const output = values.output ? resolve(cwd, values.output) : undefined;
  const full = values['full-output'] ?? (output && fullResultPath(output));
  return { output, full: full ? resolve(cwd, full) : undefined };
}

/** For a command line that cannot be parsed: its host will still read these files afterwards. */
export function destinationsNamedIn(args: readonly string[], cwd: string): Destinations {
  const values: Partial<Record<'output' | 'full-output', string>> = {};
  for (const [index, word] of args.entries()) {
    const [, flag, value = args[index + 1]] = /^--?(output|full-output)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag === 'output' || flag === 'full-output') values[flag] = value;
  }
  return destinationsOf(values, cwd);
}

/** Results may lie among the artifacts, but clearing one must not destroy the evidence. */
export function refuseInputs({ output, full }: Destinations, directory: string): void {
  const names = [output, full].flatMap((path) => (path ? relative(directory, path) : []));
  const input = names.find((name) => !name.startsWith('../') && fieldOf(name));
  if (input) throw new UserError(`A result would replace the input ${input}.`, 'Name another file.');
}

export async function clear({ output, full }: Destinations): Promise<void> {
  for (const path of [output, full]) if (path) await clearResult(path);
}

function unwritten(error: unknown): never {
  const advice = 'Check that its directory exists, can be written and has free space.';
  throw new RunFailure('output_write_error', `Cannot write the result: ${messageOf(error)}`, advice);
}

/** Reasons can quote an attacker, so they go only to the file that hosts do not upload. */
export async function deliver(result: Result, { output, full }: Destinations, io: Io, log: Log): Promise<void> {
  if (full) {
    await writeResult(full, result).then(
      () => log.note(`full result written: path=${full} reasons=${result.reasons.length}`),
      (error: unknown) =>
        log.annotate('warning', `Could not write the full result; the verdict stands. ${messageOf(error)}`),
    );
  }
  const redacted = { ...result, reasons: [] };
  if (!output) {
    io.stdout.write(`${formatResult(redacted)}\n`);
    const { errored } = io.stdout;
    if (errored && codeOf(errored) !== 'EPIPE') unwritten(errored);
  } else await writeResult(output, redacted).catch(unwritten);
}
