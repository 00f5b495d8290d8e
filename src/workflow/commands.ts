import type { AgentProgram } from './agent-programs.ts';
import type { Source } from './sources.ts';

/** One command of a step's script, once `sudo`, `env` and their kin are taken off. */
export interface Command {
  /** Without its folder. Empty where an expansion decides it. */
  program: string;
  /** Without their quotes. A variable is spelt `$NAME`. */
  args: readonly string[];
  /** The program as it was written, and the arguments. */
  text: string;
  line: number;
  /** The whole line that it stands on. */
  evidence: string;
  nameSources: readonly Source[];
  argumentSources: readonly (readonly Source[])[];
  /** Of all its arguments and its input. */
  sources: readonly Source[];
  /** Of what it runs as code. */
  evaluates: readonly Source[];
  /** Its failure is thrown away, as by `|| true`. */
  mayFail: boolean;
  agent: AgentProgram | undefined;
}

/** A line that a command prints. */
export interface Printed {
  text: string;
  sources: readonly Source[];
  /** A later command of the pipeline has worked on it. */
  reshaped?: boolean;
  /** The two ends of the pipeline. A here-document has neither until a command has read it. */
  first?: Command;
  last?: Command;
}

export interface Write {
  /** As it was written. Missing for the job's log. */
  file: string | undefined;
  lines: readonly Printed[];
}

export const plainPath = (path: string): string => path.trim().replace(/^\.\//, '');
