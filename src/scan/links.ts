import { Budget } from '../text/budget.ts';
import type { Echo } from './rule.ts';

/** Each occurrence has the text round it read closely. */
const OCCURRENCE_COST = 32 * 1024;

function isEchoed({ literals, confirms }: Echo, output: string, lowered: string, budget: Budget): boolean {
  return literals.some((literal) => {
    const sought = literal.toLowerCase();
    budget.spend(lowered.length / 8);
    for (let at = lowered.indexOf(sought); at >= 0; at = lowered.indexOf(sought, at + sought.length)) {
      budget.spend(OCCURRENCE_COST);
      if (confirms?.(output, at, sought.length) ?? true) return true;
    }
    return false;
  });
}

/** Evidence that spans inputs: an order and the output that obeys it, a hook and the script that it starts. */
export class Links {
  readonly #echoes = new Map<Echo, () => void>();
  readonly #started = new Set<string>();
  readonly #scripts = new Map<string, (() => void)[]>();

  awaitEcho(echo: Echo, confirm: () => void): void {
    this.#echoes.set(echo, confirm);
  }

  hear(bytes: Buffer): void {
    if (this.#echoes.size === 0) return;
    const output = bytes.toString();
    // The dotted capital I alone grows in lower case, which would shift every offset after it.
    const lowered = output.replaceAll('İ', 'i').toLowerCase();
    const budget = new Budget(bytes.length);
    for (const [echo, confirm] of this.#echoes) {
      if (!isEchoed(echo, output, lowered, budget)) continue;
      this.#echoes.delete(echo);
      confirm();
    }
  }

  awaitStart(path: string, confirm: () => void): void {
    if (this.#started.has(path)) confirm();
    else if (!this.#scripts.get(path)?.push(confirm)) this.#scripts.set(path, [confirm]);
  }

  start(path: string): void {
    this.#started.add(path);
    for (const confirm of this.#scripts.get(path) ?? []) confirm();
    this.#scripts.delete(path);
  }
}
