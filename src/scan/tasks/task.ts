// The work that needs a parser. It takes and gives plain data, so that any thread can do it.
import type { FileChange } from '../../git/change.ts';
import type { Versions } from '../../git/file-change.ts';
import type { Capability } from '../finding.ts';
import type { ChangeMatch } from '../rule.ts';
import type { GatheredProgram, ProgramOptions } from '../rules/patch/programs/program.ts';

export type Task<Change = FileChange> = { changes: Change[] } & (
  | { kind: 'programs'; programs: GatheredProgram[]; options: ProgramOptions }
  | { kind: 'workflow'; versions: Versions }
);

/** `Change` is a change of the task, or its index there. */
export interface Judged<Change = FileChange> {
  matches: { change: Change; match: ChangeMatch }[];
  unexamined: { change: Change; reason: string }[];
  capabilities: (Omit<Capability, 'file' | 'path'> & { change: Change })[];
}
