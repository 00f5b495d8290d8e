import type { Action } from '../../gate/actions.ts';
import type { Run } from '../markers.ts';
import type { Task } from '../tasks.ts';

/** Something that a person did on the issue. Each has an event of its own, which may have been lost. */
export interface Cause {
  id: 'opened' | 'edited' | `comment ${number | bigint}`;
  by: string | undefined;
  at: string;
}

export const oldestFirst = (a: Cause, b: Cause): number => a.at.localeCompare(b.at);

/** What one cause, or the passing of time, leads to. */
export interface Step {
  /** `reply` moves an issue through its life because someone wrote; `upkeep` does so for a day, a merge or a release. */
  rule: 'opening' | 'command' | 'screening' | 'reply' | 'warning' | 'upkeep';
  /** Absent for `upkeep`. */
  cause?: Cause;
  actions: Action[];
  task?: Task;
  /** How the task counts against the limits: as a new issue, or as a run to record. A maintainer's does not count. */
  counts?: 'as-new' | Run['task'];
  /** In place of `actions` if the task is over a limit. Without it, the task is deferred. */
  refused?: Action[];
}

/** Why an issue that might have been closed is left to the maintainers. */
export type Doubt = 'inherited' | 'cared-for' | 'no-reporter' | 'unclear-release' | 'after-closing';

export interface Plan {
  steps: Step[];
  doubt?: Doubt;
}

export const NOTHING: Plan = { steps: [] };

export const upkeep = (actions: Action[], doubt?: Doubt): Plan => ({ steps: [{ rule: 'upkeep', actions }], doubt });

/** Tells a step from the others of its plan, and finds it again in the next one. */
export const keyOf = ({ rule, cause }: Step): string => `${rule} ${cause?.id}`;
