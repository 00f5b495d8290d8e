import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import { LimitError } from '../../gate/errors.ts';
import type { Gate } from '../../gate/gate.ts';
import type { Grant } from '../../gate/grant.ts';
import { QuotaError } from '../../github/errors.ts';
import { type Issue, readIssue } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Part } from '../../markdown/parts.ts';
import { messageOf } from '../../text/errors.ts';
import { shifted, stampOf } from '../days.ts';
import { readHistory } from '../history.ts';
import { hasLabel, waitingLabels } from '../labels.ts';
import { reconcile } from '../reconcile/reconcile.ts';
import { LOOKBACK_DAYS } from '../reconcile/rules.ts';
import { readAddedAt } from '../releases/commits.ts';
import { hasOpenFix, readFixes } from '../releases/merges.ts';
import { Releases } from '../releases/releases.ts';
import { readShipment } from '../releases/shipment.ts';
import { type Candidate, readCandidates, readFixed, type Sources, sweptActions } from './candidates.ts';
import { digestOf, planDigest, readBacklog } from './digest.ts';

/** @limit Requests of the hour's quota that a sweep leaves to other workflows | The sweep stops, and the next goes on. */
const RESERVE = 150;
/** @limit Issues locked by one sweep | The rest waits for the next sweep. */
const MOST_LOCKS = 25;

export function sweepGrant({ labels: names }: Settings): Grant {
  return {
    stage: 'issues sweep',
    permits: [
      {
        target: 'issue:*',
        actions: ['comment', 'add-labels', 'remove-label', 'set-milestone', 'close', 'reopen', 'lock'],
      },
      { target: 'report:digest', actions: ['report'] },
    ],
    labels: [...waitingLabels(names), names.needs_triage, names.possible_duplicate, names.duplicate, names.fixed],
  };
}

export interface SweepContext {
  github: GitHubReader;
  gate: Gate;
  settings: Settings;
  /** Look only at the merges and releases of the last day. */
  fixesOnly: boolean;
  /** The path of the workflow that runs the sweep. Its first commit says since when sweeps have been running. */
  workflow?: string;
  log(line: string): void;
}

export interface SweepReport {
  examined: number;
  failed: number;
  /** Why the sweep stopped early, and how many issues it did not reach. */
  cutOff?: { reason: string; left: number };
  digest?: Part[];
}

async function planFor(sources: Sources, issue: Issue | undefined, { isOld }: Candidate): Promise<Action[]> {
  if (!issue || issue.locked) return [];
  const { shipping, doubts } = sources;
  const history = await readHistory(sources, issue);
  if (shipping && issue.state === 'open') {
    history.shipment = await readShipment(shipping.releases, history, shipping.fixes.get(issue.number) ?? []);
  }
  if (issue.state === 'open' && hasLabel(issue, history.names.needs_info, history.names.possible_duplicate)) {
    history.hasOpenFix = await hasOpenFix(sources.github, issue.number);
  }
  const plan = reconcile(history, sources);
  if (plan.doubt) doubts.set(issue.number, plan.doubt);
  else doubts.delete(issue.number);
  const actions = sweptActions(plan);
  // Locks are rationed, so an issue waits for its turn on that list.
  return isOld || !actions.some(({ kind }) => kind === 'lock') ? actions : [];
}

/** A list can be many minutes old by an issue's turn, so the issue is read again before any write. */
async function currentPlan(sources: Sources, candidate: Candidate): Promise<Action[]> {
  const { number, listed } = candidate;
  const plan = await planFor(sources, listed, candidate);
  if (listed && plan.length === 0) return [];
  const issue = await readIssue(sources.github, number);
  return listed && issue?.updated_at === listed.updated_at ? plan : planFor(sources, issue, candidate);
}

function isNearQuota({ usage: { remaining } }: GitHubReader): boolean {
  return Math.min(remaining.core ?? RESERVE, remaining.graphql ?? RESERVE) < RESERVE;
}

function endsSweep(error: unknown): boolean {
  return error instanceof QuotaError || (error instanceof LimitError && error.scope === 'repository');
}

/** An issue can be on several lists. Locking has the last word, since that visit does all else too. */
function distinct(candidates: readonly Candidate[]): Candidate[] {
  const byNumber = new Map<number, Candidate>();
  for (const candidate of candidates) {
    if (candidate.isOld || !byNumber.has(candidate.number)) byNumber.set(candidate.number, candidate);
  }
  return [...byNumber.values()];
}

async function visit({ gate, log }: SweepContext, sources: Sources, line: readonly Candidate[]): Promise<SweepReport> {
  const report = { examined: 0, failed: 0 };
  let locks = 0;
  for (const [at, candidate] of line.entries()) {
    if (candidate.isOld && locks === MOST_LOCKS) continue;
    const cutOff = (reason: string): SweepReport => ({ ...report, cutOff: { reason, left: line.length - at } });
    if (isNearQuota(sources.github)) return cutOff("The rest of this hour's quota is kept for other workflows.");
    try {
      const plan = await currentPlan(sources, candidate);
      await gate.apply(plan);
      locks += plan.filter(({ kind }) => kind === 'lock').length;
      report.examined += 1;
    } catch (error) {
      if (endsSweep(error)) return cutOff(messageOf(error));
      log(`error: #${candidate.number}: ${messageOf(error)}`);
      report.failed += 1;
    }
  }
  return report;
}

/** Keeps no state of its own: whatever a sweep leaves undone, the next one finds on GitHub. */
export async function sweep(context: SweepContext): Promise<SweepReport> {
  const { github, gate, settings, fixesOnly, workflow, log } = context;
  const now = stampOf(await github.now());
  const shipping = settings.releases.close_with_release
    ? { releases: new Releases(github, settings), fixes: await readFixes(github, shifted(now, -LOOKBACK_DAYS)) }
    : undefined;
  const installedAt = workflow ? await readAddedAt(github, workflow) : undefined;
  const sources: Sources = {
    github,
    settings,
    labels: [],
    hasModel: false,
    now,
    installedAt,
    shipping,
    doubts: new Map(),
  };
  const candidates = fixesOnly ? await readFixed(sources, shifted(now, -1)) : await readCandidates(sources);
  const report = await visit(context, sources, distinct(candidates));
  if (fixesOnly) return report;
  try {
    report.digest = digestOf(await readBacklog(github, settings, now), sources.doubts, settings);
    await gate.apply(planDigest(report.digest, settings));
  } catch (error) {
    if (endsSweep(error)) return { cutOff: { reason: messageOf(error), left: 0 }, ...report };
    log(`error: the digest: ${messageOf(error)}`);
    report.failed += 1;
  }
  return report;
}
