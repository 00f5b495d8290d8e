import { resolve } from 'node:path';
import { checkRepository } from '../../check/check.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import { outcomeOf } from '../../scan/finding.ts';
import { UserError } from '../../text/errors.ts';
import { counted } from '../../text/words.ts';
import { defineCommand } from '../command.ts';
import { configFiles, configFlag, formatFlag } from '../report/flags.ts';
import { exitCodeOf, printReport } from '../report/print.ts';
import { summaryOf } from '../report/text.ts';

export default defineCommand({
  operands: '[DIR]',
  flags: {
    ...formatFlag,
    config: { ...configFlag.config, help: `Take exceptions from this file, not from DIR's ${CONFIG_PATH}` },
    online: {
      type: 'boolean',
      help: "Also check an installation's settings on GitHub; needs GITHUB_TOKEN and GITHUB_REPOSITORY",
    },
  },
  examples: [
    'sallyport check',
    'sallyport check ../project --format sarif',
    'GITHUB_REPOSITORY=octo/project GITHUB_TOKEN=$(gh auth token) sallyport check --online',
  ],
  async run({ format, config, online }, [directory = '.', ...others], io) {
    if (others.length > 0) throw new UserError('check takes one folder.', 'Run it once for each repository.');
    const settings = config === undefined ? undefined : configFiles(config, io.cwd);
    const github = online ? (await import('../stage.ts')).openStage(io).github : undefined;
    const { report, workflows, flows } = await checkRepository(resolve(io.cwd, directory), { settings, github });
    const reach = online ? 'and its settings on GitHub' : 'but not its settings on GitHub (--online)';
    const installed = flows.length > 0 ? ` Checked the installation (${flows.join(', ')}), ${reach}.` : '';
    const scope = `Read ${counted(workflows, 'workflow')}.${installed} For general linting, use zizmor and actionlint.`;
    printReport(report, format, io, { summary: `${summaryOf(report)} ${scope}` });
    return exitCodeOf(outcomeOf(report));
  },
});
