import type { TextMatch } from '../../rule.ts';

export interface Candidate extends TextMatch {
  /** Set by a finder that gives way. */
  yields?: boolean;
}

/**
 * Of two matches on one secret: a certain one, then one that does not give way, then one that knows its issuer's prefix,
 * then the longer.
 */
function rank({ confidence, yields, prefixLength, start, end }: Candidate): number {
  return (
    (confidence === 'certain' ? 4 : 0) + (yields ? 0 : 2) + (prefixLength === undefined ? 0 : 1) - 1 / (end - start)
  );
}

function join(first: Candidate, second: Candidate): Candidate {
  const [best, other] = rank(second) > rank(first) ? [second, first] : [first, second];
  const start = Math.min(first.start, second.start);
  // A match that gives way widens the mask and leaves the fingerprint alone, so that an exception for the secret still holds.
  const own = best.identity ?? { start: best.start, end: best.end };
  const identity = other.yields ? own : best.identity;
  return {
    ...best,
    start,
    end: Math.max(first.end, second.end),
    prefixLength: best.start === start ? best.prefixLength : 0,
    identity,
  };
}

function merged(candidates: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  for (const match of candidates.sort((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (last && last.end > match.start) kept[kept.length - 1] = join(last, match);
    else kept.push(match);
  }
  return kept;
}

/** One match for each secret, stretched over all that any finder saw of it. */
export function onePerSecret(candidates: Candidate[]): TextMatch[] {
  if (candidates.length < 2) return candidates;
  return merged([...merged(candidates.filter(({ yields }) => !yields)), ...candidates.filter(({ yields }) => yields)]);
}
