// Two changes of one file as one.
import type { FileChange } from '../../../../git/change.ts';
import { ChangedFile } from '../../../../git/file-change.ts';
import { composeHunks } from '../../../../git/patch/compose.ts';
import { applyWhereTheyFit } from '../../../../git/patch/hunks.ts';
import { completesFlow } from './ends.ts';
import type { InCommit, Placed } from './gathering.ts';

function follows(earlier: FileChange, later: FileChange): boolean {
  const [first, second] = [earlier, later].map((one) => (one instanceof ChangedFile ? one.diff?.blobIds : undefined));
  return first?.split(' ')[1] === second?.split(' ')[0];
}

/** With no base at hand, each was judged by its hunks. A flow that needs the hunks of both is still to be found. */
function ofHunks<Place extends InCommit>(earlier: Placed<Place>, later: Placed<Place>): Placed<Place> | undefined {
  if (later.change.hunks().length === 0)
    return { ...earlier, change: earlier.change.with({ path: later.change.path }) };
  const hunks = follows(earlier.change, later.change) && composeHunks(earlier.change.hunks(), later.change.hunks());
  if (!hunks || !(later.change instanceof ChangedFile)) return undefined;
  const change = new ChangedFile(
    later.change,
    { bytes: Buffer.concat([earlier.change.added, later.change.added]), runs: [] },
    { blobIds: later.change.diff?.blobIds, hunks: () => hunks, versions: async () => undefined },
  );
  const [first, second] = [earlier.program, later.program];
  const isJudged = first.isJudged && !completesFlow(first.ends, second.ends);
  const program = { ...second, ends: first.ends | second.ends, added: first.added | second.added, isJudged };
  return { change, program, place: { ...later.place, commit: undefined } };
}

/** The file as the later change leaves it. One that was made on another branch is applied as a merge would apply it. */
function textAfter(between: string, { change, program }: Placed<unknown>): string | undefined {
  const { before, after } = program.whole?.versions ?? {};
  return change.net || before === between ? after : applyWhereTheyFit(between, change.hunks());
}

/** There is none if the later does not fit the earlier. */
export function squashed<Place extends InCommit>(
  earlier: Placed<Place>,
  later: Placed<Place>,
): Placed<Place> | undefined {
  const [first, second] = [earlier.program.whole?.versions, later.program.whole?.versions];
  const isNew = earlier.change.status === 'added';
  if (!first && !isNew) return second ? undefined : ofHunks(earlier, later);
  const between = first?.after ?? second?.before;
  const after = between === undefined ? undefined : textAfter(between, later);
  if (after === undefined) return undefined;
  const { isJudged, judgedAs } = earlier.program;
  const program = {
    ...later.program,
    added: earlier.program.added | later.program.added,
    isJudged: isJudged && later.program.isJudged,
    judgedAs: isJudged ? (later.change.net && !first ? earlier.change.added.toString() : between) : judgedAs,
    whole: { versions: { before: (later.change.net ? second : first)?.before ?? '', after } },
  };
  // A change that adds nothing, such as a rename, has no lines to tell what the file is near.
  const change = later.change.added.length > 0 ? later.change : earlier.change.with({ path: later.change.path });
  return { change, program, place: isJudged ? later.place : { ...later.place, commit: undefined } };
}
