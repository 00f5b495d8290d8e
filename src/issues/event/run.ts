import type { Target } from '../../gate/actions.ts';
import { sameName } from '../../github/issues.ts';
import { ours } from '../../github/marked.ts';
import { isBot } from '../../github/roles.ts';
import { asksToOptOut } from '../command.ts';
import type { Task } from '../tasks.ts';
import { byReporter, commandOf, readThread, type Thread } from '../thread.ts';
import type { EventContext } from './admission.ts';
import { backlog } from './backlog.ts';
import { isWithin, MISSED_WITHIN_MS, missedComments, missedEdits } from './catch-up.ts';
import { commanded, isAcknowledged, reaction, readOrder } from './commands.ts';
import { commented } from './comment.ts';
import { type Decision, NOTHING, type Step } from './decision.ts';
import { lateDiscussions, onDiscussion } from './discussions.ts';
import { edited, opened } from './issue.ts';
import { manualTask } from './manual.ts';
import type { Event, EventNamed } from './payload.ts';
import { firstTasks, takeSteps } from './steps.ts';

type IssueEvent = EventNamed<'issues' | 'issue_comment'>;

/** Forks, bots and pull requests start nothing. */
export function isIgnored(event: Event): boolean {
  if (event.repository?.fork) return true;
  return event.name !== 'schedule' && (isBot(event.sender) || ('issue' in event && Boolean(event.issue.pull_request)));
}

/** What the event stage may write to. */
export function targetsOf(event: Event): Target[] {
  if (event.name === 'schedule') return event.forDiscussions ? [] : ['issue:*'];
  return 'issue' in event ? [`issue:${event.issue.number}`] : [];
}

async function decide(context: EventContext, thread: Thread, event: IssueEvent): Promise<Decision> {
  const { github, settings } = context;
  if (event.name === 'issues') return (event.action === 'opened' ? opened : edited)(thread, context, event);
  const comment = thread.comments.find(({ id }) => id === event.comment.id);
  if (!comment || sameName(comment.user?.login, github.login)) return NOTHING;
  const command = commandOf(thread, comment);
  if (command) {
    // Another run may have taken this event for lost.
    if (await isAcknowledged(github, comment)) return NOTHING;
    return commanded(thread, settings, await readOrder(github, thread, command, comment));
  }
  const decision = commented(thread, settings, comment);
  const receipt = asksToOptOut(comment.body) ? [reaction(thread, comment, 'eyes')] : [];
  return { ...decision, actions: [...decision.actions, ...receipt] };
}

/** A reporter's runs take turns, and GitHub keeps only the last that waits. So each also does the work of those before it. */
async function stepsOf(context: EventContext, thread: Thread, event: IssueEvent): Promise<Step[]> {
  const own: Step = { decide: (now) => decide(context, now, event) };
  if (event.action === 'opened' || !byReporter(thread, { user: event.sender })) return [own];
  const span = { from: (await context.github.now()).getTime() - MISSED_WITHIN_MS, to: Number.POSITIVE_INFINITY };
  const before = event.name === 'issue_comment' ? event.comment.id : Number.POSITIVE_INFINITY;
  const earlier = thread.comments.filter(
    (comment) => comment.id < before && byReporter(thread, comment) && isWithin(span, comment.created_at),
  );
  return [...missedComments(context, thread, earlier), own, ...missedEdits(context, thread, span)];
}

async function onIssue(context: EventContext, event: IssueEvent): Promise<Task[]> {
  const { github } = context;
  const thread = await readThread(github, event.issue.number);
  if (!thread || thread.issue.locked || ours(github, [thread.issue]).length > 0) return [];
  return firstTasks(context, takeSteps(context, thread, await stepsOf(context, thread, event)));
}

/** Does what an event needs without a model, and gives the tasks for one. */
export async function handleEvent(context: EventContext, event: Event): Promise<Task[]> {
  switch (event.name) {
    case 'schedule':
      return firstTasks(context, (event.forDiscussions ? lateDiscussions : backlog)(context));
    case 'discussion':
      return onDiscussion(context, event);
    case 'workflow_dispatch':
      return context.hasModel ? [await manualTask(context.github, context.settings, event)] : [];
    default:
      return onIssue(context, event);
  }
}
