import type { Format } from '../../../../code/formats.ts';
import type { FileChange } from '../../../../git/change.ts';
import type { Capability } from '../../../finding.ts';
import type { ChangeMatch } from '../../../rule.ts';
import type { Sides } from '../sides.ts';
import type { Ends } from './prefilter.ts';

export interface ChangedProgram {
  change: FileChange;
  format: Format;
  /** What the file names, as far as it is known. */
  ends: Ends;
  /** What its added lines name. */
  added: Ends;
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
