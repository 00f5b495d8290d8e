import { hasStatus } from './errors.ts';
import type { GitHubReader } from './reader.ts';
import type { Schemas } from './routes.ts';

export type Issue = Schemas['issue'];
export type IssueComment = Schemas['issue-comment'];
export type IssueEvent = Schemas['issue-event'];

/** An issue or a pull request, or nothing if it does not exist, was deleted, or has moved to another repository. */
export async function readIssue(github: GitHubReader, number: number): Promise<Issue | undefined> {
  try {
    const issue = await github.get('/repos/{owner}/{repo}/issues/{issue_number}', { issue_number: number });
    return issue.repository_url.toLowerCase().endsWith(`/${github.repository.toLowerCase()}`) ? issue : undefined;
  } catch (error) {
    if (hasStatus(error, 404, 410)) return undefined;
    throw error;
  }
}

/**
 * The issue behind a number that a person or a model wrote. It may be a pull request's, which GitHub answers with 403
 * to a token that can only read issues.
 */
export async function readMentioned(github: GitHubReader, number: number): Promise<Issue | undefined> {
  try {
    return await readIssue(github, number);
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
}

export const issueNumberOf = ({ issue_url }: IssueComment): number => Number(issue_url.split('/').at(-1));

/** The comments of an issue or a pull request, oldest first. */
export function readComments(github: GitHubReader, number: number): Promise<IssueComment[]> {
  return github.list('/repos/{owner}/{repo}/issues/{issue_number}/comments', { issue_number: number });
}

/** Who labelled, assigned, closed, reopened or locked it, and when; oldest first. */
export async function readEvents(github: GitHubReader, number: number): Promise<IssueEvent[]> {
  const events = await github.list('/repos/{owner}/{repo}/issues/{issue_number}/events', { issue_number: number });
  // The description has one schema for each kind of event here, and one for all kinds elsewhere.
  return events as IssueEvent[];
}

/** Who did it. GitHub may name the assignee as the actor of an assignment. */
export function doerOf({ assigner, actor }: IssueEvent): string | undefined {
  return (assigner ?? actor)?.login;
}

export function labelNames({ labels }: Pick<Issue, 'labels'>): string[] {
  return labels.map((label) => (typeof label === 'string' ? label : (label.name ?? '')));
}

/** GitHub ignores letter case in logins, labels and repositories, and an accent can be typed in two ways. */
export function sameName(a: string | null | undefined, b: string): boolean {
  return a?.normalize().toLowerCase() === b.normalize().toLowerCase();
}

export function hasName(names: readonly string[], name: string): boolean {
  return names.some((candidate) => sameName(candidate, name));
}
