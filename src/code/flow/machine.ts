import type { Budget } from '../../text/budget.ts';
import type { Action } from './effects.ts';
import type { Heap, Site, Thing, Value } from './values.ts';

/** What the models of calls and commands may ask of the interpreter. */
export interface Machine {
  readonly heap: Heap;
  readonly budget: Budget;
  /** The language of the code that is running. */
  readonly language: string;
  /** What the program has written, by the last segment of each path. */
  readonly files: Map<string, Value>;
  /** The variables that it has set for itself and its children. */
  readonly exported: Map<string, Value>;
  /** The folders that a script has moved into, the current one last. */
  readonly folders: string[];
  /** What the running command or process reads. */
  input: Value;
  detached: boolean;
  site(): Site;
  /** Reports what `run` does at an earlier place, such as where a file was opened. */
  placedAt<T>(site: Site | undefined, run: () => T): T;
  report(action: Action): void;
  /** Marks every download so far as checked. */
  verifyDownloads(): void;
  /** Notes that taint was stored where code that has already run may read it. */
  stored(value: Value): void;
  /** The positional arguments are the items of `args`, and the named ones its fields. */
  call(callee: Value, args: Thing, receiver?: Value): Value;
  /** Calls again once the file has run, as a handler of events may be. */
  later(run: () => void): void;
  variable(name: string): Value | undefined;
  setVariable(name: string, value: Value): void;
  /** Runs source text that the program holds. */
  runText(language: string, text: string): Value;
  /** Runs another file of the change, if there is one at that path. `shared` runs it in the current scope. */
  runFile(path: string, args: Value[], shared: boolean): Value | undefined;
  importModule(name: string): Value;
}

export function withInput(machine: Machine, input: Value, run: () => Value): Value {
  const outer = machine.input;
  machine.input = input;
  const result = run();
  machine.input = outer;
  return result;
}

export function withDetached(machine: Machine, detached: boolean, run: () => Value): Value {
  const outer = machine.detached;
  machine.detached ||= detached;
  const result = run();
  machine.detached = outer;
  return result;
}
