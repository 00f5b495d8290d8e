import { setTimeout as sleep } from 'node:timers/promises';
import type { Budget } from './budget.ts';

/** @limit Waiting for an overloaded or rate-limited provider, for one request | The run fails, and says why. */
const MAX_WAIT_MS = 2 * 60 * 1000;
const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 20_000;
/** For an error that waiting is not known to mend: HTTP 500, or no connection. */
const MAX_QUICK_RETRIES = 2;
/** A server that keeps asking for no delay at all would otherwise be asked without end. */
const MAX_INSTANT_RETRIES = 8;
const BUSY = [429, 502, 503, 504, 529];
/** These come as 429 too, but last until the bill is paid or the day ends. */
const SPENT_QUOTA = /insufficient_quota|PerDay/;

/** A request that the provider did not serve. */
export interface Rejection {
  /** Absent when the provider could not be reached. */
  status?: number;
  headers?: Record<string, string>;
  body?: string;
}

/** Google gives the delay in the body, as a `RetryInfo` with a duration such as "17.5s". */
function retryInfoSeconds(body: string): string | undefined {
  try {
    const details: { '@type'?: string; retryDelay?: string }[] = [JSON.parse(body)].flat()[0].error.details;
    return details.find((detail) => detail['@type']?.endsWith('google.rpc.RetryInfo'))?.retryDelay;
  } catch {
    return undefined;
  }
}

function askedDelay({ headers = {}, body = '' }: Rejection): number | undefined {
  const header = headers['retry-after'] || undefined;
  return [
    Number(headers['retry-after-ms'] || undefined),
    Number(header) * 1000,
    Math.max(0, Date.parse(header ?? '') - Date.now()),
    Number.parseFloat(retryInfoSeconds(body) ?? '') * 1000,
  ].find((ms) => ms >= 0);
}

export function isBusy({ status = 0, body = '' }: Rejection): boolean {
  return BUSY.includes(status) && !SPENT_QUOTA.test(body);
}

/** The waits between the attempts at one request. */
export class Backoff {
  readonly #budget: Budget;
  #giveUpAt: number | undefined;
  #retries = 0;
  #quickRetries = 0;
  #instantRetries = 0;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** Waits as long as the provider asks, or ever longer. Says whether to try again. */
  async wait(rejection: Rejection): Promise<boolean> {
    if (!isBusy(rejection) && (rejection.status === 429 || this.#quickRetries++ >= MAX_QUICK_RETRIES)) return false;
    this.#giveUpAt ??= Date.now() + MAX_WAIT_MS;
    const left = this.#giveUpAt - Date.now();
    // The jitter keeps the parts of one change from all coming back at the same moment.
    const growing = Math.min(FIRST_DELAY_MS * 2 ** this.#retries++, LONGEST_DELAY_MS) * (1 + Math.random() / 4);
    const delay = askedDelay(rejection) ?? Math.min(growing, Math.max(left, FIRST_DELAY_MS));
    if (delay === 0 && this.#instantRetries++ >= MAX_INSTANT_RETRIES) return false;
    if (delay > left || delay >= this.#budget.msLeft) return false;
    await sleep(delay, undefined, { signal: this.#budget.signal }).catch(() => this.#budget.throwIfStopped());
    return true;
  }
}
