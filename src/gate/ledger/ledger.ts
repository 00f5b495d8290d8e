import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { digestOf } from '../../text/digest.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import type { Target } from '../actions.ts';
import { DECISIONS, hashOf, LEDGER_SCHEMA, type LedgerRecord, type Outcome, recordSchema, toLine } from './record.ts';
import { readLedgerFile, verifyLedger } from './verify.ts';

/** Who acts, who set the run off, and who answers for it. */
export type Origin = Pick<LedgerRecord, 'repository' | 'run' | 'stage' | 'identity' | 'actor' | 'accountable'>;

export interface Entry {
  /** A kind of action, or lower-case words for a decision that is no write, such as `override`. */
  action: string;
  target: Target | 'invalid';
  outcome: Outcome;
  /** Only its digest is kept. */
  content?: string;
  accountable?: string;
}

/** A hash chain of decisions and writes. A record reaches its file at once, so a crash loses none. */
export class Ledger {
  readonly records: LedgerRecord[] = [];
  readonly #origin: Origin;
  readonly #now: () => Date;
  #file: string | undefined;
  /** Of the file, as this run left it. */
  #size = 0;

  constructor(origin: Origin, now: () => Date) {
    this.#origin = origin;
    this.#now = now;
  }

  get tip(): string | undefined {
    return this.records.at(-1)?.hash;
  }

  /** Keeps the ledger in a file, after whatever an earlier stage or attempt left there. Call it before `add`. */
  async continueIn(file: string): Promise<void> {
    await mkdir(dirname(file), { recursive: true });
    await appendFile(file, '');
    const text = await readLedgerFile(file);
    const { records, problem } = verifyLedger(text);
    if (problem)
      throw new UserError(`${file} is not a sound ledger. ${problem}`, 'Move it aside, or name another file.');
    // An editor may have dropped the last line break, and the next record would join that line.
    if (text !== '' && !text.endsWith('\n')) await appendFile(file, '\n');
    for (const record of records) this.records.push(record);
    this.#file = file;
    this.#size = statSync(file).size;
  }

  add({ action, target, outcome, content, accountable = this.#origin.accountable }: Entry): void {
    const fields = {
      schema: LEDGER_SCHEMA,
      seq: this.records.length + 1,
      time: this.#now().toISOString(),
      ...this.#origin,
      accountable,
      action,
      target,
      decision: DECISIONS[outcome],
      outcome,
      digest: content === undefined ? null : digestOf(content),
      prev: this.tip ?? null,
    } as const;
    const record = recordSchema.parse({ ...fields, hash: hashOf(fields) });
    if (this.#file) this.#append(this.#file, toLine(record));
    this.records.push(record);
  }

  /** Another run's record, or half of one on a full disk, would break the chain for good. */
  #append(file: string, line: string): void {
    if (statSync(file).size !== this.#size) {
      throw new UserError(`Another run is writing to ${file}.`, 'Give each run a ledger of its own.');
    }
    try {
      appendFileSync(file, line);
    } catch (error) {
      truncateSync(file, this.#size);
      throw new UserError(`A record cannot be added to ${file}: ${messageOf(error)}`, 'Make room, and run this again.');
    }
    this.#size += Buffer.byteLength(line);
  }
}
