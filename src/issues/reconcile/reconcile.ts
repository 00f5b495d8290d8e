import { isMuted } from '../form.ts';
import type { History } from '../history.ts';
import { planClosed } from './closed.ts';
import { commandSteps } from './commands.ts';
import { planDuplicate } from './duplicate.ts';
import { planFixed } from './fixed.ts';
import { openingSteps } from './opening.ts';
import { keyOf, type Plan, type Step } from './plan.ts';
import { endOfDeferral, replyTasks } from './replies.ts';
import type { Rules } from './rules.ts';
import { screeningSteps, warningSteps } from './screening.ts';
import { planWaiting } from './waiting.ts';

const closes = ({ steps }: Plan): boolean => steps.some(({ actions }) => actions.some(({ kind }) => kind === 'close'));

/** Only one rule at a time may remind or close: a fix comes first, and then a duplicate's closing. */
function planLife(history: History, rules: Rules): Plan {
  if (history.issue.state === 'closed') return planClosed(history, rules);
  const fixed = planFixed(history, rules);
  const [duplicate, waiting] = [planDuplicate(history, rules), planWaiting(history, rules)];
  const leader = fixed ?? (closes(duplicate) ? duplicate : undefined);
  const steps = [...duplicate.steps, ...waiting.steps];
  if (!leader) return { steps, doubt: duplicate.doubt ?? waiting.doubt };
  return { ...leader, steps: [...steps.filter(({ rule }) => rule === 'reply'), ...leader.steps] };
}

/** Joins what one cause leads to under one rule, and drops the steps that do nothing. */
function joined(steps: readonly Step[]): Step[] {
  const byKey = new Map<string, Step>();
  for (const step of steps.filter(({ actions, task }) => task || actions.length > 0)) {
    const earlier = byKey.get(keyOf(step));
    byKey.set(keyOf(step), { ...earlier, ...step, actions: [...(earlier?.actions ?? []), ...step.actions] });
  }
  return [...byKey.values()];
}

/**
 * All that is due on an issue, from its history and the time. Events, the schedule and the sweep all ask this function,
 * and differ only in which steps they take. A step stays due until the history shows it done, so whichever run comes
 * next makes up for a lost event.
 */
export function reconcile(history: History, rules: Rules): Plan {
  if (history.issue.locked) return { steps: [] };
  const mayAsk = rules.hasModel && !isMuted(history, rules.settings.forms) && !history.trigger?.hasOptedOut;
  const life = planLife(history, rules);
  const commands = commandSteps(history, rules);
  // A command that reopens the issue is obeyed once it is open.
  const isClosed = history.issue.state === 'closed';
  const steps = [
    ...openingSteps(history, rules, mayAsk),
    ...(isClosed ? [] : commands),
    ...screeningSteps(history, rules),
    ...life.steps,
    ...(isClosed ? commands : []),
    ...(mayAsk ? replyTasks(history, rules) : []),
    ...warningSteps(history, rules),
  ];
  return { steps: joined([...steps, ...endOfDeferral(history, rules, steps)]), doubt: life.doubt };
}
