import type { Action } from '../../gate/actions.ts';
import type { Run } from '../markers.ts';
import type { Task } from '../tasks.ts';
import type { Thread } from '../thread.ts';

/** What an event leads to, before the limits have their say. */
export interface Decision {
  actions: Action[];
  task?: Task;
  /** How the task counts against the limits: as a new issue, or as a run to record. A maintainer's does not count. */
  counts?: 'as-new' | Run['task'];
  /** In place of `actions` if the task does not start. Without it, a task over a limit is deferred. */
  refused?: Action[];
  /** Besides, if no task starts and so no comment of the model's follows. */
  withoutTask?: Action[];
}

export const NOTHING: Decision = { actions: [] };

export function isIdle({ actions, task, withoutTask = [] }: Decision): boolean {
  return !task && actions.length + withoutTask.length === 0;
}

export interface Step {
  decide(thread: Thread): Decision | Promise<Decision>;
  /** It makes up for an earlier event, so its failure holds up nothing else. */
  isCatchUp?: boolean;
}
