import { readFile, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type ActionBuild, BUILD_FILE } from '../setup/action/build.ts';
import { isChange, type Plan, type Step } from '../setup/step.ts';
import type { Workspace } from '../setup/workspace.ts';
import { codeOf, messageOf, UserError } from '../text/errors.ts';
import { logLine } from '../text/log.ts';
import type { Io } from './io.ts';

export const DRY_RUN_FLAG = {
  'dry-run': { type: 'boolean', help: 'Show what would change, and write nothing' },
} as const;

/** The build leaves the action's chunks beside this program. */
export async function readBuild({ self: [executable, script = executable] }: Io): Promise<ActionBuild> {
  try {
    return JSON.parse(await readFile(join(dirname(await realpath(script)), BUILD_FILE), 'utf8'));
  } catch (error) {
    const advice = 'Run init from the npm package, or pin a published action with --action.';
    const cause = codeOf(error) === 'ENOENT' ? '.' : `: ${messageOf(error)}`;
    throw new UserError(`This copy of Sallyport does not carry the action${cause}`, advice);
  }
}

/** One entry for each piece of advice, with all the files that it is about. */
function adviceIn(steps: readonly Step[]): string[] {
  const paths = new Map<string, string[]>();
  for (const step of steps) {
    if (step.verb === 'kept' && step.advice) paths.set(step.advice, [...(paths.get(step.advice) ?? []), step.path]);
  }
  return [...paths].map(([advice, about]) => `Edit ${about.join(', ')}. ${advice.trimEnd()}`);
}

function linesOf({ steps, notes, remaining }: Plan, dryRun: boolean, isShared: boolean): string[] {
  const shown = steps.filter(({ verb }) => verb !== 'unchanged');
  const commit = isShared && steps.some(isChange) ? ['Commit these changes and merge them.'] : [];
  const tasks = [...adviceIn(steps), ...commit, ...remaining].flatMap((task, at) =>
    task.split('\n').map((line, row) => (row === 0 ? `  ${at + 1}. ${line}` : `       ${line}`.trimEnd())),
  );
  return [
    ...shown.map((step) => `${step.verb.padEnd(7)}  ${step.path}${step.verb === 'kept' ? ` (${step.why})` : ''}`),
    ...(steps.some(isChange) ? [] : ['Nothing was changed.']),
    ...(notes.length > 0 ? ['', 'Settings:', ...notes.map((note) => `  ${note}`)] : []),
    ...(tasks.length > 0 ? ['', 'Left to do:', ...tasks] : []),
    ...(dryRun ? ['', 'This was a dry run: nothing was written.'] : []),
  ];
}

/** Writes a plan's files, and tells the user what happened and what is left to do. Shared files must be committed. */
export async function carryOut(
  plan: Plan,
  workspace: Workspace,
  { dryRun = false, isShared = true, io }: { dryRun?: boolean; isShared?: boolean; io: Io },
): Promise<void> {
  await (dryRun ? workspace.verify(plan.steps) : workspace.apply(plan.steps));
  for (const line of linesOf(plan, dryRun, isShared)) io.stdout.write(`${logLine(line)}\n`);
}
