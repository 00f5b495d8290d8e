import { FINDINGS_PATH, loadAcceptances } from '../../config/findings.ts';
import {
  type Alert,
  FINDINGS_GRANT,
  planFindings,
  readOpenAlerts,
  scannedPulls,
} from '../../issues/upkeep/findings.ts';
import { renderComment } from '../../markdown/comment.ts';
import { heading, link, list } from '../../markdown/parts.ts';
import { logLine } from '../../text/log.ts';
import { defineCommand, EXIT } from '../command.ts';
import { GATE_FLAGS, withGate } from '../gated.ts';
import type { Io } from '../io.ts';
import { eventNameOf } from '../issues.ts';
import { addSummary } from '../runner.ts';
import { openStage, readEvent, type Stage } from '../stage.ts';

async function alertsOfPulls({ github, settings }: Stage, pulls: readonly number[]): Promise<Alert[]> {
  if (!(await settings()).findings.pull_requests) return [];
  const alerts: Alert[] = [];
  for (const pull of pulls) alerts.push(...((await readOpenAlerts(github, pull)) ?? []));
  return alerts;
}

/** A public repository's logs are public and its alerts are not, so an alert is named by number and link alone. */
async function name(io: Io, alerts: readonly Alert[]): Promise<void> {
  const title = `Open alerts that ${FINDINGS_PATH} does not accept: ${alerts.length}`;
  const lines = [title, ...alerts.map(({ number, html_url }) => `  Alert ${number}: ${html_url}`)];
  io.stdout.write(lines.map((line) => `${logLine(line)}\n`).join(''));
  if (alerts.length === 0) return;
  const links = alerts.map(({ number, html_url }) => link(`Alert ${number}`, html_url));
  await addSummary(io, renderComment([heading(3, title), list(links)], {}));
}

export default defineCommand({
  flags: GATE_FLAGS,
  examples: ['GITHUB_REPOSITORY=octo/project sallyport issues findings --dry-run'],
  async run(flags, _operands, io) {
    const stage = openStage(io);
    const acceptances = await loadAcceptances(stage.files);
    const event = (await eventNameOf(io)) === 'workflow_run' ? await readEvent(io) : undefined;
    const pulls = scannedPulls(event?.payload, stage.github.repository);
    const alerts = await (pulls ? alertsOfPulls(stage, pulls) : readOpenAlerts(stage.github));
    if (!alerts) {
      io.stdout.write('Code scanning is off or has not run, so there are no alerts.\n');
      return EXIT.passed;
    }
    const { plan, unaccepted } = planFindings(alerts, acceptances);
    await name(io, unaccepted);
    const results = await withGate(stage, flags, { grant: FINDINGS_GRANT }, (gate) => gate.apply(plan));
    // A pull request's own check already shows its alerts.
    if (unaccepted.length > 0 && !pulls) return EXIT.blocked;
    return results.some(({ outcome }) => outcome === 'failed') ? EXIT.undecided : EXIT.passed;
  },
});
