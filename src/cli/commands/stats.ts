import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { renderComment } from '../../markdown/comment.ts';
import { type CollectRequest, collect } from '../../ops/stats/collect.ts';
import { DAY_SECONDS, dateOf, spanOfDay } from '../../ops/stats/day.ts';
import type { Timer } from '../../ops/stats/pacer.ts';
import { headlineOf, summaryOf, titleOf } from '../../ops/stats/summary.ts';
import { tally } from '../../ops/stats/tally.ts';
import { UserError } from '../../text/errors.ts';
import { logLine } from '../../text/log.ts';
import { defineCommand, EXIT, type Flag, type FlagValues } from '../command.ts';
import type { Environment } from '../io.ts';
import { connectionToSubject, makeOutputDirectory, writeJson } from '../ops.ts';
import { addSummary, setOutputs } from '../runner.ts';

/** A flag that a variable can stand in for. */
function setting(
  value: string,
  variable: string,
  fallback: string,
  help: string,
): Flag & { type: 'string'; variable: string; fallback: string } {
  const note = `${variable}${fallback && `, else ${fallback}`}`;
  return { type: 'string', value, variable, fallback, help: `${help} (default: ${note})` };
}

const FLAGS = {
  repo: setting('OWNER/NAME', 'TARGET_REPO', '', "The repository, if not the workflow's own"),
  date: setting('YYYY-MM-DD', 'TARGET_DATE', 'yesterday', 'The day, in UTC'),
  out: setting('DIR', 'OUTPUT_DIR', 'detection-stats', 'Where stats.json and summary.md go'),
  'fetch-results': setting('true|false', 'FETCH_RESULTS', 'true', 'Download the verdicts'),
  'fetch-reasons': setting('true|false', 'FETCH_REASONS', 'true', "Read gh-aw's tracking issue"),
  'max-requests': setting('N', 'MAX_REQUESTS', '3000', 'The most requests to GitHub'),
  'max-result-fetches': setting('N', 'MAX_RESULT_FETCHES', '2000', 'The most verdicts to look up'),
  deadline: setting('MINUTES', 'DEADLINE_MINUTES', '25', 'The longest time to collect'),
  'rate-limit-floor': setting('N', 'RATE_LIMIT_FLOOR', '60', 'Wait when only this much of the quota is left'),
  pause: setting('SECONDS', 'REQUEST_PAUSE_SECONDS', '0.1', 'The pause between requests'),
};

type Name = keyof typeof FLAGS;
type Lookup = (name: Name) => string;

const lookupIn =
  (flags: FlagValues<typeof FLAGS>, env: Environment): Lookup =>
  (name) =>
    flags[name]?.trim() || env[FLAGS[name].variable]?.trim() || FLAGS[name].fallback;

function requestFrom(given: Lookup): CollectRequest {
  const checked = (name: Name, form: RegExp, expected: string): string => {
    if (form.test(given(name))) return given(name);
    throw new UserError(`--${name} (${FLAGS[name].variable}) cannot be "${given(name)}".`, `Give ${expected}.`);
  };
  const isOn = (name: Name): boolean => checked(name, /^(?:true|false)$/i, 'true or false').toLowerCase() === 'true';
  const whole = (name: Name): number => Number(checked(name, /^\d{1,9}$/, 'a whole number, 0 or more'));
  const decimal = (name: Name): number => Number(checked(name, /^\d{1,4}(?:\.\d{1,6})?$/, 'a number from 0 to 9999'));
  const date = given('date');
  return {
    day: spanOfDay(date === 'yesterday' ? dateOf(Date.now() / 1000 - DAY_SECONDS) : date),
    fetchResults: isOn('fetch-results'),
    fetchReasons: isOn('fetch-reasons'),
    maxRequests: whole('max-requests'),
    maxResultFetches: whole('max-result-fetches'),
    deadlineMinutes: decimal('deadline'),
    rateLimitFloor: whole('rate-limit-floor'),
    pauseSeconds: decimal('pause'),
  };
}

function startTimer(signal: AbortSignal): Timer {
  const start = performance.now();
  return {
    signal,
    elapsedMs: () => performance.now() - start,
    sleep: (milliseconds) => sleep(milliseconds, undefined, { signal }).catch(() => undefined),
  };
}

export default defineCommand({
  flags: FLAGS,
  examples: ['sallyport stats --repo github/gh-aw', 'sallyport stats --date 2026-12-24 --fetch-results false'],
  async run(flags, _operands, io) {
    const given = lookupIn(flags, io.env);
    const request = requestFrom(given);
    const connection = await connectionToSubject(io, given('repo'));
    const out = resolve(io.cwd, given('out'));
    await makeOutputDirectory(out);

    const progress = (step: string): unknown => io.stderr.write(`${logLine(step)}\n`);
    const collected = await collect(connection, request, startTimer(io.interruption()), progress);
    const stats = tally(collected, request.day, connection);
    await writeJson(out, 'stats.json', stats);
    const summary = renderComment(summaryOf(stats, connection.serverUrl), {});
    await writeFile(join(out, 'summary.md'), `${summary}\n`);
    await addSummary(io, summary);
    await setOutputs(io, { complete: stats.collection.complete });

    const lines = [titleOf(stats), headlineOf(stats), ...stats.collection.truncations];
    for (const line of [...lines, `Wrote stats.json and summary.md to ${out}`]) io.stdout.write(`${logLine(line)}\n`);
    return EXIT.passed;
  },
});
