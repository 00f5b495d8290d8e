// Whether the original of a real duplicate is among the candidates. DUPLICATES names JSON files, with commas between them:
// { "issues": [{ number, title, body, created, closed, comments: [{ at, body }] }], "pairs": [[duplicate, original]] }
// Each pair is ranked among the issues as they stood when the duplicate was opened. GitHub's search is not asked.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseSettings } from '../src/config/schema.ts';
import { TITLES_PER_EXCERPT } from '../src/issues/analyze/candidates.ts';
import { visibleText } from '../src/issues/analyze/evidence.ts';
import { comparable, rank } from '../src/issues/analyze/similarity.ts';
import { Boilerplate } from '../src/issues/text/boilerplate.ts';
import { printTable } from './support/measure.ts';

interface Stored {
  number: number;
  title: string;
  body: string;
  created: string;
  closed: string | null;
  comments: { at: string; body: string }[];
}

const { context } = parseSettings('', 'config.toml');
const MOST_PAIRS = Number(process.env.PAIRS ?? Number.POSITIVE_INFINITY);

const inForm = ({ number, body }: Stored): string => `### Before you report

- [x] I have searched the [existing issues](https://example.com/issues), open and closed, and none of them describes this problem.
- [x] I have read the contribution guide and the troubleshooting page, and I agree to follow the code of conduct.
- [${number % 3 === 0 ? 'x' : ' '}] I have tried the latest release with a clean configuration, without any plugins or extensions.
- [x] This is a report of a bug, and not a question about usage, which belongs in the discussions.

### Version\n\n2.${number % 40}.${number % 7}\n\n### Operating system\n\n${['Linux', 'macOS', 'Windows'][number % 3]}

### What happened?\n\n${body}\n\n### Anything else?\n\n_No response_`;

/** Each gives an issue's body, and whether quiet open issues are compared too. */
const WAYS: Record<string, [(issue: Stored) => string, boolean]> = {
  'The 1,000 most recent': [({ body }) => body, false],
  'The same, under a form': [inForm, false],
  'With quiet open issues': [({ body }) => body, true],
};

function poolAt(issues: readonly Stored[], time: string, bodyOf: (issue: Stored) => string, withOpen: boolean) {
  const known = issues
    .filter(({ created }) => created < time)
    .map((issue) => {
      const comments = issue.comments.filter(({ at }) => at < time);
      const closed = issue.closed && issue.closed < time ? issue.closed : '';
      return {
        issue,
        comments,
        closed,
        active: [issue.created, closed, comments.at(-1)?.at ?? ''].sort().at(-1) ?? '',
      };
    })
    .sort((a, b) => Number(a.active < b.active) - Number(a.active > b.active));
  const quiet = known.slice(context.max_issues).filter(({ closed }) => withOpen && !closed);
  return [...known.slice(0, context.max_issues), ...quiet.slice(0, context.max_open_issues)].map(
    ({ issue, comments, closed }) => ({
      number: issue.number,
      title: issue.title,
      body: bodyOf(issue),
      state: closed ? 'closed' : 'open',
      comments: comments.slice(0, 5).map(({ body }) => body),
    }),
  );
}

function measure(file: string, way: string): (string | number)[] {
  const { issues, pairs } = JSON.parse(readFileSync(file, 'utf8')) as { issues: Stored[]; pairs: [number, number][] };
  const [bodyOf, withOpen] = WAYS[way];
  const places: number[] = [];
  const started = process.cpuUsage();
  for (const [duplicate, original] of pairs) {
    const issue = issues.find(({ number }) => number === duplicate) as Stored;
    const pool = poolAt(issues, issue.created, bodyOf, withOpen);
    // Among the most recent, only pairs whose original is there are counted. With the open ones, every pair is.
    if (!withOpen && !pool.some(({ number }) => number === original)) continue;
    const boilerplate = new Boilerplate(pool.map(({ body }) => comparable(body)));
    const ranked = rank({ title: issue.title, body: visibleText(bodyOf(issue)) }, pool, boilerplate);
    if (places.push(ranked.findIndex(({ number }) => number === original)) === MOST_PAIRS) break;
  }
  const within = (most: number): number => places.filter((place) => place >= 0 && place < most).length;
  const seconds = process.cpuUsage(started).user / 1e6 / places.length;
  return [
    basename(file),
    way,
    places.length,
    within(context.max_analyzed * (1 + TITLES_PER_EXCERPT)),
    within(context.max_analyzed),
    within(5),
    seconds.toFixed(2),
  ];
}

const files = process.env.DUPLICATES?.split(',') ?? [];
const ways = Object.keys(WAYS).filter((way) => way.includes(process.env.WAY ?? ''));
if (files.length === 0) console.log('Skipped: set DUPLICATES to files of issues with their pairs.');
else {
  const rows = files.flatMap((file) => ways.map((way) => measure(file, way)));
  printTable(
    [
      'Set',
      'Compared with',
      'Pairs',
      'Among the candidates',
      'With an excerpt',
      'Among the first five',
      'CPU for one, s',
    ],
    rows,
  );
}
