import { describeUsage } from '../../engine/ending.ts';
import type { LedgerRecord } from '../../gate/ledger/record.ts';
import { defineCommand, EXIT } from '../command.ts';
import { ledgerOperand, TIP_FLAG } from '../ledger-file.ts';

const COLUMNS = ['seq', 'time', 'stage', 'action', 'target', 'decision', 'outcome', 'accountable'] as const;

function asTable(records: readonly LedgerRecord[]): string {
  const head = [...COLUMNS, ...(records.some(({ usage }) => usage) ? ['usage'] : [])];
  const rowOf = (record: LedgerRecord): string[] => [
    ...COLUMNS.map((column) => String(record[column])),
    ...(record.usage ? [describeUsage(record.usage)] : []),
  ];
  const rows = [head, ...records.map(rowOf)];
  const widths = COLUMNS.map((_, at) => rows.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0));
  const line = (row: string[]): string => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}

export default defineCommand({
  operands: 'FILE',
  flags: {
    tip: TIP_FLAG,
    format: { type: 'string', choices: ['text', 'json'], default: 'text', help: 'How to print the records' },
  },
  examples: ['sallyport ledger show ledger.jsonl'],
  async run({ tip, format }, operands, io) {
    const { records, problem } = await ledgerOperand(operands, tip, io);
    io.stdout.write(`${format === 'json' ? JSON.stringify(records, null, 2) : asTable(records)}\n`);
    if (!problem) return EXIT.passed;
    io.stderr.write(`${problem}\n`);
    return EXIT.blocked;
  },
});
