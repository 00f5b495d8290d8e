import { type Outcome, outcomeOf, type Report } from '../../scan/finding.ts';
import { logLine } from '../../text/log.ts';
import { EXIT } from '../command.ts';
import type { Io } from '../io.ts';
import { reportAsAnnotations } from './annotations.ts';
import type { Format } from './flags.ts';
import { reportAsSarif } from './sarif.ts';
import { paintFor, reportAsText, summaryOf } from './text.ts';

interface Extras {
  /** Stand beside the report's own fields in JSON. */
  fields?: Record<string, unknown>;
  /** Replaces the last line of text and of annotations. */
  summary?: string;
  /** Leaves out the warnings, which the summary still counts. */
  quiet?: boolean;
}

export function exitCodeOf(outcome: Outcome): number {
  return { clean: EXIT.passed, threat: EXIT.blocked, incomplete: EXIT.undecided, failed: EXIT.undecided }[outcome];
}

/** JSON is read in logs and terminals too, so whatever they would obey or hide is escaped. */
export function asJson(value: unknown): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const unsafe = /#(?=#\[)|[\x7f-\x9f\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]|\udb40[\udc00-\udfff]/g;
  return `${JSON.stringify(value, null, 2).replace(unsafe, (found) => found.split('').map(escapeUnit).join(''))}\n`;
}

function render(report: Report, format: Format, io: Pick<Io, 'stdout' | 'env'>, { fields, summary }: Extras): string {
  const { findings, unexamined, excepted, capabilities } = report;
  if (format === 'json')
    return asJson({ ...fields, findings, unexamined, ...(excepted && { excepted }), capabilities });
  if (format === 'sarif') return asJson(reportAsSarif(report));
  const lastLines = (summary ?? summaryOf(report)).split('\n').map(logLine).join('\n');
  if (format === 'github') return `${[...reportAsAnnotations(report)].join('')}${lastLines}\n`;
  const paint = paintFor(io);
  const style = ({ clean: summary ? 'strong' : 'passed', threat: 'error', incomplete: 'warning' } as const)[
    outcomeOf(report)
  ];
  return `${[...reportAsText(report, paint)].join('')}${paint(style, lastLines)}\n`;
}

export function printReport(report: Report, format: Format, io: Pick<Io, 'stdout' | 'env'>, extras: Extras = {}): void {
  const findings = extras.quiet
    ? report.findings.filter(({ confidence }) => confidence === 'certain')
    : report.findings;
  io.stdout.write(render({ ...report, findings }, format, io, extras));
}
