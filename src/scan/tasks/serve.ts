// What a thread does: it answers tasks in the order in which they come.
import { parentPort } from 'node:worker_threads';
import { fromPortable } from '../../git/portable.ts';
import { type Offer, takeClaim } from './claim.ts';
import { runTask } from './run.ts';

export function serveTasks(): void {
  const port = parentPort;
  if (!port) throw new Error('Only a worker thread can serve tasks.');
  // The first task need not wait for the rules to load.
  let last: Promise<unknown> = import('../rules/patch/programs/judge.ts');
  port.on('message', ({ task, claim }: Offer) => {
    last = last.then(async () =>
      port.postMessage(
        takeClaim(claim) ? await runTask({ ...task, changes: task.changes.map(fromPortable) }) : undefined,
      ),
    );
  });
}
