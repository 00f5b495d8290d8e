import type { EngineSettings } from '../config/engine.ts';
import type { Usage } from './ending.ts';
import { EngineError } from './failure.ts';
import type { Cost } from './prices.ts';
import type { Tokens } from './tokens.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What one request has cost. It starts as an estimate, and is corrected when the provider reports. */
export interface Charge {
  tokens: Tokens;
  cost: Cost | undefined;
  /** The provider counted the tokens, or refused the request and so billed none. */
  isExact: boolean;
  /** A request that the provider refused is no turn of the model's. */
  isTurn: boolean;
}

export function usageOf(charges: readonly Charge[]): Usage {
  const sum = (amount: (charge: Charge) => number | undefined): number =>
    charges.reduce((total, charge) => total + (amount(charge) ?? 0), 0);
  return {
    requests: charges.length,
    inputTokens: sum(({ tokens }) => tokens.input),
    cachedTokens: sum(({ tokens }) => tokens.cacheRead),
    outputTokens: sum(({ tokens }) => tokens.output),
    ...(charges.some(({ cost }) => cost) && { usd: Number(sum(({ cost }) => cost?.usd).toFixed(6)) }),
    estimated: charges.some(({ isExact, isTurn, cost }) => !isExact || (isTurn && cost?.isGuess)),
  };
}

/** The time, turns, tokens and money of a whole run. Its clock starts with the first question. */
export class Budget {
  readonly charges = new Set<Charge>();
  /** The models that a CLI has said it chose by itself, by which its later requests are priced in advance. */
  cliDefaults: string[] = [];
  readonly #limits: EngineSettings;
  readonly #interruption: AbortSignal | undefined;
  #clock: { signal: AbortSignal; deadline: AbortSignal; endsAt: number } | undefined;

  constructor(limits: EngineSettings, interruption: AbortSignal | undefined) {
    this.#limits = limits;
    this.#interruption = interruption;
  }

  get usage(): Usage {
    return usageOf([...this.charges]);
  }

  /** Aborted at the deadline, or by an interruption. */
  get signal(): AbortSignal {
    return this.#started().signal;
  }

  get msLeft(): number {
    return this.#started().endsAt - Date.now();
  }

  get turnsLeft(): number {
    return this.#limits.max_turns - [...this.charges].filter(({ isTurn }) => isTurn).length;
  }

  get usdLeft(): number {
    return this.#limits.max_budget_usd - (this.usage.usd ?? 0);
  }

  /** The limit that a request of this size would break, if any. */
  shortfall(tokens: number, cost: Cost | undefined): EngineError | undefined {
    const { max_turns, max_tokens } = this.#limits;
    const { inputTokens, outputTokens } = this.usage;
    if (this.turnsLeft <= 0) return overBudget(`${max_turns} turns`, 'max_turns');
    if (inputTokens + outputTokens + tokens > max_tokens) return overBudget(`${max_tokens} tokens`, 'max_tokens');
    return cost && this.usdLeft <= cost.usd ? this.overspent(cost) : undefined;
  }

  overspent(refused?: Cost): EngineError {
    const error = overBudget(`${this.#limits.max_budget_usd} USD`, 'max_budget_usd');
    if (refused?.isGuess || [...this.charges].some(({ cost }) => cost?.isGuess)) {
      error.message += ' This model has no listed price and counts as a dear one: set usd_per_million_tokens.';
    }
    return error;
  }

  throwIfStopped(): void {
    if (this.#interruption?.aborted) throw new EngineError('cancelled', 'The run was interrupted.');
    if (!this.signal.aborted) return;
    throw new EngineError(
      'timeout',
      `The engine did not finish within ${this.#limits.timeout_seconds} s. Try again, or allow more time.`,
    );
  }

  #started(): { signal: AbortSignal; endsAt: number } {
    if (this.#clock) return this.#clock;
    const ms = Math.min(Math.ceil(this.#limits.timeout_seconds * 1000), LONGEST_TIMER_MS);
    // Kept in a field, because `AbortSignal.any` holds its sources weakly and a collected timeout never fires.
    const deadline = AbortSignal.timeout(ms);
    const signal = AbortSignal.any([deadline, ...(this.#interruption ? [this.#interruption] : [])]);
    this.#clock = { signal, deadline, endsAt: Date.now() + ms };
    return this.#clock;
  }
}

export function overBudget(limit: string, setting: string): EngineError {
  return new EngineError('budget', `The model's budget of ${limit} is not enough. Raise ${setting} to go further.`);
}
