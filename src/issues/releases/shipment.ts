import * as z from 'zod';
import { latestOf } from '../days.ts';
import { hasLabel } from '../labels.ts';
import { ofKind } from '../markers.ts';
import { byUs, labelEvents, lastReopening, removalsByOthers, type Thread } from '../thread.ts';
import type { Fix } from './merges.ts';
import type { Finding, Releases } from './releases.ts';

const notedFix = z.object({ pull: z.int(), commit: z.string().regex(/^[\da-f]{40,64}$/), mergedAt: z.iso.datetime() });

/** Where the fix of an issue stands. */
export interface Shipment {
  /** Those that stand, oldest first. Empty if a person set the label. */
  fixes: Fix[];
  /** A fix that was undone, and that nothing has replaced. */
  reverted?: Fix;
  release?: Finding;
}

export const notedFixes = ({ own }: Thread): Fix[] =>
  ofKind(own, 'fixed').flatMap(({ mark }) => notedFix.safeParse(mark.data).data ?? []);

/** A reopening, a revert, or taking the label off voids the fixes before it. */
function voidedAt(thread: Thread): string {
  const removals = removalsByOthers(thread, thread.names.fixed);
  return latestOf([{ created_at: lastReopening(thread) }, ...removals, ...ofKind(thread.own, 'reverted')]);
}

/** Nothing if the issue waits for no release. `merged` holds the fixes of the last days, noted or not. */
export async function readShipment(
  releases: Releases,
  thread: Thread,
  merged: readonly Fix[],
): Promise<Shipment | undefined> {
  const since = voidedAt(thread);
  const claimed = [...new Map([...notedFixes(thread), ...merged].map((fix) => [fix.pull, fix])).values()]
    .filter(({ mergedAt }) => mergedAt > since)
    .sort((a, b) => a.mergedAt.localeCompare(b.mergedAt));
  let [reverted, revertedAt]: [Fix | undefined, string] = [undefined, ''];
  for (const fix of claimed) {
    const revert = await releases.revertOf(fix);
    if (revert === 'unclear') return { fixes: claimed, release: 'unclear' };
    if (revert && revert.committedAt >= revertedAt) [reverted, revertedAt] = [fix, revert.committedAt];
  }
  const fixes = claimed.filter((fix) => fix !== reverted && fix.mergedAt >= revertedAt);

  const labelling = hasLabel(thread.issue, thread.names.fixed)
    ? labelEvents(thread, 'labeled', thread.names.fixed).at(-1)
    : undefined;
  const isByHand = labelling && (claimed.length === 0 || !byUs(thread, labelling));
  const labelledAt =
    isByHand && labelling.created_at >= since && labelling.created_at > revertedAt ? labelling.created_at : '';
  const last = fixes.at(-1);
  // A label set by hand after the merge counts only for later releases.
  if (last)
    return {
      fixes,
      release: await releases.firstWith(fixes, latestOf([{ created_at: last.mergedAt }, { created_at: labelledAt }])),
    };
  if (labelledAt) return { fixes, release: await releases.firstAfter(labelledAt) };
  return reverted && { fixes, reverted };
}
