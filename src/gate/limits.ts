import type { GateSettings } from '../config/gate.ts';
import { hasName, issueNumberOf, sameName } from '../github/issues.ts';
import { type Marked, ours } from '../github/marked.ts';
import type { GitHubReader } from '../github/reader.ts';
import { isOwnStatus } from '../github/statuses.ts';
import { HOUR_MS } from '../github/time.ts';
import { type Action, type ActionKind, type Target, targetOf } from './actions.ts';
import { LimitError } from './errors.ts';
import type { Grant } from './grant.ts';
import type { View } from './view.ts';

/** Of the repository's comments, and of its events, in one hour. */
const MOST_COUNTED = 2000;

/** The timeline events that each action leaves. */
const TRACES: Partial<Record<ActionKind, string[]>> = {
  'add-labels': ['labeled'],
  'remove-label': ['unlabeled'],
  assign: ['assigned'],
  'set-type': ['issue_type_added', 'issue_type_changed'],
  'set-milestone': ['milestoned'],
  close: ['closed'],
  reopen: ['reopened'],
  lock: ['locked'],
};

export async function anHourAgo(github: GitHubReader): Promise<number> {
  return (await github.now()).getTime() - HOUR_MS;
}

export function editsSince(since: number, edits: readonly number[]): number[] {
  return edits.filter((seconds) => seconds * 1000 > since);
}

function writesSince(since: number, posts: readonly Marked<{ created_at: string }>[]): number {
  const created = posts.filter(({ created_at }) => Date.parse(created_at) > since);
  return created.length + posts.flatMap(({ mark }) => editsSince(since, mark.edits)).length;
}

function tooBusy(): LimitError {
  const cause = `The repository had over ${MOST_COUNTED} comments or events in the last hour, too many to count ours.`;
  return new LimitError('repository', cause, 'Run this again when it is quieter.');
}

/**
 * Our comments, edits and timeline events of the last hour, by issue number. Every workflow has our login, so an event
 * counts only if this grant could have caused it.
 */
async function readActivity(github: GitHubReader, { permits, labels = [] }: Grant): Promise<Map<number, number>> {
  const since = await anHourAgo(github);
  const counts = new Map<number, number>();
  const add = (issue: number, writes: number): unknown => counts.set(issue, (counts.get(issue) ?? 0) + writes);

  const query = { since: new Date(since).toISOString() };
  const comments = await github.list('/repos/{owner}/{repo}/issues/comments', query, MOST_COUNTED + 1);
  if (comments.length > MOST_COUNTED) throw tooBusy();
  for (const own of ours(github, comments)) add(issueNumberOf(own), writesSince(since, [own]));

  const traces = new Set(permits.flatMap(({ actions }) => actions.flatMap((kind) => TRACES[kind] ?? [])));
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
  #activity: Map<number, number> | undefined;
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
    const since = await anHourAgo(github);
    if (action.kind === 'status') {
      const statuses = (await view.statuses(action.commit)).filter((status) => isOwnStatus(github, status));
      const recent = statuses.filter(({ created_at }) => Date.parse(created_at) > since);
      return recent.filter(({ context }) => sameName(context, action.context)).length;
    }
    if (action.kind === 'discussion-comment') {
      return writesSince(since, ours(github, (await view.discussion(action.discussion)).comments));
    }
    if (action.kind === 'report') {
      const report = await view.report(action.body.state.kind, action.key);
      return writesSince(since, report ? [report] : []);
    }
    if (!('issue' in action)) return 0;
    if (!this.#activity) {
      this.#activity = await readActivity(github, this.#grant);
      for (const writes of this.#activity.values()) this.#total += writes;
    }
    return this.#activity.get(action.issue) ?? 0;
  }
}
