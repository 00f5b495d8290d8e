import type { Issue } from '../../github/issues.ts';
import { ours } from '../../github/marked.ts';
import { shifted } from '../days.ts';
import { hasLabel } from '../labels.ts';
import { ofKind } from '../markers.ts';
import { rotated } from '../order.ts';
import type { Step } from '../reconcile/plan.ts';
import { reconcile } from '../reconcile/reconcile.ts';
import { CATCH_UP_DAYS } from '../reconcile/rules.ts';
import { readSketches } from '../sketch.ts';
import type { Task } from '../tasks.ts';
import type { EventContext } from './admission.ts';
import { authorOf, exceededLimit } from './limits.ts';
import { takeSteps } from './steps.ts';
import { readTally } from './tally.ts';

/** A younger event may still have its own run ahead of it. */
const MISSED_AFTER_DAYS = 1 / 24;
/** @limit Issues and pull requests searched for lost events | Only those updated last are searched. */
const MOST_LISTED = 1000;
/** @limit Issues with lost events, and deferred issues, that one scheduled run reads | The rest waits for the next run. */
const MOST_EXAMINED = 30;

const ISSUES = '/repos/{owner}/{repo}/issues';

/** A triage that waited for room, or whose result was lost. These take their turns oldest first. */
const isQueued = ({ counts }: Step): boolean => counts === 'triage' || counts === 'retry';

function isMissed({ cause }: Step, { now }: EventContext): boolean {
  return cause !== undefined && cause.at <= shifted(now, -MISSED_AFTER_DAYS);
}

async function readIssues({ github }: EventContext, query: object): Promise<Issue[]> {
  const listed = await github.list(ISSUES, { state: 'all', ...query }, MOST_LISTED);
  return listed.filter((issue) => !issue.pull_request && !issue.locked && ours(github, [issue]).length === 0);
}

/** The recently changed issues on which a step is overdue, and those whose triage ran without a result. */
async function readUnfinished(context: EventContext): Promise<{ unfinished: Issue[]; lost: Issue[] }> {
  const since = shifted(context.now, -CATCH_UP_DAYS);
  const issues = await readIssues(context, { sort: 'updated', since });
  const filters = `filterBy: { since: "${since}" }, orderBy: { field: UPDATED_AT, direction: DESC }`;
  const sketches = await readSketches(context, issues, filters);
  const overdue = new Map(
    [...sketches].map(([number, sketch]) => [
      number,
      reconcile(sketch, context).steps.filter((step) => isMissed(step, context)),
    ]),
  );
  // Without a key no issue gets an analysis, and none of them is lost.
  const hasEngine = [...sketches.values()].some(({ own }) =>
    ofKind(own, 'analysis').some(({ created_at }) => created_at > since),
  );
  return {
    unfinished: issues.filter(({ number }) => overdue.get(number)?.some((step) => !isQueued(step)) ?? true),
    lost: issues.filter(({ number }) => hasEngine && overdue.get(number)?.some(({ counts }) => counts === 'retry')),
  };
}

async function* takeTurns(context: EventContext, line: readonly Issue[]): AsyncGenerator<Task> {
  const { github, settings } = context;
  if (line.length === 0) return;
  let tally = await readTally(github, settings);
  let examined = 0;
  for (const issue of line) {
    if (exceededLimit(tally, { number: issue.number, by: authorOf(issue), counts: 'triage' }, settings.engine))
      continue;
    if (++examined > MOST_EXAMINED) return;
    // A deferred task has had its own run, however young it is.
    const includes = (step: Step): boolean =>
      isMissed(step, context) ||
      (hasLabel(issue, settings.labels.deferred) && (step.rule === 'opening' || step.rule === 'reply'));
    for await (const task of takeSteps(context, issue, { includes })) {
      yield task;
      tally = await readTally(github, settings);
    }
  }
}

/** The schedule's run: the steps that events left undone, and then the waiting tasks, as far as the limits have room. */
export async function* catchUp(context: EventContext): AsyncGenerator<Task> {
  const { deferred } = context.settings.labels;
  const { unfinished, lost } = await readUnfinished(context);
  // Some only look unfinished, and must not keep the others from their turn.
  for (const issue of rotated(unfinished, context.now).slice(0, MOST_EXAMINED)) {
    const waitsInLine = (step: Step): boolean =>
      isQueued(step) || (step.rule === 'reply' && !!step.counts && hasLabel(issue, deferred));
    yield* takeSteps(context, issue, { includes: (step) => isMissed(step, context) && !waitsInLine(step) });
  }
  if (!context.hasModel) return;
  const line = [...(await readIssues(context, { labels: deferred, sort: 'created', direction: 'asc' })), ...lost];
  yield* takeTurns(
    context,
    line.sort((a, b) => a.number - b.number),
  );
}
