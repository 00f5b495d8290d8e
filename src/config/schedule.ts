/** A schedule has a workflow of its own, whose end starts the workflow that does the work. */
export const schedulePath = (name: string): string => `.github/workflows/sallyport-${name}-schedule.yml`;

const SCHEDULE_PATH = /^\.github\/workflows\/sallyport-[a-z]+-schedule\.yml$/;

/** Whether a `workflow_run` event reports the end of one of those. No fork can start a run on `schedule`. */
export function isScheduleEnd(payload: unknown): boolean {
  const run = (payload as { workflow_run?: { event?: unknown; path?: unknown } } | null)?.workflow_run;
  return run?.event === 'schedule' && SCHEDULE_PATH.test(String(run.path));
}
