import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Io } from '../cli/io.ts';
import { type Artifacts, checkoutOf, isUnchanged, loadArtifacts } from '../detect/artifacts.ts';
import { baseOf } from '../detect/detect.ts';
import { Examination } from '../detect/examination.ts';
import { Exhibits } from '../detect/exhibits.ts';
import { boundedResult, type Result } from '../detect/result.ts';
import { threatsIn, verdictOf } from '../detect/verdict.ts';
import type { Failure, FailureKind } from '../engine/ending.ts';
import { searchableBase } from '../git/base-search.ts';
import type { Changes } from '../git/change.ts';
import { exceptedInWords, type Unexamined } from '../scan/finding.ts';
import { Scanner } from '../scan/scanner.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { loadScanSettings } from '../scan/settings.ts';
import { Log } from './log.ts';
import type { Options } from './options.ts';
import { reasonsFor } from './reasons.ts';
import { admit, describeStaging, refuseIfUnread, stagingFaults } from './staging.ts';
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

/** Only a run that read and judged everything readable may call it clean. */
function refuseIfIncomplete(unexamined: readonly Unexamined[], log: Log, failure?: Failure): void {
  const limited = unexamined.filter(({ cause }) => cause === 'limit');
  log.list(
    limited.map(({ file, reason }) => `${file}: ${reason}`),
    '[threat-detect] unexamined: ',
  );
  const advice = failure?.kind === 'budget' ? BUDGET_ADVICE : undefined;
  if (failure) throw new RunFailure(REASON_OF_FAILURE[failure.kind], failure.message, advice);
  if (limited.length === 0) return;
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
  const signal = io.interruption();
  const context = { cwd: io.cwd, env: io.env, signal };
  const settings = await loadScanSettings(options.settings, { base: baseOf(context) });
  const secrets = settings.shapes;
  const log = new Log(io.stderr, (text) => maskSecrets(text, secrets));
  const loaded = loadArtifacts(resolve(io.cwd, directory), io.env);
  describeStaging(loaded, log);
  const { engine } = options;
  const exhibits = engine === 'none' ? undefined : new Exhibits(settings.exceptions);
  const scanner = new Scanner({ ...settings, signal });
  const examination = new Examination(scanner, { exhibits, watch: (changes) => interruptible(changes, signal) });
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
  if (report.excepted) log.note(exceptedInWords(report));
  if (threatsIn(verdict).length > 0) {
    log.note('the rules found a threat, so no engine is asked');
    return boundedResult(verdict, reasonsFor(report.findings), warnings);
  }
  if (engine === 'none' || !exhibits) {
    refuseIfUnread(loaded, report.unexamined, io.env);
    refuseIfIncomplete(report.unexamined, log);
    return boundedResult(verdict, [], warnings);
  }

  const { consult } = await import('./consult.ts');
  const opinion = await consult({ artifacts, exhibits, report, secrets }, { ...options, engine }, io, log);
  if (threatsIn(opinion.verdict).length === 0) {
    refuseIfUnread(loaded, report.unexamined, io.env);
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
