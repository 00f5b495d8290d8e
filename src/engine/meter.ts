import { type Budget, type Charge, overBudget } from './budget.ts';
import type { Tariff } from './prices.ts';
import type { Tokens } from './tokens.ts';

/** About what one round of reading adds to a conversation. */
const TOKENS_PER_TURN = 4000;

export interface Allowance {
  model: string | undefined;
  tariff: Tariff;
  maxTurns?: number;
  /** How many of the run's turns other questions still need. */
  reserved(): number;
}

/** Charges the requests of one question to the run's budget. */
export class Meter {
  readonly budget: Budget;
  readonly charges: Charge[] = [];
  /** The newest name first. */
  readonly #models: (string | undefined)[];
  readonly #allowance: Allowance;

  constructor(budget: Budget, allowance: Allowance) {
    this.budget = budget;
    this.#allowance = allowance;
    this.#models = allowance.model ? [allowance.model] : [...budget.cliDefaults, undefined];
  }

  /** Takes the engine's word on which model answers: a CLI's own default, or a provider's fallback. */
  servedBy(model: string | undefined): void {
    if (!model || this.#models.includes(model)) return;
    this.#models.unshift(model);
    if (!this.#allowance.model) this.budget.cliDefaults = this.#models.filter((name) => name !== undefined);
  }

  get turnsLeft(): number {
    const { maxTurns = Number.POSITIVE_INFINITY, reserved } = this.#allowance;
    const ofRun = this.budget.turnsLeft;
    return Math.min(maxTurns - this.#turns, ofRun, Math.max(1, ofRun - reserved()));
  }

  /** Whether the turns, tokens or money would allow no further request after one of this size. */
  isLastTurn(tokens: number): boolean {
    // Reading on must not use up what the run's other questions need, which are of about the same size.
    const needed = (2 + this.#allowance.reserved()) * tokens + TOKENS_PER_TURN;
    const cost = this.#priced({ input: needed, output: 0 });
    return this.turnsLeft <= 1 || this.budget.shortfall(needed, cost) !== undefined;
  }

  /** Throws unless there is room for one more request of this size. */
  admit(input: number): void {
    this.budget.throwIfStopped();
    const shortfall = this.budget.shortfall(input, this.#priced({ input, output: 0 }));
    if (shortfall) throw shortfall;
    if (this.turnsLeft <= 0) throw overBudget(`${this.#allowance.maxTurns} turns for this question`, 'max_turns');
  }

  /** Whether no request so far has had a price, as with a local server. */
  get isFree(): boolean {
    return this.charges.every(({ cost }) => cost === undefined);
  }

  /** Counts a request at its estimated size, or throws if it is a turn that does not fit. */
  begin(input: number, isTurn = true): Charge {
    if (isTurn) this.admit(input);
    const tokens = { input, output: 0 };
    const charge = { tokens, cost: this.#priced(tokens), isExact: false, isTurn };
    this.charges.push(charge);
    this.budget.charges.add(charge);
    return charge;
  }

  correct(charge: Charge, tokens: Tokens, isExact: boolean): void {
    Object.assign(charge, { tokens, cost: this.#priced(tokens), isExact });
  }

  /** The provider answered with an error, which is not billed. */
  refund(charge: Charge): void {
    this.correct(charge, { input: 0, output: 0 }, true);
    charge.isTurn = false;
  }

  /** The request was never sent. */
  withdraw(charge: Charge): void {
    if (this.budget.charges.delete(charge)) this.charges.splice(this.charges.indexOf(charge), 1);
  }

  get #turns(): number {
    return this.charges.filter(({ isTurn }) => isTurn).length;
  }

  #priced(tokens: Tokens): Charge['cost'] {
    return this.#allowance.tariff(tokens, this.#models);
  }
}
