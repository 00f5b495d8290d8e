import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.ts';
import { PAGES, tokensOf } from './pages.ts';

/** As GitHub names a page's headings. */
function anchorsOf(page: string) {
  return tokensOf(page).flatMap((token, at, tokens) => {
    if (tokens[at - 1]?.type !== 'heading_open') return [];
    const text = token.children?.map(({ content }) => content).join('') ?? '';
    return text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
  });
}

function leadsSomewhere(link: string, page: string) {
  const [path, anchor] = decodeURI(link).split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || !target.endsWith('.md') || anchorsOf(target).includes(anchor));
}

test.each(PAGES)('every relative link of %s leads to a file and a heading', (page) => {
  const links = tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .map(String)
    .filter((link) => !URL.canParse(link));
  expect(links.filter((link) => !leadsSomewhere(link, page))).toEqual([]);
});

test('every page that a message or a template names exists', () => {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('cases.ts'))
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
  const named = files.flatMap(
    (text) => text.match(/(?<=[Ss]ee )docs\/\S+\.md|docs\/\S+\.md(?= (?:describes|shows))/g) ?? [],
  );
  expect(named.length).toBeGreaterThan(3);
  expect(named.filter((link) => !leadsSomewhere(link, 'README.md'))).toEqual([]);
});
