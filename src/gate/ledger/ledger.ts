import { appendFileSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { digestOf } from '../../text/digest.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import type { Target } from '../actions.ts';
import { withLock } from './lock.ts';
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
  usage?: LedgerRecord['usage'];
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
  /** An editor may have dropped the last one, and the next record would join that line. */
  #lacksLineBreak = false;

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
    // This refuses a file that is too large, before the lock is taken.
    await readLedgerFile(file);
    this.#takeIn(
      file,
      withLock(file, () => this.#unread(file)),
    );
    this.#file = file;
  }

  /** Other runs may share the file. Each record goes on from the last one there, whoever wrote it. */
  add(entry: Entry): void {
    const file = this.#file;
    if (file === undefined) this.#add(entry);
    else {
      withLock(file, () => {
        this.#takeIn(file, this.#unread(file));
        this.#add(entry);
      });
    }
  }

  /** What has been added to the file since this run last saw it. */
  #unread(file: string): string {
    const { size } = statSync(file);
    if (size === this.#size) return '';
    if (size < this.#size) throw new UserError(`${file} has lost records since this run began.`, 'Name another file.');
    const text = readFileSync(file)
      .toString('utf8', this.#size)
      .replace(/^\ufeff/, '');
    this.#size = size;
    return text;
  }

  #takeIn(file: string, text: string): void {
    if (text === '') return;
    const { records, problem } = verifyLedger(text, undefined, this.records);
    if (problem)
      throw new UserError(`${file} is not a sound ledger. ${problem}`, 'Move it aside, or name another file.');
    for (const record of records.slice(this.records.length)) this.records.push(record);
    this.#lacksLineBreak = !text.endsWith('\n');
  }

  #add({ action, target, outcome, content, usage, accountable = this.#origin.accountable }: Entry): void {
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
      ...(usage && { usage }),
      prev: this.tip ?? null,
    } as const;
    const record = recordSchema.parse({ ...fields, hash: hashOf(fields) });
    if (this.#file) this.#append(this.#file, (this.#lacksLineBreak ? '\n' : '') + toLine(record));
    this.#lacksLineBreak = false;
    this.records.push(record);
  }

  /** Half a record on a full disk would break the chain for good. */
  #append(file: string, line: string): void {
    try {
      appendFileSync(file, line);
    } catch (error) {
      truncateSync(file, this.#size);
      throw new UserError(`A record cannot be added to ${file}: ${messageOf(error)}`, 'Make room, and run this again.');
    }
    this.#size += Buffer.byteLength(line);
  }
}
