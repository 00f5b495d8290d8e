import { messageOf, UserError } from '../../text/errors.ts';
import { isMuted } from '../form.ts';
import { addLabels, LABEL } from '../labels.ts';
import { MAX_TASKS, type Task } from '../tasks.ts';
import { byMaintainer, readThread, type Thread } from '../thread.ts';
import { admitNew, admitRecorded, type EventContext } from './admission.ts';
import { type Decision, isIdle, type Step } from './decision.ts';
import { authorOf } from './limits.ts';

/** On one issue in one run, so that a flood of lost events spends neither the token's requests nor the issue's writes. */
const MOST_MADE_UP = 5;

function admit(context: EventContext, thread: Thread, { counts }: Decision): Promise<string | undefined> | undefined {
  const { issue } = thread;
  if (!counts || byMaintainer(thread, issue)) return undefined;
  return counts === 'as-new'
    ? admitNew(context, issue.number, authorOf(issue))
    : admitRecorded(context, thread, counts);
}

function mayStart({ hasModel, settings }: EventContext, thread: Thread, { task, counts }: Decision): boolean {
  if (!hasModel || (thread.issue.state === 'closed' && task?.name === 'triage')) return false;
  return task?.by !== undefined || counts === 'again' || !isMuted(thread, settings.forms);
}

/** Gives the decision's task, if it starts. */
async function carryOut(context: EventContext, thread: Thread, decision: Decision): Promise<Task | undefined> {
  const { gate, log } = context;
  const { actions, task, refused, withoutTask = [] } = decision;
  if (!task || !mayStart(context, thread, decision)) {
    await gate.apply([...((task && refused) ?? actions), ...withoutTask]);
    return undefined;
  }
  const reason = await admit(context, thread, decision);
  if (reason) log(`No ${task.name} of #${task.number} starts now. ${reason}`);
  await gate.apply(
    reason ? (refused ?? [...addLabels(thread.issue, [LABEL.deferred]), ...actions, ...withoutTask]) : actions,
  );
  return reason ? undefined : task;
}

/** Takes the steps in order, each on the issue as the one before left it, and gives the tasks that start. */
export async function* takeSteps(context: EventContext, first: Thread, steps: readonly Step[]): AsyncGenerator<Task> {
  let thread: Thread | undefined = first;
  let willComment = false;
  let attempts = 0;
  for (const { decide, isCatchUp } of steps) {
    if (isCatchUp && attempts >= MOST_MADE_UP) continue;
    try {
      const current: Thread | undefined = thread ?? (await readThread(context.github, first.issue.number));
      if (!current) return;
      thread = current;
      const decision: Decision = { ...(await decide(current)), ...(willComment && { withoutTask: [] }) };
      if (isIdle(decision)) continue;
      thread = undefined;
      const task = await carryOut(context, current, decision);
      willComment ||= task?.name === 'triage' || task?.name === 'follow-up';
      if (task) yield task;
    } catch (error) {
      if (!(isCatchUp && error instanceof UserError)) throw error;
      context.log(`An earlier event on #${first.issue.number} is left for the next run. ${error.message}`);
    }
    attempts += 1;
  }
}

/** As many tasks as one run can take. Those that are already recorded must start, whatever fails after them. */
export async function firstTasks({ log }: EventContext, found: AsyncIterable<Task>): Promise<Task[]> {
  const tasks: Task[] = [];
  try {
    for await (const task of found) if (tasks.push(task) === MAX_TASKS) break;
  } catch (error) {
    if (tasks.length === 0) throw error;
    log(`The rest is left for the next run. ${messageOf(error)}`);
  }
  return tasks;
}
