import type { Evidence } from '../../engine/task.ts';
import type { Discussion } from '../../github/discussions.ts';
import { type Issue, type IssueComment, labelNames, sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { isBot } from '../../github/roles.ts';
import { readInbound } from '../../markdown/inbound.ts';
import { printable } from '../../markdown/tidy.ts';
import type { KnownSecret } from '../../scan/known-secrets.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { asksToOptOut, hasOptedOut } from '../command.ts';
import { judgedComment, type Task } from '../tasks.ts';
import { condense } from '../text/logs.ts';
import { withoutMailTrail } from '../text/mail.ts';
import { byMaintainer, byReporter, type Thread } from '../thread.ts';

/** @limit Characters of one issue or comment that the model reads | It reads the start, the end and the error lines between them. */
const MAX_TEXT_LENGTH = 20_000;
/** @limit Comments that the model reads | Earlier ones are left out, and the model is told how many there are. */
const MOST_COMMENTS = 50;
/** @limit Characters of all comments together that the model reads | Earlier comments are left out. */
const MAX_CONVERSATION_LENGTH = 60_000;

const COLLAPSED = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    issue(number: $number) { comments(last: 100) { nodes { fullDatabaseId isMinimized } } }
  }
}`;

interface CollapsedAnswer {
  repository: { issue: { comments: { nodes: { fullDatabaseId: string; isMinimized: boolean }[] } } };
}

interface Post {
  body?: string | null;
  user: { login: string } | null;
  created_at: string;
}

type Secrets = readonly KnownSecret[] | undefined;

/** What a reader sees of a text, without a mail's quotations and signature, and with its secrets masked. */
export function visibleText(markdown: string | null | undefined, secrets?: Secrets): string {
  const { visible, complete } = readInbound(markdown ?? '');
  return maskSecrets(withoutMailTrail(visible), secrets) + (complete ? '' : ' [the rest is not shown]');
}

/** Secrets are masked before a text is cut, so that no half of one is left. */
export function readable(markdown: string | null | undefined, secrets?: Secrets): string {
  return condense(visibleText(markdown, secrets), MAX_TEXT_LENGTH);
}

export function titleLine(title: string): string {
  return printable(title).replace(/\s+/g, ' ');
}

/** Author, role and date stand in our caption, outside the fence, where no text can forge them. */
function caption(what: string, { user, created_at }: Post, role: string): string {
  return `${what}, by ${user?.login ?? 'a deleted account'} (${role}), ${created_at}.`;
}

function conversation<Item extends Post>(
  comments: readonly Item[],
  roleOf: (comment: Item) => string,
  secrets: Secrets,
): Evidence[] {
  const shown: Evidence[] = [];
  let room = MAX_CONVERSATION_LENGTH;
  for (const [index, comment] of [...comments.entries()].slice(-MOST_COMMENTS).reverse()) {
    const text = readable(comment.body, secrets);
    room -= text.length;
    if (room < 0) break;
    const about = caption(`Comment ${index + 1} of ${comments.length}`, comment, roleOf(comment));
    shown.unshift({ name: `comment ${index + 1}`, about, text });
  }
  return shown;
}

function withoutOptedOut<Item extends Post>(comments: readonly Item[], except?: string): Item[] {
  const requests = comments.filter(({ body, user }) => asksToOptOut(body) && user?.login !== except);
  return comments.filter((comment) => !hasOptedOut(requests, comment));
}

export function issueText(issue: Issue, name: string, role: string, secrets: Secrets): Evidence {
  const about = `${caption(`Issue #${issue.number}`, issue, role)} Its first line is the title.`;
  return {
    name,
    about: `${about} Labels: ${JSON.stringify(labelNames(issue))}.`,
    text: `${titleLine(issue.title)}\n\n${readable(issue.body, secrets)}`,
  };
}

async function readCollapsed(github: GitHubReader, { issue, comments }: Thread): Promise<string[]> {
  if (comments.length === 0) return [];
  const { repository } = await github.query<CollapsedAnswer>(COLLAPSED, { number: issue.number });
  return repository.issue.comments.nodes
    .filter(({ isMinimized }) => isMinimized)
    .map(({ fullDatabaseId }) => fullDatabaseId);
}

export async function threadEvidence(
  github: GitHubReader,
  task: Task,
  thread: Thread,
  secrets: Secrets,
): Promise<Evidence[]> {
  const roleOf = (comment: IssueComment): string => {
    if (thread.own.some(({ id }) => id === comment.id)) return 'you, the assistant';
    if (byReporter(thread, comment)) return 'the reporter';
    if (byMaintainer(thread, comment)) return 'a maintainer';
    return isBot(comment.user) ? 'a bot' : 'a bystander';
  };
  const judged = task.name === 'follow-up' ? undefined : judgedComment(task, thread);
  const collapsed = await readCollapsed(github, thread);
  // The reporter's opt-out mutes the whole issue, so a task here was asked for in spite of it.
  const allowed = withoutOptedOut(thread.comments, thread.issue.user?.login);
  const earlier = allowed.filter(({ id }) => !collapsed.includes(String(id)) && (!judged || id < judged.id));
  const latest = judged && {
    name: 'the comment',
    about: caption('The comment in question', judged, roleOf(judged)),
    text: readable(judged.body, secrets),
  };
  return [
    issueText(thread.issue, 'the issue', 'the reporter', secrets),
    ...conversation(earlier, roleOf, secrets),
    ...(latest ? [latest] : []),
  ];
}

export function discussionEvidence(discussion: Discussion, secrets: Secrets): Evidence[] {
  const { number, title, body, user, comments } = discussion;
  const about = `${caption(`Discussion #${number}`, discussion, 'the asker')} Its first line is the title.`;
  const roleOf = (comment: Post): string =>
    user && sameName(comment.user?.login, user.login) ? 'the asker' : 'someone else';
  const open = withoutOptedOut(comments).filter(({ isMinimized }) => !isMinimized);
  return [
    { name: 'the discussion', about, text: `${titleLine(title)}\n\n${readable(body, secrets)}` },
    ...conversation(open, roleOf, secrets),
  ];
}
