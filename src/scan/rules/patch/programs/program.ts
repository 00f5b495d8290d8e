import type { Format } from '../../../../code/formats.ts';
import type { FileChange } from '../../../../git/change.ts';
import type { Capability } from '../../../finding.ts';
import type { ChangeMatch } from '../../../rule.ts';
import type { Sides } from '../sides.ts';
import type { Named } from './ends.ts';

export interface ChangedProgram extends Named {
  change: FileChange;
  format: Format;
  /** The whole file, where that was worth having. */
  sides?: Sides;
}

export interface ProgramOptions {
  /** Also list what the change can newly do. */
  capabilities?: boolean;
  /** Parse every file, whatever it names. Only the test of the prefilter has a use for this. */
  unfiltered?: boolean;
}

export interface Judged {
  matches: { change: FileChange; match: ChangeMatch }[];
  unexamined: { change: FileChange; reason: string }[];
  capabilities: (Omit<Capability, 'file' | 'path'> & { change: FileChange })[];
}
