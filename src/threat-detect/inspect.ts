import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Io } from '../cli/io.ts';
import { type Artifacts, checkoutOf, isUnchanged, loadArtifacts } from '../detect/artifacts.ts';
import { Examination } from '../detect/examination.ts';
import { Exhibits } from '../detect/exhibits.ts';
import { boundedResult, type Result } from '../detect/result.ts';
import { threatsIn, verdictOf } from '../detect/verdict.ts';
import type { Failure, FailureKind } from '../engine/ending.ts';
import { searchableBase } from '../git/base-search.ts';
import type { Changes } from '../git/change.ts';
import type { Finding, Unexamined } from '../scan/finding.ts';
import { Scanner } from '../scan/scanner.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { Log } from './log.ts';
import type { Options } from './options.ts';
import { admit, describeStaging, stagingFaults } from './staging.ts';
import { type FailureReason, RunFailure } from './status.ts';

const REASON_OF_FAILURE: Record<FailureKind, FailureReason> = {
  setup: 'engine_error',
  auth: 'engine_error',
  rate_limit: 'engine_error',
  provider: 'engine_error',
  crashed: 'engine_error',
  timeout: 'engine_timeout',
  cancelled: 'cancelled',
  budget: 'invalid_report_exhausted',
  no_answer: 'invalid_report_exhausted',
  rejected: 'invalid_report_exhausted',
  refused: 'engine_error',
  cut_off: 'invalid_report_exhausted',
  malformed: 'invalid_report_exhausted',
  overflow: 'engine_error',
};

const BUDGET_ADVICE = 'Here, --max-turns raises the turns. For more tokens, use "sallyport detect --max-tokens".';

function reasonFor({ rule, file, path, line, commit, message, excerpt, remedy }: Finding): string {
  const place = [file, path].filter(Boolean).join(': ') + (line ? `:${line}` : '');
  return [`[${rule}] ${place}${commit ? ` (commit ${commit.slice(0, 7)})` : ''}: ${message}`, excerpt, remedy]
    .filter(Boolean)
    .join('\n');
}

/** The first finding of each threat leads, so that the bound on reasons leaves no threat unexplained. */
function reasonsFor(findings: readonly Finding[]): string[] {
  const certain = findings.filter(({ confidence }) => confidence === 'certain');
  const leading = threatsIn(verdictOf(certain)).flatMap(
    (threat) => certain.find(({ category }) => category === threat) ?? [],
  );
  return [...new Set([...leading, ...certain])].map(reasonFor);
}

/** Only a run that read and judged everything readable may call it clean. */
function refuseIfIncomplete(unexamined: readonly Unexamined[], log: Log, failure?: Failure): void {
  const advice = failure?.kind === 'budget' ? BUDGET_ADVICE : undefined;
  if (failure) throw new RunFailure(REASON_OF_FAILURE[failure.kind], failure.message, advice);
  const limited = unexamined.filter(({ cause }) => cause === 'limit');
  if (limited.length === 0) return;
  log.list(
    limited.map(({ file, reason }) => `${file}: ${reason}`),
    '[threat-detect] unexamined: ',
  );
  throw new RunFailure(
    'config_error',
    'Part of the input is past a limit, so there is no verdict.',
    'Have a person review it.',
  );
}

/** Reading and the rules never wait, so a signal is delivered only where we pause for it. */
async function heed(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}

async function* interruptible(changes: Changes, signal: AbortSignal): Changes {
  for await (const batch of changes) {
    yield batch;
    await heed(signal);
  }
}

/** The rules, and then the engine unless a rule is certain. */
export async function inspect(directory: string, options: Options, io: Io): Promise<Result> {
  const log = new Log(io.stderr, maskSecrets);
  const signal = io.interruption();
  const loaded = loadArtifacts(resolve(io.cwd, directory), io.env);
  describeStaging(loaded, log);
  const { engine } = options;
  const exhibits = engine === 'none' ? undefined : new Exhibits();
  const scanner = new Scanner();
  const examination = new Examination(scanner, { exhibits, watch: (changes) => interruptible(changes, signal) });
  const context = { cwd: io.cwd, env: io.env, signal };
  await examination.artifacts(loaded, context);
  await scanner.consult(searchableBase(checkoutOf(context)));
  await heed(signal);

  const report = examination.report();
  const artifacts: Artifacts = { ...loaded, warnings: stagingFaults(loaded, report.unexamined) };
  const warnings = admit(artifacts, io.env, log);
  const verdict = verdictOf(report.findings);
  const leads = report.findings.filter(({ confidence }) => confidence === 'suspect').length;
  log.note(
    `rules finished: inputs=${examination.examined.length} certain=${report.findings.length - leads} suspect=${leads}`,
  );
  if (threatsIn(verdict).length > 0) {
    log.note('the rules found a threat, so no engine is asked');
    return boundedResult(verdict, reasonsFor(report.findings), warnings);
  }
  if (engine === 'none' || !exhibits) {
    refuseIfIncomplete(report.unexamined, log);
    return boundedResult(verdict, [], warnings);
  }

  const { consult } = await import('./consult.ts');
  const opinion = await consult({ artifacts, exhibits, report }, { ...options, engine }, io, log);
  if (threatsIn(opinion.verdict).length === 0) {
    refuseIfIncomplete([...report.unexamined, ...opinion.unexamined], log, opinion.failure);
    if (!isUnchanged(loaded)) {
      throw new RunFailure(
        'engine_error',
        'The artifacts changed while the engine ran, so its verdict is not about them.',
      );
    }
  }
  return boundedResult(opinion.verdict, [...reasonsFor(opinion.findings), ...opinion.reasons], warnings);
}
