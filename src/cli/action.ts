import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fence } from '../text/fence.ts';
import { annotation } from '../text/log.ts';
import { EXIT } from './command.ts';
import type { Io, Output } from './io.ts';
import { MaskedStreams } from './masked-io.ts';
import { addSummary, setOutputs } from './runner.ts';
import { sallyport } from './sallyport.ts';

/** GitHub drops a summary of more than 1 MiB. */
const SUMMARY_CHARACTERS = 60_000;
const PIECE = /(\s+)|'([^']*)'|"([^"]*)"|([^\s'"]+)|['"]/g;

/** Quotes group words, and no other character is special. Nothing if a quote is left open. */
export function splitCommandLine(line: string): string[] | undefined {
  const words: string[] = [];
  let isInWord = false;
  for (const [, space, single, double, bare] of line.matchAll(PIECE)) {
    const text = single ?? double ?? bare;
    if (text !== undefined) words.push((isInWord ? words.pop() : '') + text);
    else if (!space) return undefined;
    isInWord = !space;
  }
  return words;
}

function copying(output: Output, ...copies: string[][]): Output {
  return {
    write(text) {
      for (const copy of copies) copy.push(text);
      return output.write(text);
    },
  };
}

/** For a command that wrote no summary of its own. The verdict is at the end of a log, so a long one loses its start. */
async function summarize(io: Io, outcome: string, log: string): Promise<void> {
  const written = await stat(io.env.GITHUB_STEP_SUMMARY ?? '').catch(() => undefined);
  if (written?.size) return;
  const note = log.length > SUMMARY_CHARACTERS ? ["The output's start is only in the step's log."] : [];
  const shown = fence(log.slice(-SUMMARY_CHARACTERS).trimEnd());
  await addSummary(io, [`### Sallyport: ${outcome}`, ...note, shown].join('\n\n'));
}

async function runInput(io: Io): Promise<number> {
  const words = splitCommandLine(io.env.INPUT_COMMAND ?? '');
  const cwd = resolve(io.cwd, io.env['INPUT_WORKING-DIRECTORY']?.trim() ?? '');
  if (words?.length) return sallyport(words[0] === 'sallyport' ? words.slice(1) : words, { ...io, cwd });
  const problem = words ? 'is empty. Give it a command, such as "scan .".' : 'leaves a quote open. Close it.';
  io.stderr.write(`error: The input "command" ${problem}\n`);
  return EXIT.undecided;
}

/** The GitHub Action: one command, whose result becomes the step's outputs and summary. */
export async function action(io: Io): Promise<number> {
  const stdout: string[] = [];
  const log: string[] = [];
  // The copies go into files, which the masking of the process's own streams does not reach.
  const copied = { env: io.env, stdout: copying(io.stdout, stdout, log), stderr: copying(io.stderr, log) };
  const streams = new MaskedStreams(copied, splitCommandLine(io.env.INPUT_COMMAND ?? '') ?? []);
  const code = await runInput({ ...io, stdout: streams.stdout, stderr: streams.stderr });
  await streams.flushed();
  const outcome = Object.entries(EXIT).find(([, value]) => value === code)?.[0] ?? 'undecided';
  await setOutputs(io, { 'exit-code': code, outcome, stdout: stdout.join('').trimEnd() });
  await summarize(io, outcome, log.join(''));
  if (code !== EXIT.passed) {
    io.stdout.write(`${annotation('error', `Sallyport: ${outcome}. The job's summary says why.`)}\n`);
  }
  return code;
}
