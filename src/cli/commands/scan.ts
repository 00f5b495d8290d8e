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
    'pre-commit': { type: 'boolean', help: 'For that framework: its range, or the staged changes and each other PATH' },
    ...formatFlag,
    ...quietFlag,
    ...secretEnvFlag,
    ...configFlag,
  },
  examples: ['sallyport scan fix.patch', 'sallyport scan --git origin/main..HEAD', 'git diff | sallyport scan -'],
  async run({ format, quiet, 'secret-env': secretNames, 'pre-commit': isFramework, ...flags }, operands, io) {
    const named = operands.length === 0 && flags.git === undefined && !flags.staged ? ['.'] : operands;
    const chosen = isFramework ? await (await import('../pre-commit.ts')).preCommitScope(operands, io) : undefined;
    const scope = { ...flags, paths: named.filter((path) => path !== '-'), ...chosen };
    const { git, staged, config, exclude, paths } = scope;
    if (git === '') throw new UserError('--git needs a range.', 'For example: --git origin/main..HEAD');
    const signal = io.interruption();
    const content = operands.includes('-') ? addAbortSignal(signal, io.stdin) : undefined;
    const secrets = knownSecrets(secretNames, io.env);
    const progress = new Progress(io, signal);
    const ownCode = await ownCodeBelow(paths, io);
    const options = { ...scope, ownCode, content, secrets, cwd: io.cwd, env: io.env, signal };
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
