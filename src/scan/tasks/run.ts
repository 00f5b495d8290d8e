import type { FileChange } from '../../git/change.ts';
import { LimitReached } from '../../text/budget.ts';
import type { Judged, Task } from './task.ts';

async function judge(task: Task): Promise<Judged> {
  if (task.kind === 'programs') {
    const { judgePrograms } = await import('../rules/patch/programs/judge.ts');
    return judgePrograms(task.changes, task.programs, task.options);
  }
  const { introducedBy } = await import('../rules/workflow/change.ts');
  const change = task.changes[0] as FileChange;
  try {
    const matches = introducedBy(change, task.versions).map((match) => ({ change, match }));
    return { matches, unexamined: [], capabilities: [] };
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return { matches: [], unexamined: [{ change, reason: error.message }], capabilities: [] };
  }
}

export async function runTask(task: Task): Promise<Judged<number>> {
  const { matches, unexamined, capabilities } = await judge(task);
  const indexes = new Map(task.changes.map((change, at) => [change, at]));
  const indexed = <Item extends { change: FileChange }>(item: Item): Omit<Item, 'change'> & { change: number } => ({
    ...item,
    change: indexes.get(item.change) as number,
  });
  return {
    matches: matches.map(indexed),
    unexamined: unexamined.map(indexed),
    capabilities: capabilities.map(indexed),
  };
}
