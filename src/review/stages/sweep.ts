import type { GitHubReader } from '../../github/reader.ts';
import { identify, jointDigest } from './identity.ts';
import { type Candidate, candidatesAt, reviewableAt } from './pulls.ts';
import { readShown, type Shown } from './stamp.ts';

/** @limit Heads that one scheduled review looks at, the last updated first | Start the review of an older pull request by its number. */
const MOST_LOOKED_AT = 200;
/** @limit Heads that one scheduled review analyses | The others wait for the next one, and are `pending` if they have changed. */
export const MOST_PICKED_UP = 10;
/** @limit Tries in a row of a review that ends in an error at no cost | The schedule stops trying; a push or a maintainer starts it again. */
const MOST_FREE_TRIES = 100;
/** @limit Tries in a row of a review whose model fails | The schedule stops trying; a push or a maintainer starts it again. */
const MOST_PAID_TRIES = 3;

/** `unstamped`: a status from before there were stamps, on a pull request that was updated after it. */
type Standing = 'missing' | 'changed' | 'unfinished' | 'unstamped' | 'current';

export interface Sweep {
  /** The heads to analyse. */
  picked: string[];
  /** The heads whose verdict is about something that has changed since. */
  changed: string[];
  unstamped: string[];
}

function mayTryAgain({ history }: Shown): boolean {
  const end = history.findIndex((stamp) => !stamp?.retry);
  const tries = end < 0 ? history : history.slice(0, end);
  const paid = tries.filter((stamp) => stamp?.retry === 'paid');
  return tries.length > 0 && tries.length < MOST_FREE_TRIES && paid.length < MOST_PAID_TRIES;
}

async function standingOf(
  github: GitHubReader,
  shown: Shown,
  sharing: readonly Candidate[],
  lanes: () => Promise<readonly string[]>,
): Promise<Standing> {
  const { latest, stamp } = shown;
  if (!latest) return 'missing';
  if (!stamp) {
    if (latest.state === 'error') return 'unfinished';
    const isUpdated = sharing.some(({ pull }) => pull && Date.parse(pull.updated_at) > Date.parse(latest.created_at));
    return isUpdated ? 'unstamped' : 'current';
  }
  if (!stamp.judged && !stamp.retry) return 'missing';
  if (stamp.judged) {
    const names = await lanes();
    const now = await Promise.all(sharing.map((candidate) => identify(github, candidate, names)));
    if (jointDigest(now) !== stamp.judged) return 'changed';
  }
  return mayTryAgain(shown) ? 'unfinished' : 'current';
}

/**
 * Finds what no event has dealt with. GitHub starts no workflow for a pull request whose base is rewound, or that has
 * a conflict, says `[skip ci]` or deletes the intake workflow.
 */
export async function sweep(
  github: GitHubReader,
  all: readonly Candidate[],
  lanes: () => Promise<readonly string[]>,
): Promise<Sweep> {
  const found: { head: string; standing: Standing; shownAt: number }[] = [];
  for (const head of [...new Set(all.map((candidate) => candidate.head))].slice(0, MOST_LOOKED_AT)) {
    const shown = await readShown(github, head);
    const standing = await standingOf(github, shown, candidatesAt(all, head), lanes);
    found.push({ head, standing, shownAt: Date.parse(shown.latest?.created_at ?? '') || 0 });
  }
  // The longest wait first, so that a review which fails every time keeps no other out.
  found.sort((a, b) => a.shownAt - b.shownAt);
  const headsThatAre = (wanted: Standing): string[] =>
    found.filter(({ standing }) => standing === wanted).map(({ head }) => head);
  const due = (['missing', 'changed', 'unfinished', 'unstamped'] as const).flatMap(headsThatAre);
  const picked = due.filter((head) => reviewableAt(all, head).length > 0).slice(0, MOST_PICKED_UP);
  return { picked, changed: headsThatAre('changed'), unstamped: headsThatAre('unstamped') };
}
