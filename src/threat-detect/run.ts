import { resolve } from 'node:path';
import { EXIT } from '../cli/command.ts';
import type { Io } from '../cli/io.ts';
import { VERSION } from '../cli/version.ts';
import { threatsIn } from '../detect/verdict.ts';
import { messageOf, UserError } from '../text/errors.ts';
import {
  clear,
  type Destinations,
  deliver,
  destinationsNamedIn,
  destinationsOf,
  refuseInputs,
} from './destinations.ts';
import { type ParsedFlags, parseGoFlags, usage } from './go-flags.ts';
import { formatDuration } from './go-values.ts';
import { Log } from './log.ts';
import { FLAGS, type Options, optionsFrom } from './options.ts';
import { collide } from './result-files.ts';
import { RunFailure } from './status.ts';

const SYNOPSIS = 'threat-detect [flags] <artifacts-dir>';
const USAGE = usage(
  `${SYNOPSIS}\n       threat-detect conclude [flags]`,
  FLAGS,
  'threat-detect --engine claude --output result.json /tmp/gh-aw/threat-detection',
);

function announce({ engine, model, retries, maxTurns, timeoutMs }: Options, log: Log): void {
  const timeout = timeoutMs === 0 ? '(disabled)' : formatDuration(timeoutMs);
  log.note(
    `run start: version=${VERSION} engine=${engine} model=${model || '(none; using engine default)'} ` +
      `retries=${retries} max_turns=${maxTurns} engine_timeout=${timeout}`,
  );
}

async function detectAndDeliver(flags: ParsedFlags<typeof FLAGS>, to: Destinations, io: Io, log: Log): Promise<number> {
  if (await collide([to.output, to.full])) {
    throw new UserError(
      '--full-output names the same file as --output.',
      'The reasons need a file that is not uploaded.',
    );
  }
  // If this run is killed, an earlier run's verdict must not be taken for its own.
  await clear(to);
  const [directory] = flags.operands;
  const options = await optionsFrom(flags.values, io);
  announce(options, log);
  if (flags.values['step-summary'] !== undefined) log.note('ignoring deprecated --step-summary');
  if (!directory) throw new UserError('No artifact directory was named.', `Usage: ${SYNOPSIS}`);
  log.note(`result destinations: output=${to.output ?? '(stdout)'} full_output=${to.full ?? '(disabled)'}`);

  const { inspect } = await import('./inspect.ts');
  const result = await inspect(directory, options, io);
  await deliver(result, to, io, log);
  return threatsIn(result).length > 0 ? EXIT.blocked : EXIT.passed;
}

/** A detection run. However it ends, it ends in one status line, and leaves a result only if it reached a verdict. */
export async function run(args: string[], io: Io): Promise<number> {
  const log = new Log(io.stderr);
  const signal = io.interruption();
  let destinations: Destinations | undefined;
  try {
    const flags = parseGoFlags(FLAGS, args);
    if (flags.help || flags.values.version) {
      if (flags.help) io.stderr.write(USAGE);
      else io.stdout.write(`threat-detect ${VERSION}\n`);
      return EXIT.passed;
    }
    // Ignoring a second directory or a late --output would pass what was not read, or leave an old result standing.
    if (flags.operands.slice(1).some(Boolean)) throw new UserError('Name one directory, and put the flags before it.');
    const named = destinationsOf(flags.values, io.cwd);
    // Until they are known to be no input, a failure must clear nothing.
    destinations = {};
    refuseInputs(named, resolve(io.cwd, flags.operands[0] ?? ''));
    destinations = named;
    const exit = await detectAndDeliver(flags, destinations, io, log);
    log.status({ reason: 'result_recorded', exit });
    return exit;
  } catch (error) {
    // Again, since an engine can write files too.
    await clear(destinations ?? destinationsNamedIn(args, io.cwd));
    const advice = destinations ? error instanceof UserError && error.advice : 'Run "threat-detect --help".';
    log.line(`Error: ${messageOf(error)}`);
    if (advice) log.line(advice);
    const reason = error instanceof RunFailure ? error.reason : 'config_error';
    log.status({ reason: signal.aborted ? 'cancelled' : reason, exit: EXIT.undecided });
    return EXIT.undecided;
  }
}
