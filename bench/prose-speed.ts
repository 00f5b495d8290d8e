// How fast whole runs of `sallyport detect` read prose: the pages that the rules were tuned on, joined into one file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { measure, printTable, SCRATCH } from './support/measure.ts';
import { pagesOf, TUNING_PAGES } from './support/pages.ts';

const CLI = join(import.meta.dirname, '../dist/sallyport.cjs');

const seen = new Set<string>();
const pages = TUNING_PAGES.flatMap((repository) => pagesOf(repository, seen));
const samples = {
  'Agent files in English': pages.filter(({ repository }) => repository === 'github/awesome-copilot'),
  'Every fourth page, in all languages': pages.filter((_, at) => at % 4 === 0),
};

printTable(
  ['Prose', 'Size', 'Published', 'Read'],
  Object.entries(samples).map(([name, sample]) => {
    const bytes = Buffer.concat(sample.map((page) => page.bytes));
    writeFileSync(join(SCRATCH, 'prose.md'), bytes);
    const runs = measure(
      ['--publish', '--untrusted'].map((flag) => [process.execPath, CLI, 'detect', flag, 'prose.md']),
      SCRATCH,
      5,
    );
    const speeds = runs.map(({ milliseconds }) => `${(bytes.length / 1000 / milliseconds).toFixed(1)} MB/s`);
    return [name, `${(bytes.length / 1e6).toFixed(1)} MB`, ...speeds];
  }),
);
