import { resolve } from 'node:path';
import { parse } from 'smol-toml';
import { CONFIG_PATH, settingsFrom } from '../../config/source.ts';
import { findDefaultBranch } from '../../git/default-branch.ts';
import { Repository } from '../../git/repository.ts';
import { EMPTY_RANGE } from '../../read/git.ts';
import { readText } from '../../read/text.ts';
import { findingsOf, type Review, spentOn, stateOf, unexaminedOf } from '../../review/result.ts';
import { reviewChange } from '../../review/review.ts';
import type { Subject } from '../../review/subject.ts';
import { coverageOf, headlineOf } from '../../review/wording.ts';
import { describeCapabilities } from '../../scan/capabilities.ts';
import type { Finding } from '../../scan/finding.ts';
import { decodeText } from '../../text/decode.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, EXIT, type FlagValues } from '../command.ts';
import { ENGINE_FLAGS, engineFrom } from '../engine.ts';
import type { Io } from '../io.ts';
import { readPiped } from '../piped.ts';
import { configFiles, configFlag, formatFlag } from '../report/flags.ts';
import { printReport } from '../report/print.ts';
import { problemLines } from '../review.ts';

const ACTIONS_LOGIN = 'github-actions[bot]';
/** @limit The description that `review --body` reads | An error. */
const MAX_BODY_BYTES = 1024 * 1024;
const EXIT_OF_STATE = { success: EXIT.passed, failure: EXIT.blocked, error: EXIT.undecided, pending: EXIT.undecided };

const FLAGS = {
  git: {
    type: 'string',
    value: 'RANGE',
    help: 'The commits to review; by default, this branch against the default one',
  },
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
  if (path === '-') return decodeText(await readPiped(io.stdin, MAX_BODY_BYTES, 'Shorten the description.'));
  const advice = 'Check the path after --body.';
  return readText(resolve(io.cwd, path), { name: path, advice, maxBytes: MAX_BODY_BYTES });
}

async function currentBranch(repository: Repository): Promise<{ base: string; head: string }> {
  const head = await repository.resolve('HEAD');
  const main = await findDefaultBranch(repository);
  if (!main) throw new UserError('The default branch was not found.', 'Name it, as in --git develop..HEAD.');
  if ((await repository.mergeBase(main.commit, head)) !== head) return { base: main.commit, head };
  throw new UserError(
    `This branch has no commit that ${main.name} lacks.`,
    'Commit the change, or name a range with --git.',
  );
}

async function subjectOf(repository: Repository, flags: Flags, io: Io): Promise<Subject> {
  const { base, head } = flags.git === undefined ? await currentBranch(repository) : await repository.range(flags.git);
  if (!base) throw new UserError('The review needs a range with a base.', 'Write it as --git origin/main..HEAD.');
  const files = flags.config === undefined ? repository.filesAt(base) : configFiles(flags.config, io.cwd);
  const text = (await files(CONFIG_PATH)) ?? '';
  const settings = await settingsFrom(text, files);
  const { title = '', label: labels = [], author } = flags;
  const proposal = { title, body: await readBody(flags.body, io), labels, author, isOurs: author === ACTIONS_LOGIN };
  const skipsIntake = flags.body === undefined && !('review' in parse(text));
  return { repository, base, head, mergeBase: await repository.mergeBase(base, head), settings, proposal, skipsIntake };
}

async function reviewLocally(repository: Repository, flags: Flags, io: Io): Promise<[Review, Subject]> {
  const subject = await subjectOf(repository, flags, io);
  return [await reviewChange(subject, { engine: await engineFrom(flags, subject.settings.engine, io) }), subject];
}

/** Without what only a later review needs, and with the fix only where it is safe to offer. */
function printedFindings(review: Review): (Finding & { suggestion?: string })[] {
  return findingsOf(review).map(
    ({ quote: _quote, side: _side, cause: _cause, causes: _causes, fix: _fix, ...finding }) => {
      const comment = review.comments?.find(({ fingerprints }) => fingerprints[0] === finding.fingerprint);
      return { ...finding, suggestion: comment?.suggestion };
    },
  );
}

function summaryOf(review: Review, flags: Flags): string {
  const { problems = [], protectedFiles, opinion, model, failure } = review;
  const failed = (name: string): boolean => problems.some(({ check }) => check === name);
  return [
    ...problemLines(problems),
    failed('disclosure') && flags.body === undefined && 'Give the description with --body FILE.',
    failed('lane') && 'Give the lane that you expect with --label NAME.',
    ...describeCapabilities(review.capabilities ?? []),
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
  examples: ['sallyport review', 'sallyport review --git origin/main..HEAD --body description.md --label fix'],
  async run(flags, _operands, io) {
    const repository = new Repository({ cwd: io.cwd, env: io.env });
    const [review, { skipsIntake, head, mergeBase }] = await reviewLocally(repository, flags, io).finally(() =>
      repository.close(),
    );
    const { problems = [], protectedFiles, model, failure } = review;
    const state = stateOf(review);
    const fields = {
      state,
      intake: {
        passed: problems.length === 0,
        skipped: skipsIntake,
        problems: problems.map(({ message, fix }) => `${message} ${fix}`),
      },
      protected: protectedFiles.map(({ path }) => path),
      engine: model?.use === 'asked' ? model.name : 'none',
      summary: `${headlineOf(review)} ${coverageOf(review)}`,
      failure,
      capabilities: review.capabilities,
      usage: spentOn(review),
    };
    const report = { findings: printedFindings(review), unexamined: unexaminedOf(review), excepted: review.excepted };
    const notes = head === mergeBase ? [{ file: flags.git, reason: EMPTY_RANGE }] : undefined;
    const summary = (notes ? `Note: ${flags.git}: ${EMPTY_RANGE}.\n` : '') + summaryOf(review, flags);
    printReport(report, flags.format, io, { fields: { ...fields, notes }, summary });
    return EXIT_OF_STATE[state];
  },
});
