import { relative, resolve } from 'node:path';
import { type CheckOptions, type CheckResult, checkRepository } from '../../check/check.ts';
import { locate, repositoryAround } from '../../check/locate.ts';
import { CONFIG_PATH, type TrustedFiles } from '../../config/source.ts';
import { checkoutAround } from '../../git/checkout.ts';
import { Repository } from '../../git/repository.ts';
import { outcomeOf } from '../../scan/finding.ts';
import { UserError } from '../../text/errors.ts';
import { logLine } from '../../text/log.ts';
import { counted } from '../../text/words.ts';
import { defineCommand, type FlagValues } from '../command.ts';
import type { Io } from '../io.ts';
import { configFiles, configFlag, formatFlag, quietFlag } from '../report/flags.ts';
import { liftableIn } from '../report/liftable.ts';
import { exitCodeOf, printReport } from '../report/print.ts';
import { summaryOf } from '../report/text.ts';
import { addSummary } from '../runner.ts';

const FLAGS = {
  format: { ...formatFlag.format, choices: [...formatFlag.format.choices, 'markdown'] },
  ...quietFlag,
  base: {
    type: 'string',
    value: 'REV',
    help: "Report only what the files have that this commit has not, and take exceptions from that commit's settings",
  },
  config: { ...configFlag.config, help: `Take exceptions from this file, not from DIR's ${CONFIG_PATH}` },
  online: {
    type: 'boolean',
    help: 'Also ask GitHub what would make a run of the installation fail; needs GITHUB_TOKEN and GITHUB_REPOSITORY',
  },
} as const;

/** On these events a job checks out the change, whose settings are its author's. */
const CHANGE_EVENT = /^(?:pull_request(?:_review|_review_comment)?|merge_group)$/;

interface Judged extends CheckResult {
  notes: string[];
}

/** In a pull request's run: the base branch's settings if it was fetched, and otherwise none. */
async function settingsOfBase(repository: Repository, root: string, { env }: Io): Promise<TrustedFiles> {
  const isKnown = env.GITHUB_BASE_REF && checkoutAround(root) === root;
  const base = isKnown ? await repository.find(`refs/remotes/origin/${env.GITHUB_BASE_REF}`) : undefined;
  return base ? repository.filesAt(base) : async () => undefined;
}

async function judge(location: string, { base, config, online }: FlagValues<typeof FLAGS>, io: Io): Promise<Judged> {
  const named = config === undefined ? undefined : configFiles(config, io.cwd);
  const github = online ? (await import('../stage.ts')).openStage(io).github : undefined;
  const options: CheckOptions = { settings: named, github, env: io.env };
  if (base === undefined && (named || !CHANGE_EVENT.test(io.env.GITHUB_EVENT_NAME ?? ''))) {
    return { ...(await checkRepository(location, options)), notes: [] };
  }
  const { root } = locate(location);
  const repository = new Repository({ cwd: root, env: io.env });
  try {
    if (base === undefined) {
      const result = await checkRepository(location, {
        ...options,
        settings: await settingsOfBase(repository, root, io),
      });
      return { ...result, notes: await liftable(result, io) };
    }
    const commit = await repository.resolve(base);
    const { checkChange } = await import('../../check/change.ts');
    const result = await checkChange(repository, commit, { github, settings: named ?? repository.filesAt(commit) });
    const left = `Left out, since ${base} has the same: ${counted(result.inherited, 'item')}. Run "sallyport check" for all.`;
    return { ...result, notes: [...(result.inherited > 0 ? [left] : []), ...(await liftable(result, io))] };
  } finally {
    await repository.close();
  }
}

async function liftable({ report, root }: CheckResult, io: Io): Promise<string[]> {
  const lifted = await liftableIn(report, [root], io.cwd);
  return lifted ? [lifted.note] : [];
}

function scopeOf({ root, workflows, flows }: CheckResult, online: boolean | undefined, io: Io): string {
  const above = relative(io.cwd, root);
  const place = /^\.\.(?:[/\\]\.\.)*$/.test(above) ? ` in ${above}` : '';
  const reach = online ? 'and its settings on GitHub' : 'but not its settings on GitHub (--online)';
  const installed = flows.length > 0 ? ` Checked the installation (${flows.join(', ')}), ${reach}.` : '';
  return `Read ${counted(workflows, 'workflow')}${place}.${installed} For general linting, use zizmor and actionlint.`;
}

export default defineCommand({
  operands: '[DIR]',
  flags: FLAGS,
  examples: [
    'sallyport check',
    'sallyport check ../project --format markdown',
    'sallyport check --base origin/main',
    'GITHUB_REPOSITORY=octo/project GITHUB_TOKEN=$(gh auth token) sallyport check --online',
  ],
  async run(flags, [directory = '.', ...others], io) {
    if (others.length > 0) throw new UserError('check takes one folder.', 'Run it once for each repository.');
    const { format, quiet, online } = flags;
    const folder = resolve(io.cwd, directory);
    // The folder that one happens to be in stands for its repository, whatever it holds itself.
    const result = await judge(folder === io.cwd ? (repositoryAround(folder) ?? folder) : folder, flags, io);
    const { report, paths, notes } = result;
    const summary = [...notes, `${summaryOf(report)} ${scopeOf(result, online, io)}`].join('\n');
    if (format === 'markdown' || io.env.GITHUB_STEP_SUMMARY) {
      const findings = report.findings.filter(({ confidence }) => !quiet || confidence === 'certain');
      const page = (await import('../../check/markdown.ts')).checkAsMarkdown({ ...report, findings }, paths, summary);
      await addSummary(io, page);
      if (format === 'markdown') io.stdout.write(page);
    }
    if (format !== 'markdown') printReport(report, format, io, { summary, quiet });
    if (format === 'json' || format === 'sarif') for (const note of notes) io.stderr.write(`${logLine(note)}\n`);
    return exitCodeOf(outcomeOf(report));
  },
});
