import type { Settings } from '../config/schema.ts';
import { doerOf, type Issue, type IssueComment, sameName } from '../github/issues.ts';
import type { GitHubReader } from '../github/reader.ts';
import { isBot } from '../github/roles.ts';
import { shifted } from './days.ts';
import { standingNotice } from './notices.ts';
import type { Cause } from './reconcile/plan.ts';
import type { Shipment } from './releases/shipment.ts';
import { byReporter, commandOf, mayWrite, type Thread, threadOf } from './thread.ts';
import { type Act, isVouchedFor, readLastEdit, readOriginal } from './vouching.ts';

/** So many thumbs down keep an issue open whoever gave them, which spares asking for every role. */
const MOST_THUMBS = 20;
const REACTIONS = '/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions';

/** The event that a run was started for. */
export interface Trigger extends Pick<Cause, 'id' | 'by'> {
  /** The event ticked the opt-out box. Only its payload still shows that, if the box was unticked at once. */
  hasOptedOut?: boolean;
}

/** All that `reconcile` knows of an issue. */
export interface History extends Thread {
  trigger?: Trigger;
  /** The last edit of the body. */
  edit?: Act;
  /** The commands that we have not yet answered with a reaction, by the id of their comment. */
  unheard: Set<IssueComment['id']>;
  /** Whether the issues that a command or a due notice names can be originals. */
  originals: Map<number, 'vouched' | 'open' | 'unfit'>;
  /** On the duplicate notice, from the reporter, a maintainer or a crowd. */
  hasThumbsDown?: boolean;
  /** An open pull request says that it fixes the issue. Only a sweep reads this. */
  hasOpenFix?: boolean;
  /** Where its fix stands. Only a sweep reads this. */
  shipment?: Shipment;
}

/** The last edit of the body, and each new title that a person gave. */
export function rewritesOf({ edit, events }: History): Act[] {
  const renamings = events.filter(({ event, actor }) => event === 'renamed' && !isBot(actor));
  return [...(edit ? [edit] : []), ...renamings.map((event) => ({ at: event.created_at, by: doerOf(event) }))];
}

export interface HistorySources {
  github: GitHubReader;
  settings: Settings;
  now: string;
}

/** GitHub counts a comment's reactions, so only the event's own command is worth asking who gave them. */
async function isUnheard(github: GitHubReader, { id, reactions }: IssueComment, trigger?: Trigger): Promise<boolean> {
  if (reactions?.eyes === 0 && reactions.confused === 0) return true;
  if (trigger?.id !== `comment ${id}`) return false;
  return !(await github.list(REACTIONS, { comment_id: id })).some(
    ({ user, content }) => sameName(user?.login, github.login) && (content === 'eyes' || content === 'confused'),
  );
}

async function hasThumbsDown(github: GitHubReader, thread: Thread, { id, reactions }: IssueComment): Promise<boolean> {
  if (!reactions?.['-1']) return false;
  const thumbs = await github.list(REACTIONS, { comment_id: id, content: '-1' }, MOST_THUMBS);
  if (thumbs.length === MOST_THUMBS) return true;
  for (const thumb of thumbs) {
    if (byReporter(thread, thumb) || (await mayWrite(github, thumb.user?.login))) return true;
  }
  return false;
}

export async function readHistory(sources: HistorySources, issue: Issue, trigger?: Trigger): Promise<History> {
  const { github, settings, now } = sources;
  const thread = await threadOf(github, issue, settings.labels);
  const history: History = { ...thread, trigger, unheard: new Set(), originals: new Map() };
  if (trigger?.id !== 'opened') history.edit = await readLastEdit(github, issue.number);
  for (const comment of thread.comments) {
    const command = commandOf(thread, comment);
    if (!command || !(await isUnheard(github, comment, trigger))) continue;
    history.unheard.add(comment.id);
    if (command.name !== 'duplicate' || history.originals.has(command.original)) continue;
    const original = await readOriginal(github, command.original, issue.number, settings.labels);
    history.originals.set(command.original, original ? 'open' : 'unfit');
  }
  const notice = issue.state === 'open' ? standingNotice(thread) : undefined;
  if (!notice) return history;
  history.hasThumbsDown = await hasThumbsDown(github, thread, notice.comment);
  if (now >= shifted(notice.comment.created_at, settings.lifecycle.duplicate_grace_days)) {
    const original = await readOriginal(github, notice.original, issue.number, settings.labels);
    const isVouched = original && !notice.isNamed && (await isVouchedFor(github, original));
    history.originals.set(notice.original, isVouched ? 'vouched' : original ? 'open' : 'unfit');
  }
  return history;
}
