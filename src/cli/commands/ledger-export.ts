import { loadSettings } from '../../config/source.ts';
import { exportLedger } from '../../gate/ledger/export.ts';
import { filesIn } from '../../read/text.ts';
import { defineCommand, EXIT } from '../command.ts';
import type { Io } from '../io.ts';
import { ledgerOperand, TIP_FLAG } from '../ledger-file.ts';
import { openStage, requireVariable } from '../stage.ts';

async function configuredSink(io: Io): Promise<string | undefined> {
  const isConnected = io.env.GITHUB_ACTIONS || (io.env.GITHUB_REPOSITORY && io.env.GITHUB_TOKEN);
  const { audit } = await (isConnected ? openStage(io).settings() : loadSettings(filesIn(io.cwd)));
  return audit.sink === 'repo' ? audit.sink_repo : undefined;
}

export default defineCommand({
  operands: 'FILE',
  flags: {
    tip: TIP_FLAG,
    to: { type: 'string', value: 'OWNER/NAME', help: 'The private repository, in place of the one in the settings' },
  },
  examples: ['AUDIT_SINK_TOKEN="$TOKEN" sallyport ledger export --to octo/audit ledger.jsonl'],
  async run({ tip, to }, operands, io) {
    const finish = (message: string, code: number = EXIT.passed): number => {
      io.stdout.write(`${message}\n`);
      return code;
    };
    const repository = to ?? (await configuredSink(io));
    if (!repository) return finish('The export is off. To turn it on, set sink and sink_repo under [audit].');
    const { records, problem } = await ledgerOperand(operands, tip, io);
    if (problem) return finish(`Nothing was exported. ${problem}`, EXIT.blocked);
    const last = records.at(-1);
    if (!last) return finish('The ledger is empty, so there is nothing to export.');

    const token = requireVariable(
      io,
      'AUDIT_SINK_TOKEN',
      `Set it to a token that can write the contents of ${repository}.`,
    );
    const sink = { repository, token, apiUrl: io.env.GITHUB_API_URL || undefined };
    const path = await exportLedger(records, last, sink, io.env.GITHUB_REPOSITORY);
    return finish(`Exported up to record ${last.seq} to ${repository}, as ${path}`);
  },
});
