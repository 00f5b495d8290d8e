import type { Detection } from '../../detect/detection.ts';
import { threatsIn } from '../../detect/verdict.ts';
import { describeUsage } from '../../engine/ending.ts';
import { logLine } from '../../text/log.ts';
import type { Io } from '../io.ts';
import type { Format } from './flags.ts';
import { exitCodeOf, printReport } from './print.ts';
import { summaryOf } from './text.ts';

const MAX_NAMED = 8;

function named(files: readonly { file: string }[]): string {
  const more = files.length > MAX_NAMED ? [`and ${files.length - MAX_NAMED} more`] : [];
  return [...files.slice(0, MAX_NAMED).map(({ file }) => logLine(file)), ...more].join(', ');
}

function summaryFor(detection: Detection): string {
  const { outcome, engine, examined, notes, usage, failure } = detection;
  const threats = threatsIn(detection).map((category) => category.replace('_', ' '));
  const tokens = usage && describeUsage(usage);
  const reasons = [...new Set(notes.map(({ reason }) => reason))];
  return [
    ...reasons.map((reason) => `Note: ${named(notes.filter((note) => note.reason === reason))}: ${reason}.`),
    `Examined ${named(examined) || 'nothing'}, by ${tokens ? `the rules and ${engine} (${tokens})` : 'rules alone'}.`,
    outcome === 'failed'
      ? `Failed, which is no finding of a threat: ${logLine(failure?.message ?? '')}`
      : summaryOf(detection) + (threats.length > 0 ? ` Threats: ${threats.join(', ')}.` : ''),
  ].join('\n');
}

/** Gives the exit code. */
export function printDetection(
  detection: Detection,
  { format, quiet }: { format: Format; quiet?: boolean },
  io: Io,
): number {
  const { findings, unexamined, excepted, capabilities, ...fields } = detection;
  printReport({ findings, unexamined, excepted, capabilities }, format, io, {
    fields,
    quiet,
    summary: summaryFor(detection),
  });
  return exitCodeOf(detection.outcome);
}
