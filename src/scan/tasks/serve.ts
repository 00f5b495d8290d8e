// What a thread does: it answers tasks in the order in which they come.
import { parentPort } from 'node:worker_threads';
import { fromPortable, type PortableChange } from '../../git/portable.ts';
import { runTask } from './run.ts';
import type { Task } from './task.ts';

export function serveTasks(): void {
  const port = parentPort;
  if (!port) throw new Error('Only a worker thread can serve tasks.');
  // The first task need not wait for the rules to load.
  let last: Promise<unknown> = import('../rules/patch/programs/judge.ts');
  port.on('message', (task: Task<PortableChange>) => {
    last = last.then(async () => port.postMessage(await runTask({ ...task, changes: task.changes.map(fromPortable) })));
  });
}
