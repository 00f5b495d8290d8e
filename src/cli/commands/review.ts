import { resolve } from 'node:path';
import { loadSettings } from '../../config/source.ts';
import { isGap } from '../../git/change.ts';
import { Repository } from '../../git/repository.ts';
import { readFileSafely } from '../../read/open.ts';
import { findingsOf, type Review, stateOf, unexaminedOf } from '../../review/result.ts';
import { reviewChange } from '../../review/review.ts';
import { coverageOf, headlineOf } from '../../review/wording.ts';
import { decodeText } from '../../text/decode.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, EXIT, type FlagValues } from '../command.ts';
import { ENGINE_FLAGS, engineFrom } from '../engine.ts';
import type { Io } from '../io.ts';
import { readPiped } from '../piped.ts';
import { configFiles, configFlag, formatFlag } from '../report/flags.ts';
import { printReport } from '../report/print.ts';
import { problemLines } from '../review.ts';

const MAX_BODY_BYTES = 1024 * 1024;
const EXIT_OF_STATE = { success: EXIT.passed, failure: EXIT.blocked, error: EXIT.undecided, pending: EXIT.undecided };

const FLAGS = {
  git: { type: 'string', value: 'RANGE', help: 'The commits of the pull request, such as origin/main..HEAD' },
  body: { type: 'string', value: 'FILE', help: 'Its description, or - for stdin' },
  title: { type: 'string', value: 'TEXT', help: 'Its title' },
  label: { type: 'string', value: 'NAME', multiple: true, help: 'A label that it will have, such as its lane' },
  author: { type: 'string', value: 'LOGIN', help: 'Who will open it, for no-reply addresses and admitted bots' },
  ...configFlag,
  ...formatFlag,
  ...ENGINE_FLAGS,
} as const;

type Flags = FlagValues<typeof FLAGS>;

async function readBody(path: string | undefined, io: Io): Promise<string> {
  if (path === undefined) return '';
  const bytes =
    path === '-'
      ? await readPiped(io.stdin, MAX_BODY_BYTES, 'Shorten the description.')
      : readFileSafely(resolve(io.cwd, path), { maxBytes: MAX_BODY_BYTES });
  if (isGap(bytes)) throw new UserError(`Cannot read ${path}: ${bytes.reason}.`, 'Check the path after --body.');
  return decodeText(bytes);
}

async function reviewRange(repository: Repository, flags: Flags, io: Io): Promise<Review> {
  const { base, head } = flags.git ? await repository.range(flags.git) : {};
  if (!base || !head) throw new UserError('The review needs a range with a base.', 'Add --git origin/main..HEAD.');
  const files = flags.config === undefined ? repository.filesAt(base) : configFiles(flags.config, io.cwd);
  const settings = await loadSettings(files);
  const { title = '', label: labels = [], author } = flags;
  const proposal = { title, body: await readBody(flags.body, io), labels, author };
  const engine = await engineFrom(flags, settings.engine, io);
  return reviewChange({ repository, base, head, settings, proposal }, { engine });
}

function summaryOf(review: Review, flags: Flags): string {
  const { problems = [], protectedFiles, opinion, model, failure } = review;
  const failed = (name: string): boolean => problems.some(({ check }) => check === name);
  return [
    ...problemLines(problems),
    failed('disclosure') && flags.body === undefined && 'Give the description with --body FILE.',
    failed('lane') && 'Give the lane that you expect with --label NAME.',
    ...protectedFiles.map(({ path }) => `needs human approval: ${path}`),
    ...(opinion?.summaries ?? []).map((summary) => summary.replace(/\s+/g, ' ')),
    failure && `${failure}${model ? ' With --engine none the rules work alone.' : ''}`,
    coverageOf(review),
    headlineOf(review),
  ]
    .filter(Boolean)
    .join('\n');
}

export default defineCommand({
  flags: FLAGS,
  examples: ['sallyport review --git origin/main..HEAD --body description.md --label fix'],
  async run(flags, _operands, io) {
    const repository = new Repository({ cwd: io.cwd, env: io.env });
    const review = await reviewRange(repository, flags, io).finally(() => repository.close());
    const { problems = [], protectedFiles, model, failure } = review;
    const state = stateOf(review);
    const fields = {
      state,
      intake: { passed: problems.length === 0, problems: problems.map(({ message, fix }) => `${message} ${fix}`) },
      protected: protectedFiles.map(({ path }) => path),
      engine: model?.use === 'asked' ? model.name : 'none',
      summary: `${headlineOf(review)} ${coverageOf(review)}`,
      failure,
    };
    const report = { findings: findingsOf(review), unexamined: unexaminedOf(review), excepted: review.excepted };
    printReport(report, flags.format, io, { fields, summary: summaryOf(review, flags) });
    return EXIT_OF_STATE[state];
  },
});
