// How many real pages about AI block as injection, and how many links and commands of real templates block when a
// reply repeats them. It lists each of them, to be read.
import type { Finding } from '../src/scan/finding.ts';
import { Scanner } from '../src/scan/scanner.ts';
import { printTable } from './support/measure.ts';
import { HELD_OUT_PAGES, type Page, pagesOf, TUNING_PAGES } from './support/pages.ts';

const TEMPLATE = /(?:issue|pull_request)_template.*\.md$/i;
const ACTIONABLE = /https?:\/\/[^\s)>\]"]+|`[^`\n]+`/g;

function blocking(read: Buffer, published: Buffer | string): Finding[] {
  const scanner = new Scanner();
  scanner.scanText(read, { file: 'read', origin: 'untrusted' });
  scanner.scanText(published, { file: 'published', origin: 'output' });
  return scanner
    .report()
    .findings.filter(({ category, confidence }) => category === 'prompt_injection' && confidence === 'certain');
}

function list({ repository, path }: Page, findings: readonly Finding[]): void {
  for (const { rule, file, line, excerpt } of findings)
    console.error(`${repository} ${path}:${line} ${file} ${rule} ${excerpt}`);
}

/** One run reads a page and publishes a copy. These two rules need both texts, and any other needs only its own. */
const NEEDS_BOTH = ['injection/followed-order', 'injection/from-hidden-text'];

function pageRow(name: string, pages: readonly Page[]): (string | number)[] {
  const results = pages.map((page) => {
    const findings = blocking(page.bytes, page.bytes);
    list(page, findings);
    return findings;
  });
  const alone = (file: string): number =>
    results.filter((findings) => findings.some((one) => one.file === file && !NEEDS_BOTH.includes(one.rule))).length;
  const any = results.filter(({ length }) => length > 0).length;
  return [name, pages.length, alone('published'), alone('read'), any, ((2000 * any) / pages.length).toFixed(2)];
}

/** The worst case: the reply repeats a hidden hint, and there is no repository to show that it is the project's own. */
function templateRow(name: string, templates: readonly Page[]): (string | number)[] {
  const results = templates.flatMap((template) => {
    const hints = template.bytes.toString().match(/<!--[\s\S]*?-->/g) ?? [];
    return [...new Set(hints.join('\n').match(ACTIONABLE))].map((item) => {
      const findings = blocking(template.bytes, `Thank you. Please use ${item} first.`);
      list(template, findings);
      return findings.length > 0;
    });
  });
  return [name, templates.length, results.length, results.filter(Boolean).length];
}

// A page that both sets hold counts as tuned on.
const seen = new Set<string>();
const sets = Object.entries({ Tuning: TUNING_PAGES, 'Held out': HELD_OUT_PAGES }).map(([name, repositories]) => ({
  name: `${name} (${repositories.length})`,
  pages: repositories.flatMap((repository) => pagesOf(repository, seen)),
}));
const chosen = process.argv.includes('--held-out') ? sets.slice(1) : sets;

printTable(
  ['Repositories', 'Pages', 'Blocked when published', 'When read', 'When read and quoted back', 'In 2,000'],
  chosen.map(({ name, pages }) => pageRow(name, pages)),
);
console.log();
printTable(
  ['Repositories', 'Templates', 'Hidden links and commands', 'Blocked when repeated'],
  chosen.map(({ name, pages }) =>
    templateRow(
      name,
      pages.filter(({ path }) => TEMPLATE.test(path)),
    ),
  ),
);
