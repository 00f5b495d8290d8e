import type { Target } from '../../gate/actions.ts';
import { readIssue, sameName } from '../../github/issues.ts';
import { ours } from '../../github/marked.ts';
import { isBot } from '../../github/roles.ts';
import { isOptedOut } from '../form.ts';
import type { Trigger } from '../history.ts';
import type { Step } from '../reconcile/plan.ts';
import type { Task } from '../tasks.ts';
import type { EventContext } from './admission.ts';
import { catchUp } from './catch-up.ts';
import { lateDiscussions, onDiscussion } from './discussions.ts';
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

function triggerOf({ settings: { forms } }: EventContext, event: IssueEvent): Trigger {
  const by = event.sender.login;
  if (event.name === 'issue_comment') return { id: `comment ${event.comment.id}`, by };
  const isTicked = isOptedOut(event.issue.body, forms);
  if (event.action === 'opened') return { id: 'opened', by, hasOptedOut: isTicked };
  const before = event.changes?.body;
  return { id: 'edited', by, hasOptedOut: before && isTicked && !isOptedOut(before.from, forms) };
}

async function onIssue(context: EventContext, event: IssueEvent): Promise<Task[]> {
  const { github } = context;
  const issue = await readIssue(github, event.issue.number);
  if (!issue || issue.pull_request || issue.locked || ours(github, [issue]).length > 0) return [];
  const trigger = triggerOf(context, event);
  // A reporter's runs take turns, and GitHub keeps only the last that waits. So each also does the work of the others.
  const takesTurns = trigger.id !== 'opened' && sameName(issue.user?.login, event.sender.login);
  const includes = ({ cause }: Step): boolean =>
    cause?.id === 'opened'
      ? trigger.id === 'opened'
      : sameName(cause?.by, event.sender.login) && (takesTurns || cause?.id === trigger.id);
  return firstTasks(context, takeSteps(context, issue, { trigger, includes }));
}

/** Does what an event needs without a model, and gives the tasks for one. */
export async function handleEvent(context: EventContext, event: Event): Promise<Task[]> {
  switch (event.name) {
    case 'schedule':
      return firstTasks(context, (event.forDiscussions ? lateDiscussions : catchUp)(context));
    case 'discussion':
      return onDiscussion(context, event);
    case 'workflow_dispatch':
      return context.hasModel ? [await manualTask(context.github, context.settings, event)] : [];
    default:
      return onIssue(context, event);
  }
}
