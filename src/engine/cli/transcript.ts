import type { Charge } from '../budget.ts';
import { throwIfCut } from '../cut.ts';
import type { FailureKind } from '../ending.ts';
import { authFailure, EngineError, providerFailure, UnknownOption } from '../failure.ts';
import type { Question } from '../question.ts';
import { estimateTokens, type Tokens } from '../tokens.ts';
import type { Adapter, CliEvent } from './adapter.ts';

const MAX_FAILED_REQUESTS = 3;
/** The model did take its turn, though the CLI reports an error. */
const BILLED: readonly (FailureKind | undefined)[] = ['refused', 'cut_off', 'malformed'];
/** Sending the request again would not mend these. */
const FINAL: readonly (FailureKind | undefined)[] = ['auth', 'refused', 'overflow'];
/** @limit Characters of a CLI's output that are logged | The rest is left out, with a note. */
const MAX_FORWARDED_CHARACTERS = 1_000_000;
/** @limit Characters in one logged line of a CLI | It is cut, with a note. */
const MAX_LOG_LINE = 8192;
const TAIL_LINES = 8;
const TAIL_LINE_CHARACTERS = 200;
const NOT_LOGGED_IN = /not logged in|no authentication|please run \/login|must specify the \w+_API_KEY|missing bearer/i;
/** How commander, clap and yargs refuse a flag. */
const UNKNOWN_FLAG = /^(?:error: unknown option|error: unexpected argument|Unknown arguments?:) '?([\w-]+)/;

type Asked = Omit<Question<unknown>, 'toolbox' | 'channel'>;

function parseEvent(line: string): unknown {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

/** Follows one CLI process: forwards its output, counts its requests, and throws as soon as it must stop. */
export class Transcript {
  /** The text of the model's last reply. */
  message = '';
  readonly #question: Asked;
  readonly #adapter: Adapter;
  readonly #tail: string[] = [];
  /** The inputs of the model's calls of `answer`, as the CLI printed them. */
  readonly answers: unknown[] = [];
  readonly #prompt: string;
  readonly #charges: Charge[] = [];
  #context: number;
  #replied: { id: string | undefined } | undefined;
  #answeredId: string | undefined;
  #errors: NonNullable<CliEvent['error']>[] = [];
  #forwarded = 0;

  constructor(question: Asked, adapter: Adapter, prompt: string) {
    this.#question = question;
    this.#adapter = adapter;
    this.#prompt = prompt;
    this.#context = estimateTokens(prompt);
    this.#beginTurn();
  }

  take(line: string, stream: 'stdout' | 'stderr'): void {
    const json = stream === 'stdout' ? parseEvent(line) : undefined;
    const event = (json ? this.#adapter.read(json) : this.#adapter.readDiagnostic?.(line)) ?? {};
    if (!event.quiet) this.#forward(line);
    if (!event.quiet && !json && this.#tail.push(line.slice(0, MAX_LOG_LINE)) > TAIL_LINES) this.#tail.shift();
    const unknown = event.unknownOption ?? (json ? undefined : UNKNOWN_FLAG.exec(line)?.[1]);
    if (unknown && !this.#charges.some(({ isExact }) => isExact) && !this.#replied) {
      this.cancel();
      throw new UnknownOption(this.#question.settings.name, unknown);
    }
    this.#question.meter.servedBy(event.model);
    this.answers.push(...(event.calls ?? []).filter(({ name }) => name?.endsWith('answer')).map(({ input }) => input));
    if (event.reply) this.#takeReply(event.reply, event.text || event.moreText || line);
    this.message = (event.text || this.message) + (event.moreText ?? '');
    if (event.totals) this.#takeTotals(event.totals);
    if (event.usd) this.#takeBill(event.usd);
    if (event.overspent) throw this.#question.meter.budget.overspent();
    if (event.toolResult) this.#takeToolResult(line);
    if (event.retried) this.#retry();
    if (event.error) this.#takeError(event.error);
    if (event.retry) this.#retry();
  }

  /** Why a process that ended without an answer failed, unless it ended well. */
  failure(exit: number | string): EngineError | undefined {
    const { settings, host, mask } = this.#question;
    const error = this.#errors.findLast(({ status }) => status) ?? this.#errors.at(-1);
    if (exit === 0 && !error) return undefined;
    const said = error?.message ?? this.#tail.map((line) => mask(line).slice(0, TAIL_LINE_CHARACTERS)).join(' | ');
    if (NOT_LOGGED_IN.test(said)) return authFailure(settings.name, host.env, said);
    if (error)
      return Object.assign(providerFailure(settings.name, host.env, error.status, said), { status: error.status });
    const how = typeof exit === 'number' ? `exited with code ${exit}` : `was ended by ${exit}`;
    return new EngineError('crashed', `The ${settings.name} CLI ${how} before it answered. ${said}`.trim());
  }

  /** The process never started, so it has spent nothing. */
  cancel(): void {
    for (const charge of this.#charges) this.#question.meter.withdraw(charge);
  }

  /** A CLI may be pointed at a local server, which can cut its request like any other. */
  throwIfCut(): void {
    const counted = this.#charges.find(({ isTurn, isExact }) => isTurn && isExact);
    throwIfCut({ text: this.#prompt, tokens: counted?.tokens.input ?? 0 });
  }

  #beginTurn(): void {
    this.#charges.push(this.#question.meter.begin(this.#context));
  }

  #takeReply({ id, input, output, ...cache }: NonNullable<CliEvent['reply']>, text: string): void {
    // One reply can call several tools, and their results arrive between its events.
    if (id !== undefined && id === this.#answeredId) return;
    if ((this.#replied && this.#replied.id !== id) || !this.#charges.at(-1)?.isTurn) this.#beginTurn();
    const charge = this.#charges.at(-1) as Charge;
    this.#replied = { id };
    this.#errors = [];
    const tokens = {
      input: input || charge.tokens.input,
      output: charge.tokens.output + (output ?? estimateTokens(text)),
    };
    this.#question.meter.correct(charge, { ...tokens, ...cache }, Boolean(input));
    this.#context = tokens.input + tokens.output;
  }

  #takeTotals(totals: Tokens): void {
    const { meter } = this.#question;
    const [first, ...others] = this.#charges.filter(({ isTurn }) => isTurn);
    if (!first || !totals.input) return;
    meter.correct(first, totals, true);
    for (const charge of others) meter.correct(charge, { input: 0, output: 0 }, true);
  }

  /** A CLI's own bill includes requests that it does not show. */
  #takeBill(usd: number): void {
    const unseen = usd - this.#charges.reduce((sum, { cost }) => sum + (cost?.usd ?? 0), 0);
    const cost = this.#charges.at(-1)?.cost;
    if (cost && unseen > 0) cost.usd += unseen;
  }

  #takeToolResult(line: string): void {
    this.#context += estimateTokens(line);
    if (!this.#replied) return;
    this.#answeredId = this.#replied.id;
    this.#replied = undefined;
    this.message = '';
    this.#beginTurn();
  }

  /** Left alone, some CLIs repeat a refused request for minutes. */
  #takeError(error: NonNullable<CliEvent['error']>): void {
    this.#errors.push(error);
    const failure = this.failure(1);
    if (!BILLED.includes(failure?.kind)) this.#refund();
    if (this.#errors.length >= MAX_FAILED_REQUESTS || FINAL.includes(failure?.kind)) throw failure;
  }

  #refund(): void {
    if (!this.#replied) this.#question.meter.refund(this.#charges.at(-1) as Charge);
  }

  #retry(): void {
    this.#refund();
    this.#replied = undefined;
    this.#beginTurn();
  }

  #forward(line: string): void {
    const { host, mask } = this.#question;
    if (!host.onOutput || this.#forwarded > MAX_FORWARDED_CHARACTERS) return;
    // Masked before the cut, which could split a secret.
    const shown = mask(line.slice(0, 2 * MAX_LOG_LINE)).slice(0, MAX_LOG_LINE);
    host.onOutput(line.length > MAX_LOG_LINE ? `${shown} [line cut]` : shown);
    this.#forwarded += shown.length;
    if (this.#forwarded > MAX_FORWARDED_CHARACTERS) host.onOutput('[further output is not shown]');
  }
}
