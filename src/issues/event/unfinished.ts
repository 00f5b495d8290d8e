import { type Issue, type IssueComment, issueNumberOf, sameName } from '../../github/issues.ts';
import { ours } from '../../github/marked.ts';
import { eachNode } from '../../github/nodes.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { looksLikeInsider } from '../../github/roles.ts';
import { parseCommand } from '../command.ts';
import { hasLabel, WAITING_LABELS } from '../labels.ts';
import { byMaintainer, byReporter, replies, type Thread } from '../thread.ts';
import type { EventContext } from './admission.ts';
import { isWithin, looksUnheard, type Span } from './catch-up.ts';
import { noticedIn } from './comment.ts';
import { isIdle } from './decision.ts';
import { hasRunSince } from './due.ts';
import { noticedInBody } from './issue.ts';

const MOST_LISTED = 1000;

/** An issue with its recent comments alone, and roles as GitHub hints at them. Nothing is written on its word. */
function sketchOf(github: GitHubReader, issue: Issue, comments: IssueComment[]): Thread {
  const maintainers = comments.flatMap(({ user, author_association }) =>
    user && looksLikeInsider(author_association) ? user.login : [],
  );
  return { issue, comments, own: ours(github, comments), events: [], maintainers, login: github.login };
}

/** The reporter has the last word on an issue that waits for them, or that we closed. */
function hasUnheardAnswer(sketch: Thread, span: Span): boolean {
  const { issue, own, login } = sketch;
  const isListening =
    issue.state === 'open'
      ? hasLabel(issue, ...WAITING_LABELS)
      : !issue.closed_by || sameName(issue.closed_by.login, login);
  const last = replies(sketch, own.at(-1)).findLast(
    (reply) => byReporter(sketch, reply) || byMaintainer(sketch, reply),
  );
  if (!isListening || !last) return false;
  return byReporter(sketch, last) && isWithin(span, last.created_at) && !hasRunSince(sketch, last.created_at);
}

function hasUnheardComment(sketch: Thread, span: Span): boolean {
  // By anyone: a maintainer who keeps their membership private looks like a stranger here.
  const commands = sketch.comments.filter(({ body }) => parseCommand(body ?? ''));
  const isDue = ({ created_at }: IssueComment): boolean => isWithin(span, created_at);
  return (
    commands.filter(isDue).some(looksUnheard) ||
    replies(sketch)
      .filter(isDue)
      .some((reply) => !isIdle(noticedIn(sketch, reply)))
  );
}

/** Among so many issues with the latest activity. REST does not say when a body was edited. */
async function readEdited(github: GitHubReader, span: Span, most: number): Promise<Set<number>> {
  const order = 'orderBy: { field: UPDATED_AT, direction: DESC }';
  const edits = eachNode<{ number: number; lastEditedAt: string | null }>(
    github,
    'issues',
    order,
    'number lastEditedAt',
  );
  const edited = new Set<number>();
  let seen = 0;
  for await (const { number, lastEditedAt } of edits) {
    if (lastEditedAt && isWithin(span, lastEditedAt)) edited.add(number);
    if (++seen >= most) break;
  }
  return edited;
}

/** The issues on which the event of a comment or an edit may have been lost. Lists tell that for all of them at once. */
export async function readUnfinished(
  { github, settings }: EventContext,
  comments: readonly IssueComment[],
  span: Span,
): Promise<Issue[]> {
  const changed = { state: 'all', sort: 'updated', since: new Date(span.from).toISOString() } as const;
  const issues = (await github.list('/repos/{owner}/{repo}/issues', changed, MOST_LISTED)).filter(
    ({ pull_request }) => !pull_request,
  );
  const byIssue = new Map(issues.map(({ number }): [number, IssueComment[]] => [number, []]));
  for (const comment of comments.toSorted((a, b) => Number(a.id) - Number(b.id))) {
    byIssue.get(issueNumberOf(comment))?.push(comment);
  }
  const edited = issues.length > 0 ? await readEdited(github, span, issues.length) : new Set();
  return issues.filter((issue) => {
    if (issue.locked || ours(github, [issue]).length > 0) return false;
    const sketch = sketchOf(github, issue, byIssue.get(issue.number) ?? []);
    const hasUnheardEdit =
      edited.has(issue.number) && (hasLabel(issue, ...WAITING_LABELS) || !isIdle(noticedInBody(sketch, settings)));
    return hasUnheardEdit || hasUnheardAnswer(sketch, span) || hasUnheardComment(sketch, span);
  });
}
