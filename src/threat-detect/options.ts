import { lstat, readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Environment, Io } from '../cli/io.ts';
import { configFiles } from '../cli/report/flags.ts';
import { ENGINE_NAMES, type EngineName } from '../config/engine-names.ts';
import type { TrustedFiles } from '../config/source.ts';
import { decodeText } from '../text/decode.ts';
import { messageOf, UserError } from '../text/errors.ts';
import type { ParsedFlags } from './go-flags.ts';
import { parseDuration, parseInteger } from './go-values.ts';

const ENGINES = [...ENGINE_NAMES, 'none'] as const;

export const FLAGS = {
  engine: { type: 'string', help: `${ENGINES.join(', ')} (default: copilot)` },
  model: { type: 'string', help: 'The model (default: GH_AW_MODEL_DETECTION_<ENGINE>, then that of the engine)' },
  config: {
    type: 'string',
    help: 'Trusted settings, for their exceptions and policy (default: THREAT_DETECTION_CONFIG)',
  },
  'prompt-template': { type: 'string', help: 'A file that replaces the built-in instructions' },
  'workflow-name': { type: 'string', help: 'Overrides WORKFLOW_NAME' },
  'workflow-description': { type: 'string', help: 'Overrides WORKFLOW_DESCRIPTION' },
  'custom-prompt': { type: 'string', help: 'Further instructions; overrides CUSTOM_PROMPT' },
  'custom-prompt-file': { type: 'string', help: 'A file of further instructions; overrides --custom-prompt' },
  output: { type: 'string', help: 'The file for the result, without reasons (default: stdout)' },
  'full-output': {
    type: 'string',
    help: 'The file for the result with reasons; never upload it (default: OUTPUT_full)',
  },
  retries: { type: 'integer', help: 'Further attempts after one with no verdict (default: 0)' },
  'engine-timeout': { type: 'duration', help: "The engine's time for the whole run; 0 for no limit (default: 5m)" },
  'max-turns': { type: 'integer', help: 'Model requests for the whole run; 0 for no limit (default: 50)' },
  'step-summary': { type: 'string', help: 'Deprecated and ignored' },
  version: { type: 'boolean', help: 'Print the version' },
} as const;

export type Values = ParsedFlags<typeof FLAGS>['values'];

const BUDGETS = {
  retries: { variables: ['THREAT_DETECTION_RETRIES'], parse: parseInteger, fallback: 0 },
  'engine-timeout': { variables: ['THREAT_DETECTION_ENGINE_TIMEOUT'], parse: parseDuration, fallback: 5 * 60_000 },
  'max-turns': { variables: ['THREAT_DETECTION_MAX_TURNS', 'GH_AW_MAX_TURNS'], parse: parseInteger, fallback: 50 },
};
const NATIVE_MODEL_VARIABLES: Record<string, string> = { copilot: 'COPILOT_MODEL', claude: 'ANTHROPIC_MODEL' };

export interface Options {
  engine: EngineName | 'none';
  /** Empty for the engine's default. */
  model: string;
  /** The file that the host names, or no settings. */
  settings: TrustedFiles;
  retries: number;
  /** Zero lifts the limit, here and for the turns. */
  timeoutMs: number;
  maxTurns: number;
  /** Empty for the built-in one. */
  template: string;
  workflowName: string;
  workflowDescription: string;
  customPrompt: { text: string; source: 'file' | 'flag' | 'env' | 'none' };
}

function budget(flag: keyof typeof BUDGETS, values: Values, env: Environment): number {
  const { variables, parse, fallback } = BUDGETS[flag];
  const given = values[flag];
  if (given !== undefined && given < 0) throw new UserError(`--${flag} must not be negative.`);
  const inherited = variables.map((name) => parse(env[name]?.trim() ?? ''));
  return given ?? inherited.find((value) => value !== undefined && value >= 0) ?? fallback;
}

function engineNamed(text = ''): Options['engine'] {
  const engine = ENGINES.find((name) => name === (text.trim().toLowerCase() || 'copilot'));
  if (!engine) throw new UserError(`Unsupported engine "${text}".`, `Use one of ${ENGINES.join(', ')}.`);
  return engine;
}

function modelFor(engine: string, flag: string | undefined, env: Environment): string {
  const sources = [
    flag,
    env[`GH_AW_MODEL_DETECTION_${engine.toUpperCase()}`],
    env[NATIVE_MODEL_VARIABLES[engine] ?? ''],
  ];
  return sources.map((source) => source?.trim()).find(Boolean) ?? '';
}

async function textOfFile(flag: 'prompt-template' | 'custom-prompt-file', name: string, cwd: string): Promise<string> {
  const path = resolve(cwd, name);
  try {
    // Opening a named FIFO can wait for ever. The shell's <(…) is a link to a pipe that has its writer.
    if ((await lstat(path)).isFIFO()) throw new Error('it is a FIFO');
    return decodeText(await readFile(path));
  } catch (error) {
    throw new UserError(`Cannot read the file of --${flag}: ${messageOf(error)}`);
  }
}

async function customPromptIn(values: Values, { env, cwd }: Io): Promise<Options['customPrompt']> {
  const { 'custom-prompt': text, 'custom-prompt-file': file } = values;
  if (file) return { text: await textOfFile('custom-prompt-file', file, cwd), source: 'file' };
  if (text !== undefined) return { text, source: 'flag' };
  return { text: env.CUSTOM_PROMPT ?? '', source: env.CUSTOM_PROMPT ? 'env' : 'none' };
}

/** A flag wins over a variable, and a variable that cannot be used gives way to the next source. */
export async function optionsFrom(values: Values, io: Io): Promise<Options> {
  const { env, cwd } = io;
  const engine = engineNamed(values.engine);
  const config = values.config ?? env.THREAT_DETECTION_CONFIG;
  const template = values['prompt-template'];
  return {
    engine,
    model: modelFor(engine, values.model, env),
    settings: config ? configFiles(config, cwd) : async () => undefined,
    retries: budget('retries', values, env),
    timeoutMs: budget('engine-timeout', values, env),
    maxTurns: budget('max-turns', values, env),
    template: template ? await textOfFile('prompt-template', template, cwd) : '',
    workflowName: values['workflow-name'] ?? (env.WORKFLOW_NAME || 'Unnamed Workflow'),
    workflowDescription: values['workflow-description'] ?? (env.WORKFLOW_DESCRIPTION || 'No description provided'),
    customPrompt: await customPromptIn(values, io),
  };
}
