import type { Finding } from './finding.ts';

/** Such as `src/a.js:3 (commit 83373e6 in aw-fix.patch)`. */
export function placeOf({ file, path, line, commit }: Pick<Finding, 'file' | 'path' | 'line' | 'commit'>): string {
  const inside = path !== undefined && path !== file && !file.endsWith(`/${path}`) && !path.endsWith(`/${file}`);
  const place = `${inside ? path : file}${line === undefined ? '' : `:${line}`}`;
  const origin = [commit && `commit ${commit.slice(0, 7)}`, inside && `in ${file}`].filter(Boolean).join(' ');
  return origin ? `${place} (${origin})` : place;
}
