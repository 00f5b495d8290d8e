import {
  hasName,
  type Issue,
  type IssueComment,
  type IssueEvent,
  readComments,
  readEvents,
  readIssue,
  sameName,
} from '../github/issues.ts';
import { type Marked, ours } from '../github/marked.ts';
import type { GitHubReader } from '../github/reader.ts';
import { isAtLeast, isBot, looksLikeInsider, roleOf } from '../github/roles.ts';
import { commandIn, type Order } from './command.ts';
import { latestOf } from './days.ts';
import { hasLabel, type LabelNames } from './labels.ts';
import { dataOf, type Run } from './markers.ts';

/** Of the commenters whom GitHub does not show as insiders, so many of the latest have their role looked up. */
const MOST_OUTSIDERS = 20;

/** An issue with its comments and events. Lists are oldest first. */
export interface Thread {
  issue: Issue;
  comments: IssueComment[];
  own: Marked<IssueComment>[];
  events: IssueEvent[];
  /** Those of the reporter, the commenters and a waiting issue's labellers who may write to the repository. */
  maintainers: string[];
  /** Our own login. */
  login: string;
  /** What the project calls the labels that hold an issue's state. */
  names: LabelNames;
}

interface Authored {
  user: { login: string } | null;
}

export async function mayWrite(github: GitHubReader, login: string | undefined): Promise<boolean> {
  return isAtLeast(await roleOf(github, login), 'write');
}

export async function maintainersAmong(
  github: GitHubReader,
  logins: readonly (string | undefined)[],
): Promise<string[]> {
  const maintainers: string[] = [];
  for (const login of new Set(logins)) if (login && (await mayWrite(github, login))) maintainers.push(login);
  return maintainers;
}

/** Their roles matter only while the issue waits for its reporter. A form's labels come under the reporter's name. */
export function labellersOf(issue: Issue, events: readonly IssueEvent[], names: LabelNames): (string | undefined)[] {
  if (!hasLabel(issue, names.needs_info)) return [];
  const labellers = events.filter(({ event }) => event === 'labeled').map(({ actor }) => actor?.login);
  return labellers.filter((login) => login !== issue.user?.login);
}

export async function threadOf(github: GitHubReader, issue: Issue, names: LabelNames): Promise<Thread> {
  const comments = issue.comments > 0 ? await readComments(github, issue.number) : [];
  const events = await readEvents(github, issue.number);
  const loginsOf = (posts: readonly Authored[]): (string | undefined)[] => [
    ...new Set(posts.map(({ user }) => user?.login)),
  ];
  const maintainers = await maintainersAmong(github, [
    ...loginsOf([issue, ...comments.filter(({ author_association }) => looksLikeInsider(author_association))]),
    ...loginsOf(comments.toReversed()).slice(0, MOST_OUTSIDERS),
    ...labellersOf(issue, events, names),
  ]);
  return { issue, comments, own: ours(github, comments), events, maintainers, login: github.login, names };
}

/** Nothing for a pull request, or for an issue that is gone. */
export async function readThread(github: GitHubReader, number: number, names: LabelNames): Promise<Thread | undefined> {
  const issue = await readIssue(github, number);
  return issue && !issue.pull_request ? threadOf(github, issue, names) : undefined;
}

export function textOf({ issue }: Thread): string {
  return `${issue.title}\n\n${issue.body ?? ''}`;
}

export function byMaintainer({ maintainers }: Thread, { user }: Authored): boolean {
  return user !== null && hasName(maintainers, user.login);
}

/** A maintainer, or someone who has labelled the issue and so has at least the triage role. */
export function byTeam(thread: Thread, post: Authored): boolean {
  const hasLabelled = thread.events.some(
    ({ event, actor }) => event === 'labeled' && sameName(actor?.login, post.user?.login ?? ''),
  );
  return (
    byMaintainer(thread, post) ||
    (hasLabelled && !byReporter(thread, post) && !isBot(post.user) && !sameName(post.user?.login, thread.login))
  );
}

export function byReporter({ issue }: Thread, { user }: Authored): boolean {
  return user !== null && sameName(issue.user?.login, user.login);
}

export function commandOf(thread: Thread, comment: IssueComment): Order | undefined {
  const author = { isMaintainer: byMaintainer(thread, comment), isReporter: byReporter(thread, comment) };
  return commandIn(comment.body, thread.issue.html_url, author);
}

/** What people wrote, after a given comment or from the start. A command is a reply only if its comment says more. */
export function replies(thread: Thread, after?: IssueComment): IssueComment[] {
  return thread.comments.filter(
    (comment) =>
      comment.id > (after?.id ?? 0) &&
      !isBot(comment.user) &&
      !sameName(comment.user?.login, thread.login) &&
      commandOf(thread, comment)?.remark !== '',
  );
}

export function labelEvents({ events }: Thread, kind: 'labeled' | 'unlabeled', name: string): IssueEvent[] {
  return events.filter(({ event, label }) => event === kind && sameName(label?.name, name));
}

export function byUs({ login }: Thread, event: IssueEvent | undefined): boolean {
  return sameName(event?.actor?.login, login);
}

export function lastAnswer(thread: Thread, after?: IssueComment): IssueComment | undefined {
  return replies(thread, after).findLast((reply) => byReporter(thread, reply));
}

export function lastReopening({ events }: Thread): string {
  return latestOf(events.filter(({ event }) => event === 'reopened'));
}

/** The times when someone overruled us by taking a label off. */
export function removalsByOthers(thread: Thread, label: string): IssueEvent[] {
  return labelEvents(thread, 'unlabeled', label).filter((event) => !byUs(thread, event));
}

export function runsOn({ own }: Pick<Thread, 'own'>, ...tasks: Run['task'][]): Run[] {
  return own.flatMap((comment) => dataOf(comment).runs ?? []).filter(({ task }) => tasks.includes(task));
}
