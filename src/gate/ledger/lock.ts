import { mkdirSync, rmSync, statSync } from 'node:fs';
import { codeOf, UserError } from '../../text/errors.ts';

/** A lock is held for one append, or one reading. One this old belongs to a run that was killed. */
const STALE_MS = 10_000;
/** @limit Waiting for other runs to add their records to a ledger | An error. */
const MAX_WAIT_MS = 30_000;
const POLL_MS = 2;

function tryToTake(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - since > STALE_MS) rmSync(lock, { recursive: true, force: true });
    return false;
  }
}

/** Runs `work` while no other process does so for this file. It blocks, since a record is added in one step. */
export function withLock<Result>(file: string, work: () => Result): Result {
  const lock = `${file}.lock`;
  for (const deadline = Date.now() + MAX_WAIT_MS; !tryToTake(lock); ) {
    if (Date.now() > deadline)
      throw new UserError(`${file} stays locked by another run.`, `If none is running, remove ${lock}.`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
  try {
    return work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
