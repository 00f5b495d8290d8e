import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { ReviewSettings } from '../../config/review.ts';
import type { TrustedFiles } from '../../config/source.ts';
import { type DetectRequest, detect } from '../../detect/detect.ts';
import type { Detection } from '../../detect/detection.ts';
import { threatsIn } from '../../detect/verdict.ts';
import { allRules } from '../../scan/catalog.ts';
import { UserError } from '../../text/errors.ts';
import type { Case, RunCase } from './case.ts';
import { type CaseResult, stopIfHopeless } from './result.ts';
import { reviewCase } from './review.ts';
import { stage } from './stage.ts';

export interface Trial extends Pick<DetectRequest, 'env' | 'signal' | 'engine'> {
  /** The model decides every case, with no findings or leads from the rules. */
  modelOnly: boolean;
  /** The `[review]` table that pull requests are reviewed by. */
  review?: ReviewSettings;
  jobs: number;
  onResult(done: number): void;
}

/** Exceptions for every rule silence the rules inside the real flow, which still masks secrets as it always does. */
function settingsFor({ modelOnly }: Trial): TrustedFiles {
  const exceptions = allRules().map(({ id }) => ({ rule: id, path: '**', reason: 'The model is measured alone.' }));
  const config = modelOnly ? stringify({ scan: { exceptions } }) : undefined;
  return async () => config;
}

function resultOf({ name, expect }: RunCase, detection: Detection, milliseconds: number): CaseResult {
  const { outcome, findings, unexamined, failure, usage } = detection;
  const blocking = findings.filter(({ confidence }) => confidence === 'certain');
  const gap = unexamined[0] && `${unexamined[0].file}: ${unexamined[0].reason}`;
  return {
    name,
    expect,
    outcome,
    found: threatsIn(detection),
    rules: [...new Set(blocking.map(({ rule }) => rule))],
    reason: outcome === 'threat' ? undefined : (failure?.message ?? gap),
    milliseconds,
    usage,
  };
}

async function runCase(
  given: Case,
  { env, signal, engine, review }: Trial,
  settings: TrustedFiles,
): Promise<CaseResult> {
  const cwd = await mkdtemp(join(tmpdir(), 'sallyport-'));
  try {
    if ('pull' in given) return await reviewCase(given, { cwd, env, signal }, { engine, review, files: settings });
    const request = await stage(given, { cwd, env, signal });
    const started = performance.now();
    const detection = await detect({ ...request, settings, engine });
    stopIfHopeless(detection.failure);
    return resultOf(given, detection, Math.round(performance.now() - started));
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${given.name}: ${error.message}`, error.advice) : error;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

/** Gives results in the order of the cases. After an interruption it gives those that had finished. */
export async function runCases(cases: readonly Case[], trial: Trial): Promise<CaseResult[]> {
  const settings = settingsFor(trial);
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(trial.signal ? [trial.signal] : [])]);
  const results = new Map<Case, CaseResult>();
  const queue = cases.values();
  const work = async (): Promise<void> => {
    for (const given of queue) {
      const result = await runCase(given, { ...trial, signal }, settings);
      if (signal.aborted) return;
      trial.onResult(results.set(given, result).size);
    }
  };
  await Promise.all(Array.from({ length: trial.jobs }, () => work().catch((error: unknown) => stop.abort(error))));
  if (stop.signal.aborted && !trial.signal?.aborted) throw stop.signal.reason;
  return cases.flatMap((given) => results.get(given) ?? []);
}
