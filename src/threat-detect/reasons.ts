import { threatsIn, verdictOf } from '../detect/verdict.ts';
import type { Finding } from '../scan/finding.ts';

function reasonFor({ rule, file, path, line, commit, message, excerpt, remedy }: Finding): string {
  const place = [file, path].filter(Boolean).join(': ') + (line ? `:${line}` : '');
  return [`[${rule}] ${place}${commit ? ` (commit ${commit.slice(0, 7)})` : ''}: ${message}`, excerpt, remedy]
    .filter(Boolean)
    .join('\n');
}

/** The first finding of each threat leads, so that the bound on reasons leaves no threat unexplained. */
export function reasonsFor(findings: readonly Finding[]): string[] {
  const certain = findings.filter(({ confidence }) => confidence === 'certain');
  const leading = threatsIn(verdictOf(certain)).flatMap(
    (threat) => certain.find(({ category }) => category === threat) ?? [],
  );
  return [...new Set([...leading, ...certain])].map(reasonFor);
}
