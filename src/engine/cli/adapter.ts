import { readFile } from 'node:fs/promises';
import { decodeText } from '../../text/decode.ts';
import { codeOf, messageOf } from '../../text/errors.ts';
import { EngineError } from '../failure.ts';
import type { AnswerChannel, Variables } from '../task.ts';
import type { Tokens } from '../tokens.ts';

/** The name under which a CLI knows our toolbox. */
export const SERVER_NAME = 'sallyport';

export interface Setup {
  /** The host's environment. A CLI gets only what `Launch` lets through. */
  env: Variables;
  /** A private, empty directory for the CLI's settings. */
  home: string;
  /** A file that holds our system prompt. */
  roleFile: string;
  toolboxUrl: string;
  model: string | undefined;
  effort: string | undefined;
  baseUrl: string | undefined;
  turnsLeft: number;
  usdLeft: number;
  /** The flags and settings that this version of the CLI has turned out not to know. */
  unknown: ReadonlySet<string>;
  shell?: AnswerChannel<unknown>['shell'] & { directory: string; env: Variables };
}

export interface Launch {
  args: string[];
  /** Which of the host's variables are this CLI's own login and provider settings. */
  inherits: RegExp[];
  /** Variables from the CLI's own settings. The host's come first, and `inherits` applies to both. */
  stored?: Variables;
  env: Variables;
}

/** What one line of a CLI's output tells us. */
export interface CliEvent {
  /** The line is not for the log: it repeats our prompt, or is only bookkeeping. */
  quiet?: boolean;
  /** The model has replied; events of the same reply share the id. */
  reply?: { id?: string } & Partial<Tokens>;
  /** The model that the CLI has chosen. */
  model?: string;
  /** The tools that the reply calls. The CLI may be stopped before it has passed them all on. */
  calls?: { name: string | undefined; input: unknown }[];
  /** The text of the current reply, or the next piece of it. */
  text?: string;
  moreText?: string;
  /** A tool has finished, so the CLI is about to send another request. */
  toolResult?: boolean;
  /** The tokens of all requests so far. */
  totals?: Tokens;
  usd?: number;
  overspent?: boolean;
  /** The CLI will not start with this flag or setting. */
  unknownOption?: string;
  /** A request failed. */
  error?: { status?: number; message: string };
  /** A failed request is about to be sent again, or has been. */
  retry?: boolean;
  retried?: boolean;
}

export interface Adapter {
  launch(setup: Setup): Promise<Launch>;
  /** Whether `launch` can confine a CLI that lacks this flag or setting. */
  canDoWithout?(option: string): boolean;
  /** Keeps the CLI from expanding anything in the prompt, where no setting does. */
  escape?(prompt: string): string;
  /** How long a second answer can be on its way, for a CLI that reports the calls of one reply one after the other. */
  secondAnswerMs?: number;
  /** Reads a line of JSON from stdout. */
  read(line: unknown): CliEvent;
  /** Reads a line of stderr. */
  readDiagnostic?(line: string): CliEvent;
}

function at(value: unknown, path: string): unknown {
  return path.split('.').reduce((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], value);
}

/** The CLIs' output has no stable schema, so each field is read on its own, by a dotted path. */
export const field = {
  at,
  text(value: unknown, path: string): string | undefined {
    const found = at(value, path);
    return typeof found === 'string' ? found : undefined;
  },
  number(value: unknown, path: string): number | undefined {
    const found = at(value, path);
    return typeof found === 'number' ? found : undefined;
  },
};

export function errorIn(message: string, status?: number): CliEvent {
  const named = /(?:status|HTTP|"code")\W{1,6}([45]\d\d)\b/i.exec(message)?.[1];
  return { error: { status: status ?? (named ? Number(named) : undefined), message } };
}

/** The flag and its value, or nothing without a value. */
export function option(flag: string, value: string | number | undefined): string[] {
  return value === undefined || value === Number.POSITIVE_INFINITY ? [] : [flag, String(value)];
}

/** A CLI's own settings file, from which we keep the login and the provider. */
export async function readSettings(path: string, parse: (text: string) => unknown): Promise<unknown> {
  try {
    return parse(decodeText(await readFile(path)));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return {};
    // A parser's message can quote the file, which may hold a key.
    const cause = codeOf(error) ? messageOf(error) : 'its syntax is wrong';
    throw new EngineError('setup', `Cannot read the engine's settings in ${path}: ${cause}. Correct that file.`);
  }
}

/** The CLIs allow comments in their JSON. */
export function parseCommentedJson(text: string): unknown {
  return JSON.parse(text.replace(/("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g, '$1').trim() || '{}');
}

export function pick(settings: unknown, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(keys.map((key) => [key, at(settings, key)]).filter(([, value]) => value !== undefined));
}
