import { readFile, stat } from 'node:fs/promises';
import { decodeText } from '../../text/decode.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import { parseStrictJson } from '../../text/json.ts';
import { DIGEST, hashOf, LEDGER_SCHEMA, type LedgerRecord, recordSchema } from './record.ts';

/** @limit A ledger file, which then holds about 90,000 records | An error. */
const MAX_LEDGER_BYTES = 50_000_000;

export interface Verification {
  /** Those before the first problem. */
  records: LedgerRecord[];
  problem?: string;
}

interface Line {
  number: number;
  value: { schema?: unknown; seq?: unknown } | null;
}

function parseLines(text: string): Line[] {
  return text.split('\n').flatMap((line, at) => {
    if (line.trim() === '') return [];
    try {
      return [{ number: at + 1, value: parseStrictJson(line) as Line['value'] }];
    } catch {
      return [{ number: at + 1, value: null }];
    }
  });
}

function refuseLaterVersion(schema: unknown): void {
  if (typeof schema !== 'string' || schema === LEDGER_SCHEMA || !/^sallyport\/ledger\/v\d{1,4}$/.test(schema)) return;
  throw new UserError(`This release cannot read ledgers of the format ${schema}.`, 'Update Sallyport.');
}

/** What is wrong with a sound record that should follow `before`. */
function misplacement(
  record: LedgerRecord,
  before: readonly LedgerRecord[],
  lines: readonly Line[],
): string | undefined {
  const expected = before.length + 1;
  if (record.seq < expected) return `record ${record.seq} appears again where record ${expected} belongs.`;
  if (record.seq > expected) {
    const later = lines.find(({ value }) => value?.seq === expected);
    return later
      ? `record ${expected} is out of order; it is on line ${later.number}.`
      : `record ${expected} is missing.`;
  }
  if (record.prev === (before.at(-1)?.hash ?? null)) return undefined;
  return expected === 1
    ? 'record 1 was changed: it does not start a chain.'
    : `record ${expected - 1} or record ${expected} was changed and given a new hash: they do not link.`;
}

function tipProblem(records: readonly LedgerRecord[], tip: string): string | undefined {
  const match = records.find(({ hash }) => hash === tip);
  if (!match)
    return `The tip is not in the ledger: records after record ${records.length} are missing, or it was rewritten.`;
  return match.seq < records.length ? `The tip is record ${match.seq}: the records after it are unproven.` : undefined;
}

/** A tip as people paste it, with or without its prefix. */
export function parseTip(typed: string): string {
  const tip = `sha256:${typed
    .trim()
    .toLowerCase()
    .replace(/^sha256:/, '')}`;
  if (DIGEST.test(tip)) return tip;
  throw new UserError(
    'The tip is not a hash.',
    'Copy the 64 hexadecimal digits that the run printed as its ledger tip.',
  );
}

/** Finds the first record that was changed, lost or moved. Only a tip from elsewhere can show a lost tail. `earlier` are the records before the text. */
export function verifyLedger(text: string, tip?: string, earlier: readonly LedgerRecord[] = []): Verification {
  const lines = parseLines(text);
  const records = [...earlier];
  for (const { number, value } of lines) {
    refuseLaterVersion(value?.schema);
    const record = recordSchema.safeParse(value).data;
    const broken = (problem: string): Verification => ({ records, problem: `Line ${number}: ${problem}` });
    if (!record) return broken(`record ${records.length + 1} was changed or cut: it is not a ledger record.`);
    if (record.hash !== hashOf(record))
      return broken(`record ${records.length + 1} was changed: its hash does not match.`);
    const problem = misplacement(record, records, lines);
    if (problem) return broken(problem);
    records.push(record);
  }
  return { records, problem: tip === undefined ? undefined : tipProblem(records, tip) };
}

export async function readLedgerFile(file: string): Promise<string> {
  let bytes: Buffer | undefined;
  try {
    if ((await stat(file)).size <= MAX_LEDGER_BYTES) bytes = await readFile(file);
  } catch (error) {
    throw new UserError(
      `The ledger cannot be read: ${messageOf(error)}`,
      'Name the file that a stage wrote with --ledger.',
    );
  }
  if (!bytes) throw new UserError(`${file} is larger than 50 MB.`, 'Keep one ledger for each run.');
  return decodeText(bytes);
}
