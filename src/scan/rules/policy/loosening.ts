// Whether an edit to our settings or to CODEOWNERS lets through anything that was stopped before.
import { isDeepStrictEqual } from 'node:util';
import { type Entry, parseCodeOwners } from '../../../config/code-owners.ts';
import { parseSettings, type Settings } from '../../../config/schema.ts';
import { CONFIG_PATH } from '../../../config/source.ts';

const within = (part: readonly unknown[], whole: readonly unknown[]): boolean =>
  part.every((item) => whole.some((other) => isDeepStrictEqual(item, other)));

/** The settings without the lists whose direction is known. */
function restOf({ policy: _, scan, review, ...others }: Settings): unknown {
  return { ...others, scan: { ...scan, exceptions: [], secrets: [] }, review: { ...review, protected_paths: [] } };
}

/** Only what plainly tightens passes: more denied paths, protected paths or secret shapes, and fewer allowed paths or exceptions. */
export function loosensSettings(before: string, after: string): boolean {
  try {
    const [old, now] = [parseSettings(before, CONFIG_PATH), parseSettings(after, CONFIG_PATH)];
    // A path that `allow` names exactly permits changes to the gate, so even a first list can loosen.
    const allowsMore = now.policy.allow ? !within(now.policy.allow, old.policy.allow ?? []) : Boolean(old.policy.allow);
    return (
      allowsMore ||
      !within(old.policy.deny, now.policy.deny) ||
      !within(old.policy.protected, now.policy.protected) ||
      !within(old.review.protected_paths, now.review.protected_paths) ||
      !within(now.scan.exceptions, old.scan.exceptions) ||
      !within(old.scan.secrets, now.scan.secrets) ||
      !isDeepStrictEqual(restOf(old), restOf(now))
    );
  } catch {
    return true;
  }
}

/** The folders that every path of a pattern starts with. One that is not anchored can match anywhere. */
const stemOf = ({ pattern }: Entry): string =>
  pattern.slice(0, -1).includes('/') ? pattern.replace(/^\/|[*?].*/g, '') : '';

const mayOverlap = (one: Entry, other: Entry): boolean =>
  stemOf(one).startsWith(stemOf(other)) || stemOf(other).startsWith(stemOf(one));

const ownersOf = ({ owners }: Entry): string => owners.toSorted().join(' ').toLowerCase();

/** The last entry that matches a path decides, so a new entry can take the path from the owners that it had. */
export function loosensCodeOwners(before: string, after: string): boolean {
  const old = parseCodeOwners(before);
  let kept = 0;
  for (const entry of parseCodeOwners(after)) {
    const next = old[kept];
    if (next?.pattern === entry.pattern && ownersOf(next) === ownersOf(entry)) kept++;
    else if (old.slice(0, kept).some((earlier) => mayOverlap(earlier, entry) && ownersOf(earlier) !== ownersOf(entry)))
      return true;
  }
  return kept < old.length;
}
