import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { link, rename, rm, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatResult, type Result } from '../detect/result.ts';
import type { Verdict } from '../detect/verdict.ts';
import type { Category } from '../scan/finding.ts';
import { codeOf } from '../text/errors.ts';
import { resultOrCause } from './result-files.ts';

export const REPORT_COMMAND = 'threat_detection_result';

const RECEIPT_WAIT_MS = 5000;
const RECEIPT_POLL_MS = 5;

export const eligibilityVariable = (category: Category): string =>
  `THREAT_DETECTION_ELIGIBLE_${category.toUpperCase()}`;

/** This file exists for as long as a detector is waiting for a verdict in the sink. */
const waitingMark = (sink: string): string => `${sink}.waiting`;

/** Writes a verdict whole, unless a valid one is there. Says whether it was the first. */
export async function record(sink: string, verdict: Verdict, reasons: string[]): Promise<boolean> {
  const draft = `${sink}.${randomUUID()}`;
  await writeFile(draft, formatResult({ ...verdict, reasons }), { mode: 0o600, flag: 'wx' });
  try {
    // Unlike a rename, a link never replaces, so only one of two simultaneous reports is recorded.
    await link(draft, sink);
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    if (typeof resultOrCause(sink) !== 'string') return false;
    await rename(draft, sink);
    return true;
  } finally {
    await rm(draft, { force: true });
  }
}

/** Holds the engine until the detector has the verdict, so that the engine has no moment in which to swap it. */
export async function awaitReceipt(sink: string): Promise<void> {
  const deadline = Date.now() + RECEIPT_WAIT_MS;
  while (existsSync(waitingMark(sink)) && Date.now() < deadline) await sleep(RECEIPT_POLL_MS);
}

/** The detector's end of a sink. It keeps the first well-formed verdict, whatever happens to the file afterwards. */
export async function listen(sink: string): Promise<() => Result | undefined> {
  await writeFile(waitingMark(sink), '');
  let kept: Result | undefined;
  return () => {
    const found = kept ?? resultOrCause(sink);
    if (typeof found === 'string') return undefined;
    kept = found;
    rmSync(waitingMark(sink), { force: true, recursive: true });
    return kept;
  };
}
