import { stampOf } from '../../issues/days.ts';
import { type Event, parseEvent } from '../../issues/event/payload.ts';
import { handleEvent, isIgnored, targetsOf } from '../../issues/event/run.ts';
import { readAddedAt } from '../../issues/releases/commits.ts';
import { grantFor, loadSetup } from '../../issues/setup.ts';
import { type Task, toJobOutput } from '../../issues/tasks.ts';
import { defineCommand, EXIT, type FlagValues } from '../command.ts';
import { GATE_FLAGS, withGate } from '../gated.ts';
import type { Io } from '../io.ts';
import { eventNameOf, logTo, workflowOf } from '../issues.ts';
import { encodeOutput } from '../job-output.ts';
import { setOutputs } from '../runner.ts';
import { openStage, readEvent } from '../stage.ts';

async function tasksOf(event: Event, flags: FlagValues<typeof GATE_FLAGS>, io: Io): Promise<Task[]> {
  const stage = openStage(io);
  const setup = await loadSetup(stage);
  const hasModel = setup.settings.engine.name !== 'none' && io.env.SALLYPORT_AI?.trim().toLowerCase() !== 'off';
  const now = stampOf(await stage.github.now());
  const workflow = event.name === 'schedule' ? workflowOf(io) : undefined;
  const installedAt = workflow && (await readAddedAt(stage.github, workflow));
  const tasks = await withGate(stage, flags, { grant: grantFor('event', targetsOf(event), setup) }, (gate) =>
    handleEvent({ ...setup, github: stage.github, gate, hasModel, now, installedAt, log: logTo(io) }, event),
  );
  return flags['dry-run'] ? tasks.map((task) => ({ ...task, dryRun: true })) : tasks;
}

export default defineCommand({
  flags: {
    discussions: { type: 'boolean', help: 'On a schedule, take up unanswered discussions and not issues' },
    ...GATE_FLAGS,
  },
  examples: ['GITHUB_EVENT_NAME=issues GITHUB_EVENT_PATH=event.json sallyport issues event --dry-run'],
  async run(flags, _operands, io) {
    // A schedule wakes this workflow through another, whose payload says nothing to us.
    const given = (await eventNameOf(io)) === 'schedule' ? { name: 'schedule', payload: {} } : await readEvent(io);
    const event = parseEvent(given, flags.discussions);
    const tasks = event && !isIgnored(event) ? await tasksOf(event, flags, io) : [];
    const list = toJobOutput(tasks);
    io.stdout.write(`Tasks: ${list}\n`);
    await setOutputs(io, { tasks: list, 'tasks-encoded': encodeOutput(list), 'has-tasks': tasks.length > 0 });
    return EXIT.passed;
  },
});
