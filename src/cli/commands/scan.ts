import { addAbortSignal } from 'node:stream';
import { SETTINGS_FOLDER } from '../../config/source.ts';
import { scanWatched } from '../../library/scan.ts';
import { outcomeOf } from '../../scan/finding.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand } from '../command.ts';
import { ownCodeBelow } from '../own-code.ts';
import { configFlag, formatFlag, knownSecrets, quietFlag, scopeFlags, secretEnvFlag } from '../report/flags.ts';
import { exitCodeOf, printReport } from '../report/print.ts';
import { Progress } from '../report/progress.ts';
import { summaryOf } from '../report/text.ts';

export default defineCommand({
  operands: '[PATH... | -]',
  flags: {
    ...scopeFlags,
    ...formatFlag,
    ...quietFlag,
    ...secretEnvFlag,
    ...configFlag,
  },
  examples: ['sallyport scan fix.patch', 'sallyport scan --git origin/main..HEAD', 'git diff | sallyport scan -'],
  async run({ format, quiet, 'secret-env': secretNames, ...scope }, operands, io) {
    const { git, staged, config, exclude } = scope;
    if (git === '') throw new UserError('--git needs a range.', 'For example: --git origin/main..HEAD');
    const paths =
      operands.length === 0 && git === undefined && !staged ? ['.'] : operands.filter((path) => path !== '-');
    const signal = io.interruption();
    const content = operands.includes('-') ? addAbortSignal(signal, io.stdin) : undefined;
    const secrets = knownSecrets(secretNames, io.env);
    const progress = new Progress(io, signal);
    const ownCode = await ownCodeBelow(paths, io);
    const options = { ...scope, ownCode, paths, content, secrets, cwd: io.cwd, env: io.env, signal };
    const report = await scanWatched(options, (changes) => progress.watch(changes)).finally(() => progress.done());
    const leftOut = exclude ? `, leaving out ${exclude.join(', ')}` : '';
    const isUnset = config === undefined && git === undefined && !staged && report.findings.length > 0;
    const liftable = isUnset
      ? await (await import('../report/liftable.ts')).liftableIn(report, paths, io.cwd)
      : undefined;
    const verdict = `${summaryOf(report)} Read ${progress.examined}${leftOut}, by rules alone.${progress.binaries}`;
    const reason = "the files that are this version's own code, letter for letter, were compared and not scanned";
    const notes =
      ownCode.length > 0 ? [...(report.notes ?? []), { file: `${SETTINGS_FOLDER}/action`, reason }] : report.notes;
    const noted = notes?.map(({ file, reason }) => `Note: ${file}: ${reason}.`) ?? [];
    const summary = [...noted, ...(liftable ? [liftable.note] : []), verdict].join('\n');
    printReport(report, format, io, { summary, quiet, fields: { notes, liftable: liftable?.excepted } });
    return exitCodeOf(outcomeOf(report));
  },
});
