// Two changes of one file as one.
import type { FileChange } from '../../../../git/change.ts';
import { ChangedFile } from '../../../../git/file-change.ts';
import { composeHunks } from '../../../../git/patch/compose.ts';
import { applyWhereTheyFit, oldSideOf } from '../../../../git/patch/hunks.ts';
import { completesFlow } from './ends.ts';
import type { InCommit, Placed } from './gathering.ts';

const blobsOf = (change: FileChange): string[] =>
  (change instanceof ChangedFile ? change.diff?.blobIds : undefined)?.split(' ') ?? [];

/** The file as a change leaves it, where all of it is known. */
function textAfter({ change, program }: Placed<unknown>): string | undefined {
  return program.whole?.versions?.after ?? (change.status === 'added' ? change.added.toString() : undefined);
}

/** Whether the later change was made to what the earlier left, and not on another branch. */
export function follows(earlier: Placed<unknown>, later: Placed<unknown>): boolean {
  const { change, program } = later;
  const [left, versions] = [textAfter(earlier), program.whole?.versions];
  // The net change of a range ends where its last commit does, and nothing comes after it.
  if (change.net || earlier.change.net) return !earlier.change.net && left !== undefined && left === versions?.after;
  const [deleted] = change.status === 'deleted' ? change.hunks() : [];
  const found = deleted ? oldSideOf(deleted) : versions?.before;
  if (left !== undefined && found !== undefined) return left.trim() === found.trim();
  const isRename = change.oldPath !== undefined && (change.status === 'added' || change.hunks().length === 0);
  return isRename || blobsOf(earlier.change)[1] === blobsOf(change)[0];
}

/** With no base at hand, each was judged by its hunks. A flow that needs the hunks of both is still to be found. */
function ofHunks<Place extends InCommit>(earlier: Placed<Place>, later: Placed<Place>): Placed<Place> | undefined {
  const place = { ...later.place, commit: undefined };
  if (later.change.hunks().length === 0)
    return { ...earlier, change: earlier.change.with({ path: later.change.path }), place };
  const hunks = earlier.change.status !== 'added' && composeHunks(earlier.change.hunks(), later.change.hunks());
  if (!hunks) return undefined;
  const change = new ChangedFile(
    later.change,
    { bytes: Buffer.concat([earlier.change.added, later.change.added]), runs: [] },
    { blobIds: blobsOf(later.change).join(' '), hunks: () => hunks, versions: async () => undefined },
  );
  const [first, second] = [earlier.program, later.program];
  const isJudged = first.isJudged && !completesFlow(first.ends, second.ends);
  const program = { ...second, ends: first.ends | second.ends, added: first.added | second.added, isJudged };
  return { change, program, place };
}

function leaving<Place extends InCommit>(after: string, earlier: Placed<Place>, later: Placed<Place>): Placed<Place> {
  const { isJudged, judgedAs } = earlier.program;
  const before = (later.change.net ? later : earlier).program.whole?.versions?.before ?? '';
  const program = {
    ...later.program,
    added: earlier.program.added | later.program.added,
    isJudged: isJudged && later.program.isJudged,
    judgedAs: isJudged ? textAfter(earlier) : judgedAs,
    whole: { versions: { before, after } },
  };
  // A change that adds nothing, such as a rename, has no lines to tell what the file is near.
  const { path, commit, net } = later.change;
  const change = later.change.added.length > 0 ? later.change : earlier.change.with({ path, commit, net });
  return { change, program, place: { ...later.place, commit: undefined } };
}

/** `later` follows `earlier`. There is none if only one of them knows the whole file. */
export function squashed<Place extends InCommit>(
  earlier: Placed<Place>,
  later: Placed<Place>,
): Placed<Place> | undefined {
  const after = later.program.whole?.versions?.after;
  if (after === undefined) return earlier.program.whole?.versions ? undefined : ofHunks(earlier, later);
  return textAfter(earlier) === undefined ? undefined : leaving(after, earlier, later);
}

/** What merging two branches of one input gives. A mailbox leaves the merge out, and is applied to the same effect. */
export function merged<Place extends InCommit>(one: Placed<Place>, other: Placed<Place>): Placed<Place> | undefined {
  const [first, second] = [one.program.whole?.versions, other.program.whole?.versions];
  if (!first || !second || one.place.file !== other.place.file || one.change.net || other.change.net) return undefined;
  const areSiblings = [first.before, one.program.judgedAs].includes(second.before) && first.after !== second.after;
  const after = areSiblings ? applyWhereTheyFit(first.after, other.change.hunks()) : undefined;
  return after === undefined
    ? undefined
    : leaving(after, one, { ...other, program: { ...other.program, isJudged: false } });
}
