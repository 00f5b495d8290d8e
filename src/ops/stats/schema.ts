import { z } from 'zod';
import { CATEGORIES } from '../../scan/finding.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import { REPOSITORY_NAME } from '../../text/repository.ts';

export const AVAILABILITIES = [
  'present',
  'absent',
  'expired',
  'skipped',
  'not_fetched',
  'download_failed',
  'lookup_failed',
  'unreadable',
  'malformed',
] as const;

export type Availability = (typeof AVAILABILITIES)[number];

const count = z.int().nonnegative();
const percentage = z.number().min(0).max(100);
const counts = <const Key extends string>(...keys: Key[]): z.ZodRecord<z.ZodEnum<{ [K in Key]: K }>, typeof count> =>
  z.record(z.enum(keys), count);

const runFields = {
  workflow: z.string(),
  run_id: count,
  run_url: z.string(),
  failed_steps: z.array(z.string()),
  verdict: z.enum(AVAILABILITIES),
  reported_reason: z.string().nullable(),
};

const statsSchema = z.object({
  version: z.literal(1),
  date: z.iso.date(),
  repository: z.string().regex(REPOSITORY_NAME),
  window: z.object({ from: z.string(), to: z.string() }),
  collection: z.object({
    api_requests: count,
    rate_limit_sleeps: count,
    verdicts_fetched: count,
    truncations: z.array(z.string()),
    complete: z.boolean(),
    rates_cover_partial_day: z.boolean(),
  }),
  totals: counts(
    'runs_in_window',
    'agentic_runs',
    'runs_with_detection_job',
    'runs_without_detection_job',
    'runs_unknown',
    'runs_not_inspected',
    'external_detector_runs',
    'builtin_detector_runs',
    'indeterminate_detector_runs',
  ),
  job_outcomes: z.record(z.string(), count),
  job_outcome_rates: z.record(z.string(), percentage),
  error_rate_pct: percentage,
  /** How many verdicts were present, and why the others were not. */
  verdict_availability: counts(...AVAILABILITIES),
  soft_failures: z.object({ description: z.string(), count }),
  /** Runs by the reason that gh-aw gave, such as `parse_error`. */
  reported_reasons: z.record(z.string(), count),
  detection_results: z.object({
    with_verdict: count,
    clean: count,
    any_threat: count,
    prompt_injection: count,
    secret_leak: count,
    malicious_patch: count,
    threat_rate_pct: percentage,
  }),
  by_workflow: z.array(
    z.object({
      workflow: z.string(),
      runs: count,
      failed: count,
      cancelled: count,
      skipped: count,
      no_verdict: count,
      threats: count,
    }),
  ),
  /** The runs to look at. */
  notable_runs: z.array(
    z.object({
      ...runFields,
      job_url: z.string(),
      conclusion: z.string(),
      threats: z.array(z.enum(CATEGORIES)),
      reported_conclusion: z.string().nullable(),
    }),
  ),
  /** Every detection job. */
  records: z.array(
    z.object({
      ...runFields,
      event: z.string(),
      created_at: z.string(),
      job_status: z.string(),
      job_conclusion: z.string().nullable(),
      prompt_injection: z.boolean().nullable(),
      secret_leak: z.boolean().nullable(),
      malicious_patch: z.boolean().nullable(),
    }),
  ),
});

/** The content of `stats.json`. */
export type Stats = z.infer<typeof statsSchema>;

export function parseStats(text: string, file: string): Stats {
  try {
    return statsSchema.parse(JSON.parse(text));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const why = issue ? `${issue.path.join('.') || 'the file'}: ${issue.message}` : messageOf(error);
    throw new UserError(`${file} holds no statistics: ${why}`, 'Name the stats.json that "sallyport stats" wrote.');
  }
}
