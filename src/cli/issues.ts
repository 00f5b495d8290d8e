import { isScheduleEnd } from '../config/schedule.ts';
import { parseTasks, type Task } from '../issues/tasks.ts';
import { logLine } from '../text/log.ts';
import type { Io } from './io.ts';
import { decodeOutput } from './job-output.ts';
import { readEvent, requireVariable } from './stage.ts';

export function logTo({ stderr }: Io): (line: string) => void {
  return (line) => stderr.write(`${logLine(line)}\n`);
}

export function readTasks(io: Io): Task[] {
  return parseTasks(
    decodeOutput(requireVariable(io, 'SALLYPORT_TASKS', 'Set it to the output "tasks" of "issues event".')),
  );
}

/** The event's name. The assistant's schedules reach it as the end of a workflow of their own. */
export async function eventNameOf(io: Io): Promise<string | undefined> {
  const { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: path } = io.env;
  return name === 'workflow_run' && path && isScheduleEnd((await readEvent(io)).payload) ? 'schedule' : name;
}

/** The path of the workflow that is running. */
export function workflowOf({ env }: Io): string | undefined {
  return /\.github\/workflows\/[^@]+/.exec(env.GITHUB_WORKFLOW_REF ?? '')?.[0];
}
