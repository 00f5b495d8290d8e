import { existsSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Io } from '../cli/io.ts';
import { GH_AW_FOLDER } from '../config/gh-aw.ts';
import { InvalidResult, type Result } from '../detect/result.ts';
import { threatsIn } from '../detect/verdict.ts';
import type { Category } from '../scan/finding.ts';
import { messageOf, UserError } from '../text/errors.ts';
import { clip } from '../text/words.ts';
import { MAX_LINE, readDetectionLog, showDiagnosis, showVerdict } from './conclude-diagnosis.ts';
import { parseGoFlags, usage } from './go-flags.ts';
import { Log } from './log.ts';
import { collide, fullResultPath, readResult, resultOrCause } from './result-files.ts';
import { continuesOn, type Status } from './status.ts';

const DEFAULT_RESULT = `${GH_AW_FOLDER}/threat-detection/detection_result.json`;
const FLAGS = {
  'result-file': { type: 'string', help: `The verdict (default: ${DEFAULT_RESULT})` },
  'full-result-file': { type: 'string', help: 'Its reasons (default: the result file with _full; empty for none)' },
  'detection-log': { type: 'string', help: "The detection run's log (default: detection.log beside the result file)" },
} as const;

const EXIT = { proceed: 0, stop: 1 } as const;
const CODES = { threat_detected: 'ERR_VALIDATION', parse_error: 'ERR_PARSE', agent_failure: 'ERR_SYSTEM' } as const;
const RULE = '═'.repeat(56);

interface Paths {
  result: string;
  full: string | undefined;
  log: string;
}

interface Problem {
  reason: keyof typeof CODES;
  message: string;
  threats?: readonly Category[];
}

/** The job's outputs, in the order in which the host expects them. */
type Outputs = Record<'conclusion' | 'success' | 'reason' | 'threat_kinds', string>;

function failureReason(status: Status | undefined): Problem['reason'] {
  return ['invalid_report_exhausted', 'output_write_error'].includes(status?.reason ?? '')
    ? 'parse_error'
    : 'agent_failure';
}

function reasonsFor(result: Result, path: string | undefined, log: Log): string[] {
  if (!path) return result.reasons;
  const full = resultOrCause(path);
  if (typeof full === 'string') log.line(`📄 The full result at ${path} is ignored: ${full}`);
  else if (threatsIn(full).join() === threatsIn(result).join()) return full.reasons;
  else log.line(`📄 The full result at ${path} reports a different verdict, so it is discarded.`);
  return result.reasons;
}

function threatProblem(result: Result): Problem {
  const names = threatsIn(result).map((category) => category.replace('_', ' '));
  const reasons = result.reasons.map((reason) => clip(reason, MAX_LINE)).join('; ');
  const detail = reasons && `\nReasons (in full in the verdict block above): ${reasons}`;
  const message = `❌ Security threats detected: ${names.join(', ')}${detail}`;
  return { reason: 'threat_detected', message, threats: threatsIn(result) };
}

function unreadProblem(error: unknown, path: string, status: Status | undefined): Problem {
  if (error instanceof InvalidResult) {
    return { reason: 'parse_error', message: `❌ Failed to parse detection result file ${path}: ${error.message}` };
  }
  const state = existsSync(path) ? `unreadable at ${path}: ${messageOf(error)}` : `not found at: ${path}`;
  return { reason: failureReason(status), message: `❌ Detection result file ${state}` };
}

/** A clean result cannot be the work of a run that ended in anything but exit 0. */
function staleProblem(path: string, status: Status | undefined): Problem | undefined {
  if (!status?.exit) return undefined;
  return {
    reason: status.reason === 'result_recorded' ? 'parse_error' : failureReason(status),
    message: `❌ The result at ${path} is clean, but the run ended with reason=${status.reason} exit=${status.exit}`,
  };
}

function problemWith(paths: Paths, log: Log): Problem | undefined {
  const detection = readDetectionLog(paths.log);
  const status = typeof detection === 'string' ? undefined : detection.status;
  let problem: Problem | undefined;
  try {
    const published = readResult(paths.result);
    const result = { ...published, reasons: reasonsFor(published, paths.full, log) };
    showVerdict(log, result);
    if (threatsIn(result).length > 0) return threatProblem(result);
    problem = staleProblem(paths.result, status);
  } catch (error) {
    problem = unreadProblem(error, paths.result, status);
  }
  if (!problem) return undefined;
  showDiagnosis(log, dirname(paths.result), detection);
  log.line('🔧 The analysis engine could not complete. This is a tooling failure, not a security finding.');
  return problem;
}

function decide(paths: Paths, { env }: Io, log: Log): Outputs {
  const warnMode = continuesOn('ERROR', env) === true;
  log.line(`📋 RUN_DETECTION: "${env.RUN_DETECTION ?? ''}"`);
  log.line(`📋 continue-on-error: ${warnMode}`);
  log.line(`📋 detection execution outcome: "${env.DETECTION_AGENTIC_EXECUTION_OUTCOME ?? ''}"`);
  log.line(`📄 Result: ${paths.result}`);
  log.line(`📄 Full result: ${paths.full ?? '(disabled)'}`);
  log.line(`📄 Detection log: ${paths.log}`);
  if (env.RUN_DETECTION !== 'true') {
    log.line('⏭️  Detection skipped: RUN_DETECTION is not "true".');
    return { conclusion: 'skipped', success: 'true', reason: '', threat_kinds: '' };
  }
  const problem = problemWith(paths, log);
  if (!problem) {
    log.line('✅ No security threats detected.');
    return { conclusion: 'success', success: 'true', reason: '', threat_kinds: '' };
  }
  log.annotate(warnMode ? 'warning' : 'error', `${CODES[problem.reason]}: ${problem.message}`);
  return {
    reason: problem.reason,
    conclusion: warnMode ? 'warning' : 'failure',
    success: 'false',
    threat_kinds: problem.threats?.join() ?? '',
  };
}

async function publish(outputs: Outputs, io: Io): Promise<void> {
  const entries = Object.entries(outputs);
  const lines = {
    GITHUB_OUTPUT: entries.map(([name, value]) => `${name}=${value}\n`),
    GITHUB_ENV: entries
      .filter(([name]) => name === 'conclusion' || name === 'reason')
      .map(([name, value]) => `GH_AW_DETECTION_${name.toUpperCase()}=${value}\n`),
  };
  for (const [variable, text] of Object.entries(lines)) {
    const path = io.env[variable];
    if (!path) continue;
    await appendFile(resolve(io.cwd, path), text.join('')).catch((error: unknown) =>
      new Log(io.stderr).line(`Error: cannot write ${variable}: ${messageOf(error)}`),
    );
  }
}

async function run(args: string[], io: Io): Promise<number> {
  const { values, help } = parseGoFlags(FLAGS, args);
  if (help) {
    io.stderr.write(usage('threat-detect conclude [flags]', FLAGS, 'threat-detect conclude --result-file result.json'));
    return EXIT.proceed;
  }
  const absolute = (path: string | undefined): string | undefined => (path ? resolve(io.cwd, path) : undefined);
  const result = resolve(io.cwd, values['result-file'] ?? DEFAULT_RESULT);
  if (await collide([result, absolute(io.env.GITHUB_OUTPUT), absolute(io.env.GITHUB_ENV)])) {
    throw new UserError('--result-file, GITHUB_OUTPUT and GITHUB_ENV must name three different files.');
  }
  const paths = {
    result,
    full: absolute(values['full-result-file'] ?? fullResultPath(result)),
    log: absolute(values['detection-log']) ?? join(dirname(result), 'detection.log'),
  };
  const log = new Log(io.stdout);
  const banner = (title: string): void => log.list([RULE, `🛡️  ${title}`, RULE], '');
  banner('Threat detection: conclusion');
  const outputs = decide(paths, io, log);
  await publish(outputs, io);
  banner(`Threat detection concluded: ${outputs.conclusion}`);
  return outputs.conclusion === 'failure' ? EXIT.stop : EXIT.proceed;
}

/** Turns a detection run's result into the outputs of the host's job. */
export function conclude(args: string[], io: Io): Promise<number> {
  return run(args, io).catch((error: unknown) => {
    new Log(io.stderr).line(`Error: ${messageOf(error)}`);
    return EXIT.stop;
  });
}
