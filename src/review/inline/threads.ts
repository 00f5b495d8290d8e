import type { NetDiff } from '../diff.ts';
import { DIFF } from '../diff.ts';
import { type Anchor, type ReviewFinding, shortDigest } from '../result.ts';
import { isChanged, type Row } from '../rows.ts';

/** One of our comments on a line, as its marker and GitHub describe it. */
export interface Thread extends Pick<Anchor, 'key' | 'path' | 'side' | 'code'> {
  /** How many lines it is on. */
  lines: number;
  /** By someone who can write to the repository. */
  isResolved: boolean;
  /** It says already that its code has changed. */
  isMarked: boolean;
}

const squeezed = ({ text }: Row): string => text.replace(/\s/g, '');
const codeOf = (rows: readonly Row[]): string => shortDigest(rows.map(squeezed)).slice(0, 16);

function rowsOn(side: Anchor['side'], rows: readonly Row[]): Row[] {
  return rows.filter(({ marker }) => (side === 'old' ? marker === '-' : marker !== '-'));
}

/**
 * Where in the diff a finding stands, if it does. The key is of its rule and the text of its line, so it survives a
 * line that moves and a model that quotes or words it differently.
 */
export function anchorOf(finding: ReviewFinding, diff: NetDiff): Anchor | undefined {
  const { rule, file, path, commit, line, endLine = line, quote = '' } = finding;
  if (file !== DIFF || commit || path === undefined || line === undefined) return undefined;
  const side = finding.side === 'removed' ? 'old' : 'new';
  const inRange = rowsOn(side, diff.rowsIn(path)).filter((row) => row.new >= line && row.new <= (endLine ?? line));
  // Removed lines that follow each other share their number in the new file, and only the quote tells them apart.
  const wanted = quote.replace(/^-|\s/gm, '');
  const quoted = inRange.filter(
    (row) => squeezed(row).includes(wanted) || (squeezed(row) && wanted.includes(squeezed(row))),
  );
  const rows = (side === 'old' ? (quoted.length > 0 ? quoted : inRange).slice(0, 1) : inRange).filter(
    ({ hunk }) => side === 'old' || hunk === inRange[0]?.hunk,
  );
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return undefined;
  const key = shortDigest([rule, path, squeezed(rows.find(isChanged) ?? first)]).slice(0, 16);
  return { key, path, side, line: first[side], endLine: last[side], code: codeOf(rows) };
}

/** Flags the findings whose thread a maintainer has resolved. */
export function withResolved(
  findings: readonly ReviewFinding[],
  threads: readonly Thread[],
  diff: NetDiff,
): ReviewFinding[] {
  const resolved = new Set(threads.filter(({ isResolved }) => isResolved).map(({ key }) => key));
  return findings.map((finding) => {
    const key = resolved.size > 0 ? anchorOf(finding, diff)?.key : undefined;
    return { ...finding, isResolved: (key !== undefined && resolved.has(key)) || undefined };
  });
}

function hasCode({ path, side, lines, code }: Thread, diff: NetDiff): boolean {
  const rows = rowsOn(side, diff.rowsIn(path));
  return rows.some((_, at) => codeOf(rows.slice(at, at + lines)) === code);
}

/** The open threads whose code has changed and that do not say so yet, and those whose code has come back. */
export function marksFor(threads: readonly Thread[], diff: NetDiff): { key: string; isChanged: boolean }[] {
  return threads
    .filter((thread) => !thread.isResolved && thread.isMarked === hasCode(thread, diff))
    .map(({ key, isMarked }) => ({ key, isChanged: !isMarked }));
}
