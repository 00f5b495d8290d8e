import type { GateSettings } from '../config/gate.ts';
import { hasName, issueNumberOf, sameName } from '../github/issues.ts';
import { ours } from '../github/marked.ts';
import type { GitHubReader } from '../github/reader.ts';
import type { Action, Target } from './actions.ts';
import { declarationOf, targetOf, tracesOf } from './declarations.ts';
import { LimitError } from './errors.ts';
import type { Grant } from './grant.ts';
import { anHourAgo, writesSince } from './recent.ts';
import type { View } from './view.ts';

/** @limit Comments, or timeline events, in the repository's last hour | Ours cannot be counted, so the gate refuses writes to issues. */
const MOST_COUNTED = 2000;

function tooBusy(): LimitError {
  const cause = `The repository had over ${MOST_COUNTED} comments or events in the last hour, too many to count ours.`;
  return new LimitError('repository', cause, 'Run this again when it is quieter.');
}

/**
 * Our comments, edits and timeline events of the last hour, by issue. Every workflow has our login, so an event
 * counts only if this grant could have caused it.
 */
async function readActivity(github: GitHubReader, { permits, labels = [] }: Grant): Promise<Map<Target, number>> {
  const since = await anHourAgo(github);
  const counts = new Map<Target, number>();
  const add = (issue: number, writes: number): unknown =>
    counts.set(`issue:${issue}`, (counts.get(`issue:${issue}`) ?? 0) + writes);

  const query = { since: new Date(since).toISOString() };
  const comments = await github.list('/repos/{owner}/{repo}/issues/comments', query, MOST_COUNTED + 1);
  if (comments.length > MOST_COUNTED) throw tooBusy();
  for (const own of ours(github, comments)) add(issueNumberOf(own), writesSince(since, [own]));

  const traces = new Set(permits.flatMap(({ actions }) => actions.flatMap(tracesOf)));
  if (traces.size === 0) return counts;
  let seen = 0;
  for await (const { event, label, actor, issue, created_at } of github.each(
    '/repos/{owner}/{repo}/issues/events',
    {},
  )) {
    if (Date.parse(created_at) <= since) break;
    if (++seen > MOST_COUNTED) throw tooBusy();
    const isGranted = traces.has(event) && (!label || hasName(labels, label.name ?? ''));
    if (issue && isGranted && sameName(actor?.login, github.login)) add(issue.number, 1);
  }
  return counts;
}

/** Limits that hold across runs with no store of their own: they count the traces that earlier runs left on GitHub. */
export class Limits {
  readonly #settings: GateSettings;
  readonly #grant: Grant;
  readonly #byTarget = new Map<Target, number>();
  #activity: Map<Target, number> | undefined;
  #total = 0;

  constructor(settings: GateSettings, grant: Grant) {
    this.#settings = settings;
    this.#grant = grant;
  }

  /** Counts a write that is about to be made, or refuses it. */
  async spend(action: Action, view: View): Promise<void> {
    const { max_per_hour, max_per_target_per_hour } = this.#settings;
    const target = targetOf(action);
    const used = this.#byTarget.get(target) ?? (await this.#earlierWrites(action, view));
    const advice = (key: string): string => `Run this again in an hour, or raise ${key} under [gate] in the settings.`;
    if (this.#total >= max_per_hour) {
      throw new LimitError(
        'repository',
        `The limit of ${max_per_hour} writes an hour is reached.`,
        advice('max_per_hour'),
      );
    }
    if (used >= max_per_target_per_hour) {
      const cause = `The limit of ${max_per_target_per_hour} writes an hour to ${target} is reached.`;
      throw new LimitError('target', cause, advice('max_per_target_per_hour'));
    }
    this.#byTarget.set(target, used + 1);
    this.#total += 1;
  }

  async #earlierWrites(action: Action, view: View): Promise<number> {
    const { github } = view;
    const { counted } = declarationOf(action);
    if (counted === 'within a run') return 0;
    if (typeof counted === 'function') return counted(action, view, await anHourAgo(github));
    if (!this.#activity) {
      this.#activity = await readActivity(github, this.#grant);
      for (const writes of this.#activity.values()) this.#total += writes;
    }
    return this.#activity.get(targetOf(action)) ?? 0;
  }
}
