import { doerOf, type Issue, type IssueEvent, readEvents, readMentioned } from '../github/issues.ts';
import type { GitHubReader } from '../github/reader.ts';
import { isAtLeast, roleOf } from '../github/roles.ts';
import { hasLabel, type LabelNames } from './labels.ts';

const TRIAGE_EVENTS = ['labeled', 'unlabeled', 'assigned', 'milestoned', 'issue_type_added'];

const LAST_EDIT = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) { lastEditedAt editor { login type: __typename } } }
}`;

interface LastEditAnswer {
  repository: { issue: { lastEditedAt: string | null; editor: { login: string; type: string } | null } };
}

export interface Act {
  at: string;
  by: string | undefined;
}

/** The last edit of an issue's body. `by` is absent for an app or a deleted account. */
export async function readLastEdit(github: GitHubReader, number: number): Promise<Act | undefined> {
  const { lastEditedAt, editor } = (await github.query<LastEditAnswer>(LAST_EDIT, { number })).repository.issue;
  return lastEditedAt ? { at: lastEditedAt, by: editor?.type === 'User' ? editor.login : undefined } : undefined;
}

function actsOf(events: readonly IssueEvent[], kinds: readonly string[]): Act[] {
  return events
    .filter(({ event }) => kinds.includes(event))
    .map((event) => ({ at: event.created_at, by: doerOf(event) }));
}

/** When someone with rights, or else someone without, last did one of these. */
async function latest(github: GitHubReader, acts: readonly Act[], withRights: boolean): Promise<number> {
  for (const { at, by } of acts.toSorted((a, b) => b.at.localeCompare(a.at))) {
    if (isAtLeast(await roleOf(github, by), 'triage') === withRights) return Date.parse(at);
  }
  return Number.NEGATIVE_INFINITY;
}

/** An older, open issue that is no duplicate itself. Pointing only at older issues, duplicates cannot form a cycle. */
export async function readOriginal(
  github: GitHubReader,
  number: number,
  of: number,
  names: LabelNames,
): Promise<Issue | undefined> {
  const original = number < of ? await readMentioned(github, number) : undefined;
  if (original?.state !== 'open' || original.pull_request) return undefined;
  return hasLabel(original, names.duplicate, names.possible_duplicate, names.invalid) ? undefined : original;
}

/** Whether a person with rights opened or triaged the issue, and nobody without has changed its title or body since. */
export async function isVouchedFor(github: GitHubReader, issue: Issue): Promise<boolean> {
  const events = await readEvents(github, issue.number);
  const opening = { at: issue.created_at, by: issue.user?.login };
  const vouched = await latest(github, [opening, ...actsOf(events, TRIAGE_EVENTS)], true);
  if (vouched === Number.NEGATIVE_INFINITY) return false;
  const edit = await readLastEdit(github, issue.number);
  return vouched > (await latest(github, [...actsOf(events, ['renamed']), ...(edit ? [edit] : [])], false));
}

/** The first of a model's sure candidates that may be the original of issue `of`. */
export async function readSureOriginal(
  github: GitHubReader,
  candidates: readonly { number: number; confidence: string }[],
  of: number,
  names: LabelNames,
): Promise<Issue | undefined> {
  for (const { number } of candidates.filter(({ confidence }) => confidence === 'high')) {
    const original = await readOriginal(github, number, of, names);
    if (original && (await isVouchedFor(github, original))) return original;
  }
  return undefined;
}
