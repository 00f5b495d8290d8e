import { CODEOWNERS_PATHS, parseCodeOwners } from '../config/code-owners.ts';
import type { TrustedFiles } from '../config/source.ts';
import { protectionUnder } from '../scan/policy.ts';
import { fileOrFolderMatcher } from '../text/globs.ts';
import type { Review } from './result.ts';
import { namesOf, type Subject, type TouchedFile } from './subject.ts';

async function readCodeowners(files: TrustedFiles): Promise<string> {
  for (const path of CODEOWNERS_PATHS) {
    const text = await files(path);
    if (text !== undefined) return text;
  }
  return '';
}

/** The files that a person must approve, and whether CODEOWNERS makes GitHub ask for one. */
export async function protectedFilesIn(
  { settings, repository, base }: Subject,
  touched: readonly TouchedFile[],
): Promise<Review['protectedFiles']> {
  const protectionOf = protectionUnder(settings);
  const files = touched.filter((file) => namesOf(file).some(protectionOf));
  if (files.length === 0) return [];
  const entries = parseCodeOwners(await readCodeowners(repository.filesAt(base)));
  // The last entry that matches decides.
  const isOwned = (path: string): boolean => Boolean(entries.findLast(({ covers }) => covers(path))?.owners.length);
  return files.map((file) => ({ path: file.path, owned: namesOf(file).some(isOwned) }));
}

/** Whether the settings keep a file from the model. They cannot keep a protected one. */
export function exclusionUnder(settings: Subject['settings']): (path: string) => boolean {
  const [isListed, protectionOf] = [fileOrFolderMatcher(settings.review.exclude), protectionUnder(settings)];
  return (path) => isListed(path) && !protectionOf(path);
}
