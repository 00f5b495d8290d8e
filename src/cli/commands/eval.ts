import { resolve } from 'node:path';
import type { Settings } from '../../config/schema.ts';
import { loadSettings } from '../../config/source.ts';
import { builtInCases, builtInReviews } from '../../ops/eval/built-in.ts';
import { type Case, FORMAT_ADVICE } from '../../ops/eval/case.ts';
import { loadCases } from '../../ops/eval/folder.ts';
import { evaluationOf, textOf } from '../../ops/eval/report.ts';
import { runCases, type Trial } from '../../ops/eval/run.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, EXIT, type FlagValues } from '../command.ts';
import { ENGINE_FLAGS, engineSettingsFrom, refuseModelFlags } from '../engine.ts';
import type { Io } from '../io.ts';
import { configFiles } from '../report/flags.ts';

const MAX_JOBS = 32;
const PROGRESS_INTERVAL_MS = 5000;
const FLAGS = {
  ...ENGINE_FLAGS,
  review: { type: 'boolean', help: 'Measure the review, on pull requests with planted faults and their clean twins' },
  'model-only': { type: 'boolean', help: 'Measure the model without the findings and leads of the rules' },
  only: { type: 'string', value: 'TEXT', multiple: true, help: 'Run only the cases whose name contains this' },
  jobs: { type: 'string', value: 'N', default: '1', help: 'Cases to run at once' },
  config: { type: 'string', value: 'FILE', help: 'Take the [engine] and [review] settings from this file' },
  format: { type: 'string', choices: ['text', 'json'], default: 'text', help: 'How to print the result' },
} as const;

type Flags = FlagValues<typeof FLAGS>;

async function engineIn(flags: Flags, table: Settings['engine'] | undefined): Promise<Trial['engine']> {
  const { engine: name } = flags;
  if (!name || name === 'none') {
    refuseModelFlags(flags);
    if (!flags['model-only']) return undefined;
    throw new UserError('--model-only needs an engine.', 'Name one with --engine.');
  }
  return { ...(await engineSettingsFrom(flags, table)), name };
}

function jobsIn({ jobs }: Flags): number {
  if (/^[1-9]\d*$/.test(jobs) && Number(jobs) <= MAX_JOBS) return Number(jobs);
  throw new UserError(`--jobs cannot be "${jobs}".`, `Give a whole number from 1 to ${MAX_JOBS}.`);
}

function casesFor(path: string | undefined, { only = [''], review = false }: Flags, io: Io): Case[] {
  if (path === '') throw new UserError('An empty path names nothing.', 'Check the variable that holds it.');
  const builtIn = review ? builtInReviews : builtInCases;
  const found = path === undefined ? builtIn() : loadCases(resolve(io.cwd, path));
  const all = found.filter((given) => 'pull' in given === review);
  if (all.length === 0 && found.length > 0) {
    throw new UserError(
      `${path} has only cases for ${review ? 'detect' : 'the review'}.`,
      `${review ? 'Leave out' : 'Add'} --review.`,
    );
  }
  if (all.length === 0) throw new UserError(`There are no cases in ${path}.`, FORMAT_ADVICE);
  const chosen = all.filter(({ name }) => only.some((part) => name.includes(part)));
  if (chosen.length > 0) return chosen;
  throw new UserError(`No case has "${only.join('" or "')}" in its name.`, `Names look like ${all[0]?.name}.`);
}

function progressTo({ stderr }: Io, total: number): Trial['onResult'] {
  let shown = Date.now();
  return (done) => {
    if (Date.now() - shown < PROGRESS_INTERVAL_MS) return;
    shown = Date.now();
    stderr.write(`Evaluated ${done} of ${total} cases\n`);
  };
}

export default defineCommand({
  operands: '[DIR]',
  flags: FLAGS,
  examples: [
    'sallyport eval',
    'sallyport eval --engine anthropic --model-only --jobs 4',
    'sallyport eval --review --engine anthropic --config .github/sallyport/config.toml',
    'sallyport eval my-cases --engine claude --format json',
  ],
  async run(flags, [path, ...surplus], io) {
    if (surplus.length > 0) throw new UserError('Only one folder can be named.', 'Put the cases under one folder.');
    const cases = casesFor(path, flags, io);
    const settings = flags.config === undefined ? undefined : await loadSettings(configFiles(flags.config, io.cwd));
    const engine = await engineIn(flags, settings?.engine);
    const modelOnly = flags['model-only'] ?? false;
    const results = await runCases(cases, {
      env: io.env,
      signal: io.interruption(),
      engine,
      modelOnly,
      review: settings?.review,
      jobs: jobsIn(flags),
      onResult: progressTo(io, cases.length),
    });
    const subject = {
      engine: engine?.name ?? 'none',
      model: engine?.model || undefined,
      rules: !modelOnly,
      review: flags.review,
    };
    const evaluation = evaluationOf(subject, results, cases.length);
    io.stdout.write(flags.format === 'json' ? `${JSON.stringify(evaluation, null, 2)}\n` : textOf(evaluation));
    return evaluation.not_run > 0 || evaluation.scores.all.missing_verdicts?.count ? EXIT.undecided : EXIT.passed;
  },
});
