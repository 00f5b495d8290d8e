import { applyResult } from '../../issues/apply/run.ts';
import { grantFor, loadSetup } from '../../issues/setup.ts';
import { resultAt, targetOfTask } from '../../issues/tasks.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, EXIT } from '../command.ts';
import { GATE_FLAGS, withGate } from '../gated.ts';
import { logTo, readTasks } from '../issues.ts';
import { decodeOutput } from '../job-output.ts';
import { openStage } from '../stage.ts';

export default defineCommand({
  flags: GATE_FLAGS,
  examples: ['SALLYPORT_TASKS="$TASKS" SALLYPORT_RESULTS="$RESULTS" sallyport issues apply --dry-run'],
  async run(flags, _operands, io) {
    const tasks = readTasks(io);
    const stage = openStage(io);
    const { github, connection } = stage;
    const setup = await loadSetup(stage);
    const log = logTo(io);
    const place = { url: `${connection.serverUrl}/${connection.repository}`, revision: io.env.GITHUB_SHA || undefined };
    const gateFlags = { ...flags, 'dry-run': flags['dry-run'] || tasks.some(({ dryRun }) => dryRun) };
    const rights = {
      grant: grantFor('apply', tasks.map(targetOfTask), setup),
      text: { allowedHosts: setup.settings.links.hosts },
    };
    return withGate(stage, gateFlags, rights, async (gate) => {
      let code: number = EXIT.passed;
      for (const [at, task] of tasks.entries()) {
        const result = resultAt(decodeOutput(io.env.SALLYPORT_RESULTS ?? ''), at);
        await applyResult({ ...setup, ...place, github, gate, log }, task, result).catch((error: unknown) => {
          if (!(error instanceof UserError)) throw error;
          log(
            `error: #${task.number}: ${error.message} ${error.advice ?? 'To try again, start the workflow by hand.'}`,
          );
          code = EXIT.undecided;
        });
      }
      return code;
    });
  },
});
