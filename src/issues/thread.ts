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
import { type Command, commandIn } from './command.ts';

/** Of the commenters whom GitHub does not show as insiders, so many of the latest have their role looked up. */
const MOST_OUTSIDERS = 20;

/** All that the planning functions know of an issue. Lists are oldest first. */
export interface Thread {
  issue: Issue;
  comments: IssueComment[];
  own: Marked<IssueComment>[];
  events: IssueEvent[];
  /** Those of the reporter and the commenters who may write to the repository. */
  maintainers: string[];
  /** Our own login. */
  login: string;
}

interface Authored {
  user: { login: string } | null;
}

export async function mayWrite(github: GitHubReader, login: string | undefined): Promise<boolean> {
  return isAtLeast(await roleOf(github, login), 'write');
}

async function readMaintainers(github: GitHubReader, issue: Issue, comments: IssueComment[]): Promise<string[]> {
  const loginsOf = (posts: readonly Authored[]): string[] => [
    ...new Set(posts.flatMap(({ user }) => user?.login ?? [])),
  ];
  const insiders = comments.filter(({ author_association }) => looksLikeInsider(author_association));
  const latest = loginsOf(comments.toReversed()).slice(0, MOST_OUTSIDERS);
  const maintainers: string[] = [];
  for (const login of new Set([...loginsOf([issue, ...insiders]), ...latest])) {
    if (await mayWrite(github, login)) maintainers.push(login);
  }
  return maintainers;
}

export async function threadOf(github: GitHubReader, issue: Issue): Promise<Thread> {
  const comments = issue.comments > 0 ? await readComments(github, issue.number) : [];
  const events = await readEvents(github, issue.number);
  const maintainers = await readMaintainers(github, issue, comments);
  return { issue, comments, own: ours(github, comments), events, maintainers, login: github.login };
}

/** Nothing for a pull request, or for an issue that is gone. */
export async function readThread(github: GitHubReader, number: number): Promise<Thread | undefined> {
  const issue = await readIssue(github, number);
  return issue && !issue.pull_request ? threadOf(github, issue) : undefined;
}

export function textOf({ issue }: Thread): string {
  return `${issue.title}\n\n${issue.body ?? ''}`;
}

export function byMaintainer({ maintainers }: Thread, { user }: Authored): boolean {
  return user !== null && hasName(maintainers, user.login);
}

export function byReporter({ issue }: Thread, { user }: Authored): boolean {
  return user !== null && sameName(issue.user?.login, user.login);
}

export function commandOf(thread: Thread, comment: IssueComment): Command | undefined {
  const author = { isMaintainer: byMaintainer(thread, comment), isReporter: byReporter(thread, comment) };
  return commandIn(comment.body ?? '', author);
}

/** What people wrote, after a given comment or from the start. A command is neither an answer nor an objection. */
export function replies(thread: Thread, after?: IssueComment): IssueComment[] {
  return thread.comments.filter(
    (comment) =>
      comment.id > (after?.id ?? 0) &&
      !isBot(comment.user) &&
      !sameName(comment.user?.login, thread.login) &&
      !commandOf(thread, comment),
  );
}

export function labelEvents({ events }: Thread, kind: 'labeled' | 'unlabeled', name: string): IssueEvent[] {
  return events.filter(({ event, label }) => event === kind && sameName(label?.name, name));
}

export function byUs({ login }: Thread, event: IssueEvent | undefined): boolean {
  return sameName(event?.actor?.login, login);
}
