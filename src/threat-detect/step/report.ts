import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { EXIT } from '../../cli/command.ts';
import type { Detection } from '../../detect/detection.ts';
import { boundedResult, ENGINE_PREFIX, formatResult, type Result } from '../../detect/result.ts';
import { threatsIn, verdictFrom } from '../../detect/verdict.ts';
import { isGap } from '../../git/change.ts';
import { readFileSafely } from '../../read/open.ts';
import { reasonsFor } from '../reasons.ts';
import { clearResult, fullResultPath, replaceFile, resultOrCause } from '../result-files.ts';
import { RESULT_MARKER, statusLine } from '../status.ts';
import type { Layout } from './layout.ts';

const MAX_LOG_BYTES = 64 * 1024 * 1024;
/** A threat in the log of gh-aw's older, inline detector, perhaps inside a string of JSON. */
const LOGGED_THREAT = /THREAT_DETECTION_RESULT:[^}]*?"\s*:\s*true/;

/** Releases of gh-aw's detector before v0.5 refuse a result that has `warnings`, so there are none. */
async function writeResults(path: string, { warnings: _none, ...result }: Result): Promise<void> {
  await replaceFile(fullResultPath(path) ?? path, formatResult(result));
  // Reasons can quote an attacker, and the host uploads this file.
  await replaceFile(path, formatResult({ ...result, reasons: [] }));
}

/** The log of gh-aw's own detector, made so that its conclusion finds no verdict in it. */
function superseded(log: string): string {
  return log
    .replace(/^(?=.)/gm, ENGINE_PREFIX)
    .replaceAll('THREAT_DETECTION_', 'SUPERSEDED_')
    .replace(/[^\n]$/, '$&\n');
}

/**
 * Leaves the verdict where gh-aw's conclusion reads it: newer locks in the result file, older ones in the log. If gh-aw's
 * own detector has run, the worse of the two verdicts stands. `detection` is absent after an error.
 */
export async function reportToHost(
  detection: Detection | undefined,
  { result: path, log: logPath }: Layout,
): Promise<void> {
  const bytes = readFileSafely(logPath, { maxBytes: MAX_LOG_BYTES });
  const log = isGap(bytes) ? '' : bytes.toString();
  const found = resultOrCause(path);
  const theirs = typeof found === 'string' ? undefined : found;
  const hasRun = theirs !== undefined || log.trim() !== '' || (isGap(bytes) && bytes.cause === 'limit');
  const hasThreat = theirs ? threatsIn(theirs).length > 0 : LOGGED_THREAT.test(log);
  const outcome = detection?.outcome ?? 'failed';
  // Our "clean" must not cover up a failure of theirs, nor our failure their threat.
  if (outcome === 'clean' ? hasRun : outcome !== 'threat' && hasThreat) return;

  await mkdir(dirname(path), { recursive: true });
  if (!detection || outcome === 'incomplete' || outcome === 'failed') {
    for (const file of [path, fullResultPath(path) ?? path]) await clearResult(file);
    const reason = detection?.failure ? 'engine_error' : 'config_error';
    return replaceFile(logPath, `${superseded(log)}${statusLine({ reason, exit: EXIT.undecided })}\n`);
  }
  const verdict = verdictFrom((category) => detection[category] || theirs?.[category] === true);
  const full = hasThreat ? resultOrCause(fullResultPath(path) ?? path) : '';
  const reasons = [...reasonsFor(detection.findings), ...(typeof full === 'string' ? [] : full.reasons)];
  await writeResults(path, boundedResult(verdict, reasons, []));
  const status = statusLine({ reason: 'result_recorded', exit: outcome === 'threat' ? EXIT.blocked : EXIT.passed });
  await replaceFile(
    logPath,
    `${superseded(log)}${RESULT_MARKER}${JSON.stringify({ ...verdict, reasons: [] })}\n${status}\n`,
  );
}
