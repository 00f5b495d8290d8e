import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { ROOT } from '../support/cli.ts';

const markdownIn = (folder: string) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

export const MANUAL = ['README.md', ...markdownIn('docs')];
export const PAGES = [...markdownIn('.'), ...markdownIn('docs')];

export const tokensOf = (page: string) =>
  new MarkdownIt({ html: true }).parse(readFileSync(join(ROOT, page), 'utf8'), {});
