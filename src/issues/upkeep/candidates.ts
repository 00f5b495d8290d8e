import type { Action } from '../../gate/actions.ts';
import { type Issue, sameName } from '../../github/issues.ts';
import { shifted } from '../days.ts';
import type { HistorySources } from '../history.ts';
import { hasLabel } from '../labels.ts';
import { interleaved, rotated } from '../order.ts';
import type { Doubt, Plan } from '../reconcile/plan.ts';
import { reconcile } from '../reconcile/reconcile.ts';
import { isExempt, LOOKBACK_DAYS, type Rules } from '../reconcile/rules.ts';
import type { Fix } from '../releases/merges.ts';
import type { Releases } from '../releases/releases.ts';
import { readSketches } from '../sketch.ts';
import { readLabelled } from './lists.ts';

/** For so long an issue that we closed is read for a missed reply, even if it shows no change. */
const RECHECK_DAYS = 3;
/** @limit Closed issues and pull requests of the last 14 days that a sweep searches for missed replies | Only those updated last are searched. */
const MOST_CLOSED = 1000;
const MOST_LOCKABLE = 300;

export interface Sources extends Rules, HistorySources {
  /** Absent when issues do not close with releases. */
  shipping?: { releases: Releases; fixes: Map<number, Fix[]> };
  /** Filled as issues are judged, for the digest. */
  doubts: Map<number, Doubt>;
}

/** A sweep moves issues through their lives. New issues, commands and the model are left to `issues event`. */
export function sweptActions({ steps }: Plan): Action[] {
  return steps.filter(({ rule }) => rule === 'reply' || rule === 'upkeep').flatMap(({ actions }) => actions);
}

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

/** Those that a merge since this time fixes, and the labelled ones. With a time, those only if there has been a release since. */
export async function readFixed({ github, settings, shipping }: Sources, since = ''): Promise<Candidate[]> {
  if (!shipping) return [];
  const hasRelease = since === '' || (await shipping.releases.since(since)).length > 0;
  const merged = [...shipping.fixes].filter(([, fixes]) => fixes.some(({ mergedAt }) => mergedAt >= since));
  const labelled = hasRelease ? await readLabelled(github, settings.labels.fixed) : [];
  return [...merged.map(([number]) => ({ number })), ...asCandidates(labelled)];
}

/** Those on which a step may be due. The reminders and the closings take turns of their own. */
async function readWaiting(sources: Sources): Promise<Issue[][]> {
  const { github, settings, doubts } = sources;
  const { needs_info, stale } = settings.labels;
  const asked = await readLabelled(github, needs_info);
  const onlyStale = (await readLabelled(github, stale)).filter((issue) => !hasLabel(issue, needs_info));
  const sketches = await readSketches(sources, asked, `states: OPEN, labels: [${JSON.stringify(needs_info)}]`);
  const awake = asked.filter(({ number }) => {
    const sketch = sketches.get(number);
    if (!sketch) return true;
    const plan = reconcile(sketch, sources);
    if (plan.doubt) doubts.set(number, plan.doubt);
    return sweptActions(plan).length > 0;
  });
  return [
    awake.filter((issue) => !hasLabel(issue, stale)),
    awake.filter((issue) => hasLabel(issue, stale)),
    onlyStale.filter((issue) => issue.comments > 0 && issue.updated_at >= shifted(sources.now, -LOOKBACK_DAYS)),
  ];
}

function needsRecheck(issue: Issue, { settings, now }: Rules): boolean {
  const isUnfinished = hasLabel(issue, settings.labels.fixed, settings.labels.possible_duplicate);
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
async function readLockable({ github, settings, now }: Sources): Promise<Candidate[]> {
  const { lifecycle } = settings;
  if (lifecycle.lock_closed_after_days === 0) return [];
  const closedBy = shifted(now, -lifecycle.lock_closed_after_days);
  const q = `repo:${github.repository} is:issue is:closed is:unlocked closed:<=${closedBy}`;
  const old: Candidate[] = [];
  for await (const item of github.each('/search/issues', { q, sort: 'created', order: 'asc' })) {
    if (!isExempt(item as Issue, settings) && old.push({ number: item.number, isOld: true }) >= MOST_LOCKABLE) break;
  }
  return old;
}

/** Every issue that may need something, in an order that lets a sweep that is cut off do some of each job. */
export async function readCandidates(sources: Sources): Promise<Candidate[]> {
  const { github, settings, now } = sources;
  const duplicates = settings.lifecycle.close_duplicates
    ? await readLabelled(github, settings.labels.possible_duplicate)
    : [];
  const lists = [duplicates, ...(await readWaiting(sources)), await readClosedByUs(sources)].map(asCandidates);
  const turns = [await readFixed(sources), ...lists].map((list) => rotated(list, now));
  return interleaved([...turns, await readLockable(sources)]);
}
