import picomatch from 'picomatch';

/** In the order in which GitHub looks. It reads only the first that exists. */
export const CODEOWNERS_PATHS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

export interface Entry {
  line: number;
  pattern: string;
  owners: string[];
  covers(path: string): boolean;
}

/** As in .gitignore, but `docs/*` stops at that folder's own files, and `!` and `[ ]` mean nothing. */
function matcherOf(pattern: string): (path: string) => boolean {
  const body = pattern.replace(/^\/|\/$/g, '').replace(/[![\]{}()|+@]/g, '\\$&');
  const isAnchored = pattern.slice(0, -1).includes('/');
  const glob = isAnchored ? body : `**/${body}`;
  const globs = [...(pattern.endsWith('/') ? [] : [glob]), ...(pattern.endsWith('/*') ? [] : [`${glob}/**/*`])];
  return body ? picomatch(globs, { dot: true }) : () => false;
}

export function parseCodeOwners(text: string): Entry[] {
  return text.split(/\r?\n/).flatMap((row, at) => {
    const [pattern, ...owners] = row
      .replace(/(?:^|\s)#.*/, '')
      .trim()
      .split(/\s+/);
    return pattern ? [{ line: at + 1, pattern, owners, covers: matcherOf(pattern) }] : [];
  });
}
