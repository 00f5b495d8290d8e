import { type Issue, readIssue } from '../../github/issues.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import { type History, readHistory, type Trigger } from '../history.ts';
import { addLabels, removeLabels } from '../labels.ts';
import { keyOf, type Step } from '../reconcile/plan.ts';
import { reconcile } from '../reconcile/reconcile.ts';
import { MAX_TASKS, type Task } from '../tasks.ts';
import { byMaintainer } from '../thread.ts';
import { admitNew, admitRecorded, type EventContext } from './admission.ts';
import { authorOf } from './limits.ts';

/** @limit Lost events made up for on one issue in one run | The rest waits for the next run. */
const MOST_MADE_UP = 5;

/** Which of an issue's steps a run takes. Two runs at once must not take the same one. */
export interface Share {
  trigger?: Trigger;
  includes(step: Step, history: History): boolean;
}

/** Why the step's task must wait, or nothing. */
async function admit(context: EventContext, history: History, { counts }: Step): Promise<string | undefined> {
  const { issue } = history;
  if (!counts || byMaintainer(history, issue)) return undefined;
  return counts === 'as-new'
    ? admitNew(context, issue.number, authorOf(issue))
    : admitRecorded(context, history, counts);
}

/** Gives the step's task, if it starts. */
async function carryOut(context: EventContext, history: History, step: Step): Promise<Task | undefined> {
  const { issue, names } = history;
  const { actions, task, counts, refused } = step;
  const reason = await admit(context, history, step);
  if (reason) {
    context.log(`No ${task?.name} of #${issue.number} starts now. ${reason}`);
    await context.gate.apply(refused ?? [...addLabels(issue, [names.deferred]), ...actions]);
    return undefined;
  }
  await context.gate.apply([...actions, ...removeLabels(issue, counts ? [names.deferred] : [])]);
  return task;
}

/** Takes a run's share of the steps in order, each on the issue as the one before left it, and gives the tasks that start. */
export async function* takeSteps(
  context: EventContext,
  first: Issue,
  { trigger, includes }: Share,
): AsyncGenerator<Task> {
  const taken = new Set<string>();
  let [madeUp, willComment] = [0, false];
  const isOwn = ({ cause }: Step): boolean => cause?.id === trigger?.id;
  // The model's comment carries the warning of a pasted secret.
  const isLeft = (step: Step): boolean =>
    !taken.has(keyOf(step)) && (isOwn(step) || madeUp < MOST_MADE_UP) && !(willComment && step.rule === 'warning');

  for (let issue: Issue | undefined = first; issue; issue = await readIssue(context.github, first.number)) {
    const history = await readHistory(context, issue, trigger);
    const [step, ...later] = reconcile(history, context).steps.filter(
      (due) => due.cause && includes(due, history) && isLeft(due),
    );
    if (!step) return;
    taken.add(keyOf(step));
    if (!isOwn(step)) madeUp += 1;
    try {
      const task = await carryOut(context, history, step);
      willComment ||= task?.name === 'triage' || task?.name === 'follow-up';
      if (task) yield task;
    } catch (error) {
      if (isOwn(step) || !(error instanceof UserError)) throw error;
      context.log(`An earlier event on #${first.number} is left for the next run. ${error.message}`);
    }
    if (!later.some(isLeft)) return;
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
