import type { ChosenEngine } from '../config/engine.ts';
import type { Answers } from './answers.ts';
import type { Mask } from './mask.ts';
import type { Meter } from './meter.ts';
import type { Section } from './prompt.ts';
import type { Host, Task } from './task.ts';
import type { Toolbox } from './toolbox.ts';

/** One request's worth of a task, ready for an engine. */
export interface Question<Answer> {
  settings: ChosenEngine;
  host: Host;
  mask: Mask;
  model: string | undefined;
  instructions: string;
  /** The evidence and what follows it, with what changes least first. */
  sections: readonly Section[];
  channel: Task<Answer>['channel'];
  toolbox: Toolbox;
  answers: Answers<Answer>;
  meter: Meter;
}
