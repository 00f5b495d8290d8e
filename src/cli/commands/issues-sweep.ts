import { type SweepReport, sweep, sweepGrant } from '../../issues/upkeep/sweep.ts';
import { renderComment } from '../../markdown/comment.ts';
import { paragraph } from '../../markdown/parts.ts';
import { defineCommand, EXIT } from '../command.ts';
import { GATE_FLAGS, withGate } from '../gated.ts';
import { eventNameOf, logTo, workflowOf } from '../issues.ts';
import { addSummary } from '../runner.ts';
import { openStage, type Stage } from '../stage.ts';

async function print({ io, github, connection }: Stage, report: SweepReport): Promise<void> {
  const { examined, failed, cutOff, digest } = report;
  if (digest) {
    const markdown = renderComment(digest, { repository: github.repository, serverUrl: connection.serverUrl });
    io.stdout.write(`\n${markdown.trimEnd()}\n\n`);
    await addSummary(io, markdown);
  }
  io.stdout.write(`Issues examined: ${examined}. Failures: ${failed}. Requests: ${github.usage.requests}.\n`);
  if (!cutOff) return;
  const note = `The sweep stopped early. Issues left for the next run: ${cutOff.left}. ${cutOff.reason}`;
  logTo(io)(note);
  await addSummary(io, renderComment([paragraph(note)], {}));
}

export default defineCommand({
  flags: {
    ...GATE_FLAGS,
    'fixes-only': { type: 'boolean', help: 'Act only on the merges and releases of the last day, with no digest' },
  },
  examples: ['GITHUB_REPOSITORY=octo/project sallyport issues sweep --dry-run'],
  async run(flags, _operands, io) {
    const stage = openStage(io);
    const settings = await stage.settings();
    if ((await eventNameOf(io)) === 'workflow_run' && !settings.releases.sweep_after_release_workflow) {
      io.stdout.write('Nothing to do: releases.sweep_after_release_workflow is off.\n');
      return EXIT.passed;
    }
    const context = {
      github: stage.github,
      settings,
      fixesOnly: flags['fixes-only'] === true,
      workflow: workflowOf(io),
      log: logTo(io),
    };
    const report = await withGate(stage, flags, { grant: sweepGrant(settings) }, (gate) => sweep({ ...context, gate }));
    await print(stage, report);
    return report.failed > 0 ? EXIT.undecided : EXIT.passed;
  },
});
