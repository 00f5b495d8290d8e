import { widestSides } from '../sides.ts';
import { ANY_END, holdsFlow } from './ends.ts';
import type { Placed } from './gathering.ts';
import { endsIn, formatToSeek } from './prefilter.ts';
import { isLinkable, mayWait } from './program.ts';

/** An edited file with the ends that the whole of it names, or else its hunks. */
export function widened<Place>(file: Placed<Place>): Placed<Place> {
  const { change, program } = file;
  const { format, whole } = program;
  // Settings join no other file, so the rest of one adds nothing to a flow that its added lines hold.
  const isDecided = program.isJudged || !mayWait(format) || (!isLinkable(format) && holdsFlow(program.ends));
  if (!whole || program.ends === ANY_END || isDecided) return file;
  const { bytes } = widestSides(change, whole.versions).after();
  return { ...file, program: { ...program, ends: endsIn(formatToSeek(format, bytes), bytes) } };
}
