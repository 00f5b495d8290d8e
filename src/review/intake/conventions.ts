import { posix } from 'node:path';
import type { Conventions } from '../../config/review.ts';
import type { Changes } from '../../git/change.ts';
import { fileOrFolderMatcher } from '../../text/globs.ts';
import type { Problem } from '../result.ts';
import { keptPaths, namesOf, type TouchedFile } from '../subject.ts';
import { codeList } from './words.ts';

const problem = (message: string, fix: string): Problem => ({ check: 'conventions', message, fix });

function checkChangelog({ changelog }: Conventions, kept: readonly string[]): Problem[] {
  const { mode, fragment_glob = '', fragment_pattern = fragment_glob, categories, assembled_file } = changelog;
  if (mode === 'none') return [];
  if (mode === 'direct') {
    return kept.includes(assembled_file) ? [] : [problem('The changelog has no entry.', `Edit \`${assembled_file}\`.`)];
  }
  const fragments = kept.filter(fileOrFolderMatcher([fragment_glob]));
  if (fragments.length === 0) return [problem('There is no changelog fragment.', `Add \`${fragment_pattern}\`.`)];
  const categoryOf = (path: string): string => posix.basename(path).split('.')[1] ?? '';
  const strays = fragments.filter((path) => categories.length > 0 && !categories.includes(categoryOf(path)));
  if (strays.length === 0) return [];
  const fix = `Name it \`${fragment_pattern}\`, with one of ${codeList(categories)}.`;
  return [problem(`The changelog fragment ${codeList(strays)} has no allowed category.`, fix)];
}

function checkDocs({ docs }: Conventions, touched: readonly TouchedFile[]): Problem[] {
  return Object.entries(docs).flatMap(([glob, { require, on, why }]) => {
    const counted = touched.filter(({ status, oldPath }) => on === 'changed' || status === 'added' || oldPath);
    const causes = counted.map(({ path }) => path).filter(fileOrFolderMatcher([glob]));
    if (causes.length === 0 || keptPaths(touched).some(fileOrFolderMatcher(require))) return [];
    const message = `${codeList(causes)} changed without its documentation${why ? `: ${why.replace(/\.$/, '')}` : ''}.`;
    return [problem(message, `Update ${require.length > 1 ? 'one of ' : ''}${codeList(require)}.`)];
  });
}

/** What a change must bring along, unless its lane is exempt. */
export function checkCompanions(conventions: Conventions, touched: readonly TouchedFile[]): Problem[] {
  const { impact_log, spec_dir } = conventions;
  const kept = keptPaths(touched);
  const problems = [...checkChangelog(conventions, kept), ...checkDocs(conventions, touched)];
  if (impact_log && !kept.includes(impact_log)) {
    problems.push(problem('The impact log has no entry.', `Add one to \`${impact_log}\`.`));
  }
  if (spec_dir && !kept.some((path) => path.startsWith(posix.join(spec_dir, '/')))) {
    problems.push(problem('No spec is added or updated.', `Describe the change in a file under \`${spec_dir}\`.`));
  }
  return problems;
}

export function checkAssembledFile({ changelog }: Conventions, touched: readonly TouchedFile[]): Problem[] {
  const { mode, assembled_file } = changelog;
  if (mode !== 'fragment' || !touched.flatMap(namesOf).includes(assembled_file)) return [];
  return [problem(`\`${assembled_file}\` is assembled from fragments.`, 'Undo the edit, and add a fragment instead.')];
}

/** It names the places and quotes nothing, so no text of the change reaches the comment. */
export async function checkCharacters({ style }: Conventions, diff: Changes): Promise<Problem[]> {
  if (style.banned_chars.length === 0) return [];
  const places = new Map(style.banned_chars.map((banned) => [banned, new Set<string>()]));
  for await (const batch of diff) {
    for (const change of batch) {
      if (change.kind !== 'file' || change.binary || change.container || change.rulesOnly) continue;
      for (const [banned, found] of places) {
        for (let at = change.added.indexOf(banned); at >= 0; at = change.added.indexOf(banned, at + 1)) {
          found.add(`${change.path}:${change.lineAt(at)}`);
        }
      }
    }
  }
  const codePoint = (character: string): string =>
    `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  return [...places]
    .filter(([, found]) => found.size > 0)
    .map(([banned, found]) => {
      const named = `\`${banned}\` (${[...banned].map(codePoint).join(' ')})`;
      return problem(`The banned character ${named} is added at ${codeList([...found])}.`, 'Write it another way.');
    });
}
