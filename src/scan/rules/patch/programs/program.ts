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
  /** It has been judged with its own commit, so only a flow that it shares with other files can be new. */
  isJudged?: boolean | undefined;
  /** The file as it was judged, if later edits still wait. */
  judgedAs?: string | undefined;
}

export interface ChangedProgram extends GatheredProgram {
  change: FileChange;
  /** Set as `whole` is. */
  sides?: Sides;
}

const SMALL_FILE_BYTES = 4096;

/** Whether a file of this format can import another, or be imported. */
export const isLinkable = (format: Format): boolean => !['hooks', 'manifest', 'yaml', 'settings'].includes(format);

/** Whether an edit in this format can be judged later, with those that follow it. */
export const mayWait = (format: Format): boolean => format !== 'hooks' && format !== 'manifest';

/** A small new file that names nothing itself may still hand a value on. */
export const mayHandOn = ({ status, added }: FileChange): boolean =>
  status === 'added' && added.length < SMALL_FILE_BYTES;

/** Taking a line out can make a flow too, if that line checked a download or overwrote a value. */
export function isEdited({ change, whole }: GatheredProgram & { change: FileChange }): boolean {
  const { versions } = whole ?? {};
  if (change.added.length > 0 || change.status === 'deleted') return change.added.length > 0;
  return versions ? versions.before !== versions.after : change.hunks().length > 0;
}

export interface ProgramOptions {
  /** Also list what the change can newly do. */
  capabilities?: boolean;
  /** Parse every file, whatever it names. Only the test of the prefilter has a use for this. */
  unfiltered?: boolean;
}
