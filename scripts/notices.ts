import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { OutputChunk } from 'rolldown';

export function licenceOf(directory: string): { title: string; text: string } {
  const { name, version, license } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  const texts = readdirSync(directory)
    .filter((file) => /^(licen[sc]e|notice)/i.test(file))
    .map((file) => readFileSync(join(directory, file), 'utf8').trim());
  return { title: `${name} ${version} (${license})`, text: texts.join('\n\n') };
}

/** The folders of the packages that have code in these chunks. */
export function librariesIn(chunks: readonly OutputChunk[]): string[] {
  const folders = chunks
    .flatMap(({ moduleIds }) => moduleIds)
    .flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(folders)].sort();
}

/** The licences of the libraries in a bundle, which must travel with it. */
export function noticesOf(chunks: readonly OutputChunk[]): string {
  const notices = librariesIn(chunks)
    .map(licenceOf)
    .map(({ title, text }) => `## ${title}\n\n${text}`.trimEnd());
  return `${['# Bundled libraries', ...notices].join('\n\n')}\n`;
}
