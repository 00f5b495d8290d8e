import type { GateSettings } from '../config/gate.ts';
import type { Connection } from '../github/connection.ts';
import { GitHubError, QuotaError } from '../github/errors.ts';
import type { GitHubReader } from '../github/reader.ts';
import { GitHubWriter } from '../github/writer.ts';
import type { TextPolicy } from '../markdown/policy.ts';
import { type Action, isBlockingStatus, isWellFormed, type Target } from './actions.ts';
import { declarationOf, isDeclared, targetOf } from './declarations.ts';
import { DeniedError, HeldError, LimitError } from './errors.ts';
import { type Grant, objection } from './grant.ts';
import type { Ledger } from './ledger/ledger.ts';
import type { Outcome } from './ledger/record.ts';
import { Limits } from './limits.ts';
import type { Step, Write } from './steps/step.ts';
import { View } from './view.ts';

export interface Result {
  action: Action;
  target: Target | 'invalid';
  outcome: Outcome;
  /** The sanitised text, once there is one. */
  content?: string;
  error?: unknown;
}

export interface GateOptions {
  github: GitHubReader;
  connection: Connection;
  grant: Grant;
  limits: GateSettings;
  ledger: Ledger;
  text?: TextPolicy;
  dryRun?: boolean;
  /** Hears how each action ended. */
  onResult?(result: Result): void;
}

export interface PlanOptions {
  /** Adds to the gate's text policy, such as the issue numbers that were verified for this plan. */
  text?: TextPolicy;
  /** The person who asked for this plan, if one did. */
  accountable?: string;
}

type Ending = Pick<Result, 'outcome' | 'error'>;
type Checked =
  { action: Action; step: Step; refusal?: undefined } | { action: Action; step?: undefined; refusal: Ending };

const mayHaveLanded = (error: unknown): boolean => error instanceof GitHubError && error.status >= 500;

function recordedTarget(action: Action): Result['target'] {
  return isDeclared(action) && isWellFormed(targetOf(action)) ? targetOf(action) : 'invalid';
}

function stopsPlan({ action, outcome, error }: Result): boolean {
  if (error instanceof HeldError) return false;
  const isExcused = action.optional === true && outcome === 'failed' && !(error instanceof QuotaError);
  return error !== undefined && !isExcused;
}

/** The one door to GitHub. It denies by default, sanitises, limits and records. */
export class Gate {
  readonly ledger: Ledger;
  readonly #options: GateOptions;
  readonly #limits: Limits;
  readonly #writer: GitHubWriter | undefined;

  constructor(options: GateOptions) {
    this.ledger = options.ledger;
    this.#options = options;
    this.#limits = new Limits(options.limits, options.grant);
    this.#writer = options.dryRun ? undefined : new GitHubWriter(options.connection, options.github.usage);
  }

  /**
   * Carries out a plan in order. If any action is denied or holds a secret, none is carried out; if one fails or meets
   * a limit, or cannot be recorded, the later ones are skipped. A blocking status goes out regardless, and then the first
   * error is thrown.
   */
  async apply(plan: readonly Action[], { text, accountable }: PlanOptions = {}): Promise<Result[]> {
    const { github, connection } = this.#options;
    const policy = { ...this.#options.text, ...text, repository: github.repository, serverUrl: connection.serverUrl };
    const checked = plan.map((action) => this.#check(action, policy));
    const view = new View(github);
    const results: Result[] = [];
    let isStopped = checked.some(({ refusal }) => refusal);
    let ledgerError: unknown;
    for (const { action, step, refusal } of checked) {
      const known = { action, target: recordedTarget(action), content: step?.content };
      const record = (outcome: Outcome): void => {
        try {
          this.ledger.add({ ...known, action: action.kind, outcome, accountable });
        } catch (error) {
          ledgerError ??= error;
          if (outcome === 'started' && !isBlockingStatus(action)) throw error;
        }
      };
      const goesAhead: boolean = !isStopped || isBlockingStatus(action);
      const ending = step && goesAhead ? await this.#carryOut(action, step, view, () => record('started')) : refusal;
      const result: Result = { ...known, ...(ending ?? { outcome: 'skipped' }) };
      record(result.outcome);
      this.#options.onResult?.(result);
      results.push(result);
      isStopped ||= stopsPlan(result) || ledgerError !== undefined;
    }
    if (isStopped) throw results.find(stopsPlan)?.error ?? ledgerError;
    return results;
  }

  #check(action: Action, policy: TextPolicy): Checked {
    const reason = objection(this.#options.grant, action);
    if (reason) return { action, refusal: { outcome: 'denied', error: new DeniedError(reason) } };
    try {
      return { action, step: declarationOf(action).step(action, policy) };
    } catch (error) {
      return { action, refusal: { outcome: 'unsafe', error } };
    }
  }

  async #carryOut(action: Action, step: Step, view: View, onStart: () => void): Promise<Ending> {
    try {
      const write = await step.missing(view);
      if (!write) return { outcome: 'unchanged' };
      if (!isBlockingStatus(action)) await this.#limits.spend(action, view);
      if (!this.#writer) return { outcome: 'planned' };
      onStart();
      await send(this.#writer, write, step, view, declarationOf(action).attempts);
      return { outcome: 'written' };
    } catch (error) {
      return { outcome: error instanceof LimitError ? 'limited' : 'failed', error };
    }
  }
}

/** When the answer to a write is lost, looks whether it took effect. */
async function send(writer: GitHubWriter, write: Write, step: Step, view: View, attempts: number): Promise<void> {
  try {
    await write(writer);
  } catch (error) {
    if (!mayHaveLanded(error)) throw error;
    view.forget();
    const stillMissing = await step.missing(view);
    if (!stillMissing) return;
    // It may yet land, so only a write that does no harm twice goes again.
    if (attempts <= 1) throw error;
    await send(writer, stillMissing, step, view, attempts - 1);
  }
}
