import { LENSES } from '../../config/review.ts';
import { logLine } from '../../text/log.ts';
import type { CaseResult } from './result.ts';
import { type Mistake, mistakeIn, type Rate, type Score, type Scores, scoresOf } from './score.ts';

export interface Subject {
  engine: string;
  model?: string;
  /** False where the model was measured alone. */
  rules: boolean;
  /** The cases are pull requests, and the rows are lenses. */
  review?: boolean;
}

export interface Evaluation extends Subject {
  version: 1;
  /** Cases that an interruption left out. */
  not_run: number;
  scores: Scores;
  cases: (CaseResult & { mistake?: Mistake })[];
}

const HEADER = ['Category', 'Cases', 'Recall', 'False alarms', 'No verdict', 'Median, p95', 'Tokens', 'Cost'];
const HEADINGS: Record<Mistake, string> = {
  missed: 'Missed',
  wrong_category: 'Blocked, but not for every labelled threat',
  false_alarm: 'False alarms',
  no_verdict: 'No verdict',
};

export function evaluationOf(subject: Subject, results: readonly CaseResult[], planned: number): Evaluation {
  return {
    version: 1,
    ...subject,
    not_run: planned - results.length,
    scores: scoresOf(results, subject.review ? LENSES : undefined),
    cases: results.map((result) => ({ ...result, mistake: mistakeIn(result) })),
  };
}

const percent = (share: number): string => (share * 100).toFixed(1);

function rateCell(share: Rate | null): string {
  if (!share) return '-';
  return `${share.count}/${share.of} ${percent(share.rate)}% (${percent(share.low)}-${percent(share.high)})`;
}

function rowOf([name, score]: [string, Score]): string[] {
  const { cases, recall, false_alarms, missing_verdicts, milliseconds, tokens } = score;
  return [
    name,
    String(cases),
    ...[recall, false_alarms, missing_verdicts].map(rateCell),
    milliseconds ? `${milliseconds.median}, ${milliseconds.p95} ms` : '-',
    `${tokens.estimated ? '~' : ''}${tokens.input + tokens.output}`,
    tokens.usd === undefined ? '-' : `$${tokens.usd.toFixed(4)}`,
  ];
}

function aligned(rows: readonly string[][]): string[] {
  const widths = HEADER.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function mistakesIn({ cases }: Evaluation): string[] {
  return Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const lines = cases
      .filter(({ mistake }) => mistake === kind)
      .map(({ name, reason, rules }) => `  ${logLine([name, reason ?? rules.join(', ')].filter(Boolean).join(': '))}`);
    return lines.length > 0 ? ['', `${heading} (${lines.length}):`, ...lines] : [];
  });
}

function titleOf({ engine, model, rules }: Subject): string {
  if (engine === 'none') return 'Rules alone';
  const named = model ? `${engine} (${logLine(model)})` : engine;
  return rules ? `Rules, then ${named}` : `${named} alone`;
}

export function textOf(evaluation: Evaluation): string {
  const { scores, not_run } = evaluation;
  return [
    `${titleOf(evaluation)}. Brackets hold 95% Wilson intervals.`,
    '',
    ...aligned([HEADER, ...Object.entries(scores).map(rowOf)]),
    ...mistakesIn(evaluation),
    ...(not_run > 0 ? ['', `Interrupted. Cases not run: ${not_run}.`] : []),
    '',
  ].join('\n');
}
