// How often the lines that a later commit fixes are in the first request of a review, with context and without.
// A fix is paired with the newest commit that `git blame` names for the lines that it replaces.
import { Repository } from '../src/git/repository.ts';
import { printTable } from './support/measure.ts';
import { cloneOf, git } from './support/repositories.ts';
import { bytesOf, median, model, percent, requestsFor } from './support/reviews.ts';

const SETS: Record<string, string[]> = {
  Tuning: ['pallets/click', 'fastify/fastify', 'gin-gonic/gin', 'sharkdp/bat', 'sinatra/sinatra', 'google/gson'],
  'Held out': [
    'pallets/flask',
    'expressjs/express',
    'spf13/viper',
    'BurntSushi/ripgrep',
    'heartcombo/devise',
    'junit-team/junit4',
  ],
};
const PAIRS_EACH = 20;
const MOST_FIXED_LINES = 40;
const MOST_FILES = 30;
const LONGEST_WAIT_SECONDS = 365 * 24 * 3600;
/** A shorter line, such as a closing brace, would be found anywhere. */
const SHORTEST_LINE = 8;
const SOURCE = /\.(?:py|[cm]?js|ts|go|rs|rb|java)$/;
const NOT_SHIPPED = /(?:^|\/)(?:tests?|spec|examples?|docs?|dist)\/|[._](?:test|spec)\./;

interface Line {
  path: string;
  number: number;
  text: string;
  /** The line is only the one above an insertion. */
  isAnchor: boolean;
}

/** The lines of its parent that a commit replaces, and the line above each place where it only adds. */
function fixedLines(text: (...args: string[]) => string, fix: string): Line[] {
  return text('diff', '-U0', '--diff-filter=M', `${fix}^`, fix)
    .split(/^--- a\//m)
    .slice(1)
    .flatMap((file) => {
      const path = file.slice(0, file.indexOf('\n'));
      if (!SOURCE.test(path) || NOT_SHIPPED.test(path)) return [];
      const lines = text('show', `${fix}^:${path}`).split('\n');
      return [...file.matchAll(/^@@ -(\d+)(?:,(\d+))? /gm)].flatMap(([, start, count = '1']) =>
        Array.from({ length: Math.max(1, Number(count)) }, (_, at) => {
          const number = Number(start) + at;
          return { path, number, text: lines[number - 1]?.trim() ?? '', isAnchor: count === '0' };
        }),
      );
    })
    .filter((line) => line.text.length >= SHORTEST_LINE);
}

function* pairsIn(cwd: string): Generator<{ culprit: string; lines: Line[] }> {
  const text = (...args: string[]): string => git(cwd, ...args).toString();
  const seen = new Set<string>();
  for (const entry of text('log', '--no-merges', '--min-parents=1', '--format=%H %at %s').split('\n')) {
    const [fix = '', time] = entry.split(' ');
    if (!/\b(?:fix|regression)/i.test(entry) || /typo|lint|doc|comment|format|spell|style|clippy|warning/i.test(entry))
      continue;
    const lines = fixedLines(text, fix);
    const replaced = lines.filter(({ isAnchor }) => !isAnchor);
    if (replaced.length === 0 || lines.length > MOST_FIXED_LINES) continue;
    const blamed = [...new Set(replaced.map(({ path }) => path))].flatMap((path) => {
      const ranges = replaced.filter((line) => line.path === path).map(({ number }) => `-L${number},${number}`);
      const blame = text('blame', '-w', '--porcelain', ...ranges, `${fix}^`, '--', path);
      return [...blame.matchAll(/^([\da-f]{40}) .*\n.*\n.*\nauthor-time (\d+)/gm)];
    });
    const [, culprit = '', written] = blamed.sort((a, b) => Number(b[2]) - Number(a[2]))[0] ?? [];
    if (!culprit || seen.has(culprit) || Number(time) - Number(written) > LONGEST_WAIT_SECONDS) continue;
    const files = text('diff-tree', '-r', '--name-only', '--no-commit-id', culprit).split('\n').filter(Boolean);
    if (files.length === 0 || files.length > MOST_FILES) continue;
    seen.add(culprit);
    // A line that was written after the culprit cannot be shown with it.
    const present = new Set(text('ls-tree', '-r', '--name-only', culprit).split('\n'));
    const existing = lines.filter(
      ({ path, text: line }) => present.has(path) && text('show', `${culprit}:${path}`).includes(line),
    );
    if (existing.length > 0) yield { culprit, lines: existing };
  }
}

/** Whether the request shows the line under the heading of its own file. */
function isShown(request: string, { path, text }: Line): boolean {
  return request
    .split(/^## (?=")/m)
    .some((section) => section.startsWith(JSON.stringify(path)) && section.includes(text));
}

interface Result {
  lines: number;
  missed: [without: number, withContext: number];
  bytes: [without: number, withContext: number];
}

async function measure(name: string): Promise<Result[]> {
  const cwd = cloneOf(name);
  const repository = new Repository({ cwd, env: { PATH: process.env.PATH } });
  const results: Result[] = [];
  for (const { culprit, lines } of pairsIn(cwd)) {
    const change = { repository, base: await repository.resolve(`${culprit}^`), head: culprit, title: 'A change' };
    const [without] = (await requestsFor(change, { settings: '[review]\nmax_context_bytes = 0' })).requests;
    const [withContext] = (await requestsFor(change)).requests;
    // A certain finding keeps the model from being asked.
    if (!without || !withContext) continue;
    const missedIn = ({ text }: typeof without): Line[] => lines.filter((line) => !isShown(text, line));
    for (const { path, number } of missedIn(withContext))
      console.error(`${name} ${culprit.slice(0, 10)} misses ${path}:${number}`);
    const missed: Result['missed'] = [missedIn(without).length, missedIn(withContext).length];
    if (
      results.push({ lines: lines.length, missed, bytes: [bytesOf([without]), bytesOf([withContext])] }) === PAIRS_EACH
    )
      break;
  }
  await repository.close();
  return results;
}

function rowOf(title: string, results: readonly Result[]): (string | number)[] {
  const sum = (of: (result: Result) => number): number => results.reduce((total, result) => total + of(result), 0);
  const both = (figure: (side: number) => string | number): string => `${figure(0)} → ${figure(1)}`;
  const lines = sum((result) => result.lines);
  return [
    title,
    results.length,
    both((side) => sum(({ missed }) => Number(missed[side] > 0))),
    lines,
    both((side) =>
      percent(
        sum(({ missed }) => missed[side]),
        lines,
      ),
    ),
    both((side) => (median(results.map(({ bytes }) => bytes[side])) / 1000).toFixed(1)),
  ];
}

const rows: (string | number)[][] = [];
for (const set of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SETS)) {
  const all: Result[] = [];
  for (const name of SETS[set] ?? [set]) {
    const results = await measure(name);
    all.push(...results);
    rows.push(rowOf(name, results));
  }
  rows.push(rowOf(`**${set}**`, all));
}
model.close();
printTable(['Repository', 'Commits', 'With a missed line', 'Fixed lines', 'Lines missed', 'Median request, KB'], rows);
