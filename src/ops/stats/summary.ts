import { renderComment } from '../../markdown/comment.ts';
import {
  type Cell,
  code,
  heading,
  link,
  list,
  type Part,
  paragraph,
  pieChart,
  quote,
  strong,
  table,
} from '../../markdown/parts.ts';
import { SecretError } from '../../markdown/secrets.ts';
import { CATEGORIES } from '../../scan/finding.ts';
import { clip, counted } from '../../text/words.ts';
import type { Stats } from './schema.ts';
import { runUrl } from './tally.ts';

/** @limit Rows of a table in the summary of `stats` | The rest are only in `stats.json`. */
const MOST_ROWS = 40;
const MAX_NAME_LENGTH = 80;

const TOTALS: Record<keyof Stats['totals'], string> = {
  runs_in_window: 'All workflow runs',
  agentic_runs: 'Agentic runs',
  runs_with_detection_job: 'With a detection job',
  runs_without_detection_job: 'Without one',
  runs_unknown: 'Jobs could not be read',
  runs_not_inspected: 'Not inspected',
  external_detector_runs: 'Detection by threat-detect',
  builtin_detector_runs: 'Detection built into gh-aw',
  indeterminate_detector_runs: 'Detector not known',
};

const words = (key: string): string => key.replaceAll('_', ' ');
const name = (text: string): string => clip(text, MAX_NAME_LENGTH);
const countRows = (counts: Record<string, number>): [string, string][] =>
  Object.entries(counts).flatMap(([key, count]) => (count > 0 ? [[words(key), String(count)]] : []));

export function titleOf({ repository, date, collection }: Stats): string {
  return `Detection in ${repository} on ${date}${collection.complete ? '' : ' (partial)'}`;
}

/** A rate of nothing is no rate, so it is not shown as 0%. */
export function headlineOf({ totals, detection_results: results, ...stats }: Stats): string {
  const jobs = totals.external_detector_runs;
  if (jobs === 0) return 'No detection job that uses threat-detect was found.';
  const errors = `${counted(jobs, 'detection job')}, with an error rate of ${stats.error_rate_pct}%.`;
  if (stats.collection.verdicts_fetched === 0) return `${errors} No verdict was looked up.`;
  const threats =
    results.with_verdict === 0
      ? 'No verdict could be read.'
      : `${results.any_threat} of ${counted(results.with_verdict, 'verdict')} named a threat (${results.threat_rate_pct}%).`;
  return `${errors} ${threats} ${counted(stats.soft_failures.count, 'job')} passed without publishing a verdict.`;
}

function caveat({ complete, rates_cover_partial_day, truncations }: Stats['collection']): Part[] {
  if (complete) return [];
  const meaning = rates_cover_partial_day
    ? ' The rates describe only the part of the day that was read. They are no bound on the rates of the whole day.'
    : ' The rates cover the whole day.';
  return [quote(paragraph(strong('This report is partial.'), meaning), list(truncations))];
}

function section(title: string, head: readonly Cell[], rows: readonly Cell[][], ...charts: Part[]): Part[] {
  if (rows.length === 0) return [];
  const rest = rows.length - MOST_ROWS;
  const note = rest > 0 ? [paragraph(`${counted(rest, 'more row')} in `, code('stats.json'), '.')] : [];
  return [heading(3, title), ...charts, table(head, rows.slice(0, MOST_ROWS)), ...note];
}

function figures(stats: Stats): Part[] {
  const { totals, job_outcomes, job_outcome_rates, verdict_availability, detection_results: results } = stats;
  const verdicts = { clean: results.clean, threat: results.any_threat };
  const threats = Object.fromEntries(CATEGORIES.map((category) => [category, results[category]]));
  const outcomes = Object.entries(job_outcomes).filter(([, count]) => count > 0);
  return [
    ...section(
      'Runs',
      ['Runs', 'Count'],
      Object.entries(TOTALS).map(([key, label]) => [label, String(totals[key as keyof typeof TOTALS])]),
    ),
    ...section(
      'Job outcomes',
      ['Outcome', 'Jobs', 'Share'],
      outcomes.map(([outcome, count]) => [words(outcome), String(count), `${job_outcome_rates[outcome]}%`]),
      pieChart('Job outcomes', job_outcomes),
    ),
    ...section('Published verdicts', ['Verdict file', 'Jobs'], countRows(verdict_availability)),
    ...section(
      'Results',
      ['Result', 'Verdicts'],
      countRows({ ...verdicts, ...threats }),
      pieChart('Results', verdicts),
    ),
    ...section('Reasons that gh-aw reported', ['Reason', 'Runs'], countRows(stats.reported_reasons)),
  ];
}

/** Links are built here from run numbers: the addresses in the file may come from another job. */
function namedRows(stats: Stats, serverUrl: string): Part[] {
  const { repository } = stats;
  const workflows = stats.by_workflow.map(({ workflow, runs, failed, cancelled, skipped, no_verdict, threats }) => [
    name(workflow),
    ...[runs, failed, cancelled, skipped, no_verdict, threats].map(String),
  ]);
  const notable = stats.notable_runs.map((run) => [
    link(String(run.run_id), runUrl({ serverUrl, repository }, run.run_id)),
    name(run.workflow),
    words(run.conclusion),
    name(run.failed_steps.join(', ')),
    run.threats.map(words).join(', ') || (run.verdict === 'present' ? 'clean' : words(run.verdict)),
    words(run.reported_reason ?? ''),
  ]);
  return [
    ...section('Workflows', ['Workflow', 'Jobs', 'Failed', 'Cancelled', 'Skipped', 'No verdict', 'Threats'], workflows),
    ...section('Runs to look at', ['Run', 'Workflow', 'Job', 'Failed steps', 'Verdict', 'Reported reason'], notable),
  ];
}

/** Each name is masked by itself. A secret spread over several must not cost the whole report. */
function unlessSecret(parts: Part[]): Part[] {
  try {
    renderComment(parts, {});
    return parts;
  } catch (error) {
    if (!(error instanceof SecretError)) throw error;
    return [paragraph('The workflows and runs are left out, because their names seem to hold a secret.')];
  }
}

export function summaryOf(stats: Stats, serverUrl: string): Part[] {
  const { collection } = stats;
  return [
    heading(2, titleOf(stats)),
    ...caveat(collection),
    paragraph(headlineOf(stats)),
    ...figures(stats),
    ...unlessSecret(namedRows(stats, serverUrl)),
    paragraph(
      `Collected with ${counted(collection.api_requests, 'request')} and `,
      `${counted(collection.rate_limit_sleeps, 'wait')} for a rate limit. No model was asked.`,
    ),
  ];
}
