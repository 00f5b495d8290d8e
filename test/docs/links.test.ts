import { existsSync } from 'node:fs';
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
