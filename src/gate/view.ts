import { type Discussion, readDiscussion } from '../github/discussions.ts';
import { type Issue, type IssueComment, readComments, readIssue } from '../github/issues.ts';
import { findOwnIssue, type Marked } from '../github/marked.ts';
import type { GitHubReader } from '../github/reader.ts';
import { type PullReview, type ReviewComment, readOwnLineComments, readOwnReviews } from '../github/reviews.ts';
import type { Schemas } from '../github/routes.ts';
import { readStatuses, type Status } from '../github/statuses.ts';
import { UserError } from '../text/errors.ts';

function existing<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new UserError(`${what} does not exist.`, 'It may have been deleted or moved.');
  return value;
}

/** GitHub as one plan sees it. Each thing is read once, and a write brings what was read up to date. */
export class View {
  readonly github: GitHubReader;
  readonly #known = new Map<string, unknown>();

  constructor(github: GitHubReader) {
    this.github = github;
  }

  async issue(number: number): Promise<Issue> {
    return existing(await this.#once(`issue ${number}`, () => readIssue(this.github, number)), `Issue ${number}`);
  }

  comments(issue: number): Promise<IssueComment[]> {
    return this.#once(`comments ${issue}`, () => readComments(this.github, issue));
  }

  async discussion(number: number): Promise<Discussion> {
    const discussion = await this.#once(`discussion ${number}`, () => readDiscussion(this.github, number));
    return existing(discussion, `Discussion ${number}`);
  }

  statuses(commit: string): Promise<Status[]> {
    return this.#once(`statuses ${commit}`, () => readStatuses(this.github, commit));
  }

  ownReviews(pull: number): Promise<Marked<PullReview>[]> {
    return this.#once(`reviews ${pull}`, () => readOwnReviews(this.github, pull));
  }

  ownLineComments(pull: number): Promise<Marked<ReviewComment>[]> {
    return this.#once(`line comments ${pull}`, () => readOwnLineComments(this.github, pull));
  }

  labels(): Promise<Schemas['label'][]> {
    return this.#once('labels', () => this.github.list('/repos/{owner}/{repo}/labels', {}));
  }

  report(kind: string, key: string | undefined): Promise<Marked<Issue> | undefined> {
    return this.#once(`report ${kind} ${key}`, () => findOwnIssue(this.github, kind, key));
  }

  forget(): void {
    this.#known.clear();
  }

  async #once<T>(name: string, read: () => Promise<T>): Promise<T> {
    if (this.#known.get(name) === undefined) this.#known.set(name, await read());
    return this.#known.get(name) as T;
  }
}
