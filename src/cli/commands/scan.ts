import { addAbortSignal } from 'node:stream';
import { scanWatched } from '../../library/scan.ts';
import { outcomeOf } from '../../scan/finding.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand } from '../command.ts';
import { configFlag, formatFlag, knownSecrets, secretEnvFlag } from '../report/flags.ts';
import { exitCodeOf, printReport } from '../report/print.ts';
import { Progress } from '../report/progress.ts';
import { summaryOf } from '../report/text.ts';

export default defineCommand({
  operands: '[PATH... | -]',
  flags: {
    git: { type: 'string', value: 'RANGE', help: 'Every commit of A..B, or the whole history of one revision' },
    staged: { type: 'boolean', help: 'The changes that the next commit would hold' },
    ...formatFlag,
    ...secretEnvFlag,
    ...configFlag,
  },
  examples: ['sallyport scan fix.patch', 'sallyport scan --git origin/main..HEAD', 'git diff | sallyport scan -'],
  async run({ git, staged, format, config, 'secret-env': secretNames }, operands, io) {
    if (git === '') throw new UserError('--git needs a range.', 'For example: --git origin/main..HEAD');
    const paths =
      operands.length === 0 && git === undefined && !staged ? ['.'] : operands.filter((path) => path !== '-');
    const signal = io.interruption();
    const content = operands.includes('-') ? addAbortSignal(signal, io.stdin) : undefined;
    const secrets = knownSecrets(secretNames, io.env);
    const progress = new Progress(io, signal);
    const options = { paths, content, git, staged, secrets, config, cwd: io.cwd, env: io.env, signal };
    const report = await scanWatched(options, (changes) => progress.watch(changes)).finally(() => progress.done());
    const summary = `${summaryOf(report)} Read ${progress.examined}, by rules alone.`;
    printReport(report, format, io, { summary });
    return exitCodeOf(outcomeOf(report));
  },
});
