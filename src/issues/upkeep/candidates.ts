import { type Issue, sameName } from '../../github/issues.ts';
import { hasLabel, LABEL } from '../labels.ts';
import { interleaved, rotated } from '../order.ts';
import { shifted } from './days.ts';
import { readLabelled } from './lists.ts';
import type { Sources } from './plan.ts';
import { withoutResting } from './resting.ts';
import { isExempt, type Rules } from './rules.ts';

/** How far back a sweep looks for merges, and for closings that it left unfinished. */
export const LOOKBACK_DAYS = 14;
/** For so long an issue that we closed is read for a missed reply, even if it shows no change. */
const RECHECK_DAYS = 3;
const MOST_CLOSED = 1000;
const MOST_LOCKABLE = 300;

/** An issue that may need something. It is read first if no list gave it. */
export interface Candidate {
  number: number;
  listed?: Issue;
  /** It is here to be locked. */
  isOld?: boolean;
}

function asCandidates(issues: readonly Issue[]): Candidate[] {
  return issues.map((listed) => ({ number: listed.number, listed }));
}

/** Those that a merge since this time fixes, and the labelled ones if there has been a release. */
export async function readFixed({ github, shipping }: Sources, since = ''): Promise<Candidate[]> {
  if (!shipping) return [];
  const hasRelease = (await shipping.releases.since(since)).length > 0;
  const merged = [...shipping.fixes].filter(([, fixes]) => fixes.some(({ mergedAt }) => mergedAt >= since));
  const labelled = hasRelease ? await readLabelled(github, LABEL.fixed) : [];
  return [...merged.map(([number]) => ({ number })), ...asCandidates(labelled)];
}

/** The reminders and the closings take turns of their own. */
async function readWaiting(sources: Sources): Promise<Issue[][]> {
  const { github, lifecycle } = sources;
  const asked = await readLabelled(github, LABEL.needsInfo);
  const onlyStale = (await readLabelled(github, LABEL.stale)).filter((issue) => !hasLabel(issue, LABEL.needsInfo));
  const awake = await withoutResting(
    sources,
    asked.filter((issue) => !issue.locked && !isExempt(issue, lifecycle)),
  );
  return [
    awake.filter((issue) => !hasLabel(issue, LABEL.stale)),
    awake.filter((issue) => hasLabel(issue, LABEL.stale)),
    onlyStale.filter((issue) => issue.comments > 0 && issue.updated_at >= shifted(sources.now, -LOOKBACK_DAYS)),
  ];
}

function needsRecheck(issue: Issue, { now }: Rules): boolean {
  const isUnfinished = hasLabel(issue, LABEL.fixed, LABEL.possibleDuplicate);
  const closedAt = issue.closed_at ?? '';
  const mayHaveReply = issue.updated_at > closedAt || closedAt >= shifted(now, -RECHECK_DAYS);
  return isUnfinished || (mayHaveReply && issue.state_reason !== 'completed');
}

async function readClosedByUs(sources: Sources): Promise<Issue[]> {
  const { github, now } = sources;
  const query = { state: 'closed', sort: 'updated', since: shifted(now, -LOOKBACK_DAYS) } as const;
  return (await github.list('/repos/{owner}/{repo}/issues', query, MOST_CLOSED))
    .filter(({ pull_request, closed_by }) => !pull_request && (!closed_by || sameName(closed_by.login, github.login)))
    .filter((issue) => needsRecheck(issue, sources));
}

/** Oldest first. Only the search can leave out the locked ones; its index lags, so each is read again. */
async function readLockable({ github, lifecycle, now }: Sources): Promise<Candidate[]> {
  if (lifecycle.lock_closed_after_days === 0) return [];
  const closedBy = shifted(now, -lifecycle.lock_closed_after_days);
  const q = `repo:${github.repository} is:issue is:closed is:unlocked closed:<=${closedBy}`;
  const old: Candidate[] = [];
  for await (const item of github.each('/search/issues', { q, sort: 'created', order: 'asc' })) {
    if (!isExempt(item as Issue, lifecycle) && old.push({ number: item.number, isOld: true }) >= MOST_LOCKABLE) break;
  }
  return old;
}

/** Every issue that may need something, in an order that lets a sweep that is cut off do some of each job. */
export async function readCandidates(sources: Sources): Promise<Candidate[]> {
  const { github, lifecycle, now } = sources;
  const duplicates = lifecycle.close_duplicates ? await readLabelled(github, LABEL.possibleDuplicate) : [];
  const lists = [duplicates, ...(await readWaiting(sources)), await readClosedByUs(sources)].map(asCandidates);
  const turns = [await readFixed(sources), ...lists].map((list) => rotated(list, now));
  return interleaved([...turns, await readLockable(sources)]);
}
