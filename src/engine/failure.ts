import type { EngineName } from '../config/engine-names.ts';
import { ENGINES } from './catalog.ts';
import type { FailureKind } from './ending.ts';
import type { Variables } from './task.ts';

/** How Anthropic, OpenAI, Google, llama.cpp, vLLM, LM Studio and the CLIs say that a request does not fit. */
const OVERFLOW =
  /prompt is too long|input is too long|context[ _](?:length|window|size|limit)|input token count.*exceeds|too many tokens|request_too_large|maximum prompt length|prompt token count.*exceeds/i;
/** A safety filter that answers with an error: OpenAI's and Azure's codes, and the CLIs' words. */
const FILTERED =
  /content[_ ](?:filter|policy|management policy)|invalid_prompt|cyber_policy|usage polic(?:y|ies)|flagged|safety settings/i;
/** Servers that parse a model's tool call themselves: Groq, llama.cpp and Ollama. */
const UNPARSED_CALL =
  /tool_use_failed|failed to parse (?:tool call|input at)|error parsing tool call|does not match the expected/i;

/** Thrown inside this layer only: `Engine` turns it into a result. */
export class EngineError extends Error {
  override readonly name: string = 'EngineError';
  readonly kind: FailureKind;
  /** The HTTP status with which the provider refused a CLI's request. */
  status?: number;

  constructor(kind: FailureKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** A CLI refused to start because it does not know one of our flags or settings. */
export class UnknownOption extends EngineError {
  readonly option: string;

  constructor(engine: EngineName, option: string) {
    const { package: name, oldestVersion } = ENGINES[engine];
    super(
      'setup',
      `This ${engine} CLI does not know ${option}. Install ${name} ${oldestVersion} or later; if it is that new, check its own settings.`,
    );
    this.option = option;
  }
}

export function authFailure(engine: EngineName, env: Variables, detail: string): EngineError {
  const { keyVariables, kind } = ENGINES[engine];
  const variable = keyVariables.find((name) => env[name]) ?? keyVariables[0];
  const login = kind === 'cli' ? `, or log in with the ${engine} command` : '';
  return new EngineError(
    'auth',
    `The ${engine} engine could not authenticate. Set ${variable} to a valid key${login}. (${detail})`,
  );
}

const UNFINISHED = {
  refused:
    'The provider refused to judge this input. Harmful code is the likeliest to be refused, so have a person read it, or choose another model.',
  cut_off:
    "The model's reply was cut off at its limit on output. Lower engine.effort, or raise that limit or the context length on the server.",
  malformed: 'The model did not write a valid tool call. Choose a model that supports tools.',
  overflow:
    "The request does not fit the model's context window. Raise the server's context length, or choose a model with a larger one.",
} satisfies Partial<Record<FailureKind, string>>;

/** The ways in which a model that was reached gives no whole reply. */
export type Unfinished = keyof typeof UNFINISHED;

export function unfinished(kind: Unfinished, detail?: string): EngineError {
  return new EngineError(kind, UNFINISHED[kind] + (detail ? ` (${detail})` : ''));
}

/** Names an error of the provider by its HTTP status; there is none when it could not be reached. */
export function providerFailure(
  engine: EngineName,
  env: Variables,
  status: number | undefined,
  said: string,
  body = '',
): EngineError {
  const detail = status ? `HTTP ${status}: ${said}` : said;
  const all = `${said}\n${body}`;
  if (status !== 429 && status !== 401) {
    if (status === 413 || OVERFLOW.test(all)) return unfinished('overflow', detail);
    if (FILTERED.test(all)) return unfinished('refused', detail);
    if (!status && /output token maximum|reason: max_output_tokens/.test(said)) return unfinished('cut_off', detail);
    if (UNPARSED_CALL.test(all)) return unfinished('malformed', detail);
  }
  // Google answers a wrong key with 400.
  if (status === 401 || status === 403 || /API key not valid|API_KEY_INVALID/.test(said)) {
    return authFailure(engine, env, detail);
  }
  if (status === 429) {
    return new EngineError(
      'rate_limit',
      `The ${engine} engine hit a rate limit or quota. Try again later. (${detail})`,
    );
  }
  const advice = status && status >= 500 ? 'Try again later.' : "Check the model's name and the endpoint's address.";
  const hint = engine === 'openai' && status === 404 ? ' For Chat Completions, use the openai-compatible engine.' : '';
  return new EngineError('provider', `The request of the ${engine} engine failed. ${advice}${hint} (${detail})`);
}
