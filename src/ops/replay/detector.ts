import { mkdir, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { EngineName } from '../../config/engine-names.ts';
import { MAX_RESULT_BYTES, type Result } from '../../detect/result.ts';
import { threatsIn } from '../../detect/verdict.ts';
import { ENGINES, urlOf } from '../../engine/catalog.ts';
import { runChild } from '../../engine/cli/child.ts';
import { AWS_VARIABLES, childEnvironment, GOOGLE_CLOUD_VARIABLES } from '../../engine/cli/environment.ts';
import type { Variables } from '../../engine/task.ts';
import { isGap } from '../../git/change.ts';
import { readFileSafely } from '../../read/open.ts';
import { codeOf, messageOf, UserError } from '../../text/errors.ts';
import { resultIn } from '../published.ts';

const DETECTOR_VARIABLES =
  /^(?:TMPDIR$|THREAT_DETECTION_(?:RETRIES|ENGINE_TIMEOUT|MAX_TURNS)$|GH_AW_(?:MODEL_DETECTION|DETECTION_CONTINUE_ON)_)/;

export type CommandLine = readonly [string, ...string[]];

export interface DetectorSettings {
  engine: EngineName | 'none';
  model?: string;
  customPrompt?: string;
  workflowName?: string;
  workflowDescription?: string;
  useAwf: boolean;
  /** A clone of the run's repository, which holds the commits that its bundles build on. */
  checkout?: string;
}

export interface Host {
  env: Variables;
  signal: AbortSignal;
  /** Each line that the detector prints. It can quote the artifacts and the model. */
  onOutput(line: string): void;
}

/** `exit` is a code, or the signal that ended the detector. A run with no result has failed. */
export interface DetectorRun {
  exit: number | string;
  result?: Result;
}

/** The detector may be anyone's, so it gets its own engine's variables and neither our token nor the runner's files. */
function environmentFor(settings: DetectorSettings, env: Variables): Variables {
  const { engine, customPrompt, workflowName, workflowDescription, checkout } = settings;
  const keys = engine === 'none' ? [] : ENGINES[engine].keyVariables;
  const families = keys.map((key) => new RegExp(`^${key.split('_')[0]}_`));
  const clouds = engine === 'claude' ? [AWS_VARIABLES, GOOGLE_CLOUD_VARIABLES] : [];
  return {
    // As in a hosted run by default, so that the verdicts can be compared.
    GH_AW_DETECTION_CONTINUE_ON_ERROR: 'true',
    ...childEnvironment(env, [DETECTOR_VARIABLES, ...families, ...clouds]),
    GITHUB_WORKSPACE: checkout,
    CUSTOM_PROMPT: customPrompt,
    WORKFLOW_NAME: workflowName,
    WORKFLOW_DESCRIPTION: workflowDescription,
  };
}

/** The firewall lets through the engine's hosts, and shows the detector its own files and the work directory. */
async function firewall(
  program: CommandLine,
  { engine, checkout }: DetectorSettings,
  work: string,
  env: Variables,
): Promise<CommandLine> {
  const url = engine === 'none' ? undefined : urlOf({ name: engine }, env);
  const endpoint = url && URL.canParse(url) ? [new URL(url).hostname] : [];
  const hosts = [...(engine === 'none' ? [] : ENGINES[engine].hosts), ...endpoint];
  const home = dirname(await realpath(program.findLast(isAbsolute) ?? program[0]));
  const allowed = hosts.length > 0 ? ['--allow-domains', hosts.join(',')] : [];
  const mounts = [`${home}:${home}:ro`, `${work}:${work}:rw`, ...(checkout ? [`${checkout}:${checkout}:ro`] : [])];
  return ['awf', ...allowed, '--env-all', ...mounts.flatMap((mount) => ['--mount', mount]), '--'];
}

function readResult(path: string): Result | undefined {
  const bytes = readFileSafely(path, { maxBytes: MAX_RESULT_BYTES });
  return isGap(bytes) ? undefined : resultIn(bytes);
}

function notStarted(program: string, error: unknown): UserError {
  return program === 'awf' && codeOf(error) === 'ENOENT'
    ? new UserError('awf is not on PATH.', 'Install the Agentic Workflow Firewall, or replay without --awf.')
    : new UserError(`The detector cannot be started: ${messageOf(error)}`, 'Check that it is an executable file.');
}

/** Runs any `threat-detect` on `input`, which lies inside `work`. */
export async function runDetector(
  program: CommandLine,
  settings: DetectorSettings,
  { work, input }: { work: string; input: string },
  { env, signal, onOutput }: Host,
): Promise<DetectorRun> {
  const { engine, model, useAwf } = settings;
  const cwd = join(work, 'output');
  await mkdir(cwd);
  const output = join(cwd, 'result.json');
  const flags = ['--engine', engine, ...(model ? ['--model', model] : []), '--output', output];
  const direct: CommandLine = [...program, ...flags, input];
  const command: CommandLine = useAwf ? [...(await firewall(program, settings, work, env)), ...direct] : direct;
  const child = { command, cwd, env: environmentFor(settings, env), input: '', signal, onLine: onOutput };
  const exit = await runChild(child).catch((error: unknown) => Promise.reject(notStarted(command[0], error)));

  const result = readResult(output);
  // A crash, or the firewall's own failure, can end in 1 too. Only a result that agrees with the code counts.
  if (!result || exit !== Math.min(threatsIn(result).length, 1)) return { exit };
  const { reasons } = readResult(join(cwd, 'result_full.json')) ?? result;
  return { exit, result: { ...result, reasons } };
}
