import type { EngineSettings } from '../../config/engine.ts';
import { sameName } from '../../github/issues.ts';
import type { Run } from '../markers.ts';

/** An author's replies have an allowance too, or someone with many old issues could use up the day. */
const REPLIES_PER_ANALYSIS = 2;

/** What strangers started in the last 24 hours. */
export interface Tally {
  /** New issues and discussions that ran or may yet run. */
  opened: { number: number; by: string }[];
  runs: (Run & { number: number })[];
}

interface Claim {
  number: number;
  by: string;
  counts: 'as-new' | Run['task'];
}

type Limits = Pick<EngineSettings, 'max_per_day' | 'max_per_author_per_day'>;

/** GitHub's own name for a deleted account stands in for one. */
export const authorOf = ({ user }: { user: { login: string } | null }): string => user?.login ?? 'ghost';

const isAnalysis = (counts: Claim['counts']): boolean => counts !== 'follow-up' && counts !== 'release-reply';

/**
 * The setting that a run would exceed, if any. GitHub has no lock, so a new issue counts only those with lower numbers:
 * runs that start together then agree on their order.
 */
export function exceededLimit({ opened, runs }: Tally, claim: Claim, limits: Limits): keyof Limits | undefined {
  const byAuthor = new Map<string, number>();
  for (const { number, by } of opened) {
    const isAhead =
      claim.counts === 'as-new' ? number < claim.number : claim.counts !== 'triage' || number !== claim.number;
    if (isAhead) byAuthor.set(by.toLowerCase(), (byAuthor.get(by.toLowerCase()) ?? 0) + 1);
  }
  const alike = runs.filter(({ by, task }) => sameName(by, claim.by) && isAnalysis(task) === isAnalysis(claim.counts));
  const used = isAnalysis(claim.counts)
    ? alike.length + (byAuthor.get(claim.by.toLowerCase()) ?? 0)
    : alike.length / REPLIES_PER_ANALYSIS;
  if (used >= limits.max_per_author_per_day) return 'max_per_author_per_day';
  // Past an author's allowance nothing runs, so one account cannot use up the day.
  const shares = [...byAuthor.values()].map((count) => Math.min(count, limits.max_per_author_per_day));
  return shares.reduce((sum, share) => sum + share, runs.length) >= limits.max_per_day ? 'max_per_day' : undefined;
}
