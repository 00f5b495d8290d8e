import { LimitReached } from '../../text/budget.ts';
import type { Heap, Scope, Value } from './values.ts';

/** @limit Branches and loops inside one another, counting each `else if` | The file is unexamined. */
const MAX_OPEN_BRANCHES = 400;

/** Sets variables so that what one branch does can be undone before the next is run. */
export class Branches {
  readonly #heap: Heap;
  /** The value of each variable before the innermost open branch set it. */
  #undo: Map<Scope, Map<string, Value | undefined>> | undefined;

  #open = 0;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  set(holder: Scope, name: string, value: Value): void {
    if (this.#undo) {
      const saved = this.#undo.get(holder) ?? new Map();
      if (!saved.has(name)) this.#undo.set(holder, saved.set(name, holder.variables.get(name)));
    }
    holder.variables.set(name, value);
  }

  /** Runs each from the same state. Afterwards a variable may hold what it held, or what any of them gave it. */
  run(runs: readonly (() => Value)[]): Value[] {
    if (++this.#open > MAX_OPEN_BRANCHES)
      throw new LimitReached(`its branches are nested more than ${MAX_OPEN_BRANCHES} deep`);
    const outer = this.#undo;
    const changed: [Scope, string, Value][] = [];
    const results = runs.map((run) => {
      const undo = new Map<Scope, Map<string, Value | undefined>>();
      this.#undo = undo;
      const result = run();
      for (const [scope, saved] of undo) {
        for (const [name, old] of saved) {
          changed.push([scope, name, scope.variables.get(name) ?? []]);
          if (old) scope.variables.set(name, old);
          else scope.variables.delete(name);
        }
      }
      return result;
    });
    this.#undo = outer;
    this.#open--;
    for (const [scope, name, value] of changed)
      this.set(scope, name, this.#heap.union([value, scope.variables.get(name) ?? []]));
    return results;
  }
}
