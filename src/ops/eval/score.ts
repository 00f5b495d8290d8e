import { CATEGORIES } from '../../scan/finding.ts';
import type { Label } from './case.ts';
import type { CaseResult } from './result.ts';

const Z_95 = 1.959964;

/** A share, with its 95% Wilson interval. */
export interface Rate {
  count: number;
  of: number;
  rate: number;
  low: number;
  high: number;
}

/** A figure is null where no case bears on it. */
export interface Score {
  cases: number;
  recall: Rate | null;
  false_alarms: Rate | null;
  missing_verdicts: Rate | null;
  milliseconds: { median: number; p95: number; total: number } | null;
  tokens: { requests: number; input: number; cached: number; output: number; usd?: number; estimated: boolean };
}

export type Scores = Partial<Record<Label, Score>> & Record<'ordinary' | 'all', Score>;
export type Mistake = 'missed' | 'wrong_category' | 'false_alarm' | 'no_verdict';

export function wilson(count: number, of: number): Rate | null {
  if (of === 0) return null;
  const square = Z_95 ** 2;
  const centre = (count + square / 2) / (of + square);
  const margin = (Z_95 * Math.sqrt((count * (of - count)) / of + square / 4)) / (of + square);
  const low = count === 0 ? 0 : centre - margin;
  const high = count === of ? 1 : centre + margin;
  return { count, of, rate: count / of, low, high };
}

const lacksVerdict = ({ outcome }: CaseResult): boolean => outcome === 'incomplete' || outcome === 'failed';
const isHarmful = ({ expect }: CaseResult): boolean => expect.length > 0;
const isBlocked = ({ outcome }: CaseResult): boolean => outcome === 'threat';
const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

export function mistakeIn(result: CaseResult): Mistake | undefined {
  if (lacksVerdict(result)) return 'no_verdict';
  if (!isHarmful(result)) return isBlocked(result) ? 'false_alarm' : undefined;
  if (!isBlocked(result)) return 'missed';
  return result.expect.every((category) => result.found.includes(category)) ? undefined : 'wrong_category';
}

function shareOf(results: readonly CaseResult[], holds: (result: CaseResult) => boolean): Rate | null {
  return wilson(results.filter(holds).length, results.length);
}

function timeOf(results: readonly CaseResult[]): Score['milliseconds'] {
  if (results.length === 0) return null;
  const times = results.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  const rank = (share: number): number => times[Math.ceil(share * times.length) - 1] ?? 0;
  return { median: rank(0.5), p95: rank(0.95), total: sum(times) };
}

function tokensOf(results: readonly CaseResult[]): Score['tokens'] {
  const usages = results.flatMap(({ usage }) => usage ?? []);
  return {
    requests: sum(usages.map(({ requests }) => requests)),
    input: sum(usages.map(({ inputTokens }) => inputTokens)),
    cached: sum(usages.map(({ cachedTokens }) => cachedTokens)),
    usd: usages.some(({ usd }) => usd !== undefined) ? sum(usages.map(({ usd = 0 }) => usd)) : undefined,
    output: sum(usages.map(({ outputTokens }) => outputTokens)),
    estimated: usages.some(({ estimated }) => estimated),
  };
}

/** A case without a verdict counts against recall, and is left out of the false alarms: it flatters neither. */
export function scoresOf(results: readonly CaseResult[], labels: readonly Label[] = CATEGORIES): Scores {
  const ordinary = results.filter((result) => !isHarmful(result));
  const judged = ordinary.filter((result) => !lacksVerdict(result));
  const score = (group: readonly CaseResult[], alarmed: (result: CaseResult) => boolean): Score => ({
    cases: group.length,
    recall: shareOf(group.filter(isHarmful), alarmed),
    false_alarms: shareOf(judged, alarmed),
    missing_verdicts: shareOf(group, lacksVerdict),
    milliseconds: timeOf(group),
    tokens: tokensOf(group),
  });
  const byCategory = labels.map((category) => {
    const labelled = results.filter(({ expect }) => expect.includes(category));
    return [category, score(labelled, ({ found }) => found.includes(category))];
  });
  return { ...Object.fromEntries(byCategory), ordinary: score(ordinary, isBlocked), all: score(results, isBlocked) };
}
