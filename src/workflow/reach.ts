/** How strangers get from a workflow's triggers to each of its jobs. */

import { LimitReached } from '../text/budget.ts';
import { behind, through, type Way, waysIn } from './audience.ts';
import type { Facts } from './condition.ts';
import type { Neighbours } from './model.ts';
import type { Node } from './yaml.ts';

/** @limit Jobs in a workflow | The workflow is unexamined. */
const MAX_JOBS = 1000;
const RARELY_FOR_FORKS = /deploy|release|publish|nightly/i;

const sameWay = (one: Way, other: Way): boolean => one.event === other.event && one.action === other.action;

/** A `workflow_run` is only as open as the workflow that it follows. */
export function openWays(on: Node, neighbours: Neighbours | undefined): Way[] {
  const run = on.get('workflow_run');
  const names = run.get('workflows').names();
  const upstream = names.flatMap((name) => neighbours?.named(name) ?? []);
  return waysIn(on).flatMap((way) => {
    if (way.event !== 'workflow_run') return [way];
    if (upstream.length > 0) return upstream.some(({ root }) => waysIn(root.get('on')).length > 0) ? [way] : [];
    const seemsClosed =
      run.get('branches').exists || (names.length > 0 && names.every((name) => RARELY_FOR_FORKS.test(name)));
    return seemsClosed ? behind('the triggers of the workflow that it follows', [way]) : [way];
  });
}

/** Each job after the jobs that it needs. */
export function inOrder(jobs: Node): [string, Node][] {
  if (jobs.fields.size > MAX_JOBS) throw new LimitReached(`it has more than ${MAX_JOBS} jobs`);
  const ordered = new Map<string, Node>();
  const entered = new Set<string>();
  const enter = (id: string): void => {
    const job = jobs.fields.get(id);
    if (!job || entered.has(id)) return;
    entered.add(id);
    for (const need of job.get('needs').names()) enter(need.toLowerCase());
    ordered.set(id, job);
  };
  for (const id of jobs.fields.keys()) enter(id);
  return [...ordered];
}

/** `left` holds, for each earlier job, the ways that were still open at its end. */
export function waysToJob(job: Node, ways: readonly Way[], left: ReadonlyMap<string, readonly Way[]>): readonly Way[] {
  const condition = job.get('if').text;
  const needs = job
    .get('needs')
    .names()
    .map((id) => id.toLowerCase())
    .filter((id) => left.has(id));
  const arrival = (id: string, way: Way): Way | undefined => left.get(id)?.find((other) => sameWay(way, other));
  const runsAnyway = /\b(?:always|cancelled|failure)\s*\(/i.test(condition);
  const reaching = ways.flatMap((way) => {
    const arrivals = needs.map((id) => arrival(id, way));
    if (!runsAnyway && arrivals.includes(undefined)) return [];
    return [arrivals.find((other) => other?.hurdle) ?? way];
  });
  const skipped =
    (way: Way): Facts =>
    (path) => {
      const [context, id = '', part] = path.split('.');
      if (context !== 'needs' || !left.has(id) || arrival(id, way)) return undefined;
      return part === 'result' ? 'skipped' : '';
    };
  const open = through(condition, reaching, skipped);
  return job.get('environment').exists ? behind("the environment's reviewers, if it has any", open) : open;
}
