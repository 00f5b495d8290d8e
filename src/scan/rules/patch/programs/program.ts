import type { Format } from '../../../../code/formats.ts';
import type { FileChange } from '../../../../git/change.ts';
import type { Versions } from '../../../../git/file-change.ts';
import type { Sides } from '../sides.ts';
import type { Named } from './ends.ts';

/** What is known of a changed file before it is parsed. */
export interface GatheredProgram extends Named {
  format: Format;
  /** Set where the whole file was worth having. It may not have been found. */
  whole?: { versions: Versions };
}

export interface ChangedProgram extends GatheredProgram {
  change: FileChange;
  /** Set as `whole` is. */
  sides?: Sides;
}

export interface ProgramOptions {
  /** Also list what the change can newly do. */
  capabilities?: boolean;
  /** Parse every file, whatever it names. Only the test of the prefilter has a use for this. */
  unfiltered?: boolean;
}
