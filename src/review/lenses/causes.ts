// For a finding on an unchanged line: what in the change exposes it.
import { maskFor } from '../../engine/mask.ts';
import { locateQuote } from '../../engine/quote.ts';
import { reachedBy } from '../rereview/reach.ts';
import { type Cause, isBlocking, MAX_TEXT_LENGTH, type ReviewFinding } from '../result.ts';
import { isChanged, type Row } from '../rows.ts';
import { type Dossier, touchesIn } from './dossier.ts';
import type { Request } from './request.ts';

/** @limit Changed lines that a block on an unchanged line is tied to | It stands for as long as its own line does. */
const MOST_CAUSES = 30;
/** Only what is a comment beyond doubt: to take one for code keeps a block standing, and the reverse could lift it. */
const COMMENT = /^(?:\s*\/\*.*?\*\/)+|(?:\/\/|(?:^|\s)(?:#|--))(?:\s.*|$)|\/\*(?<=\S\s*\/\*).*/g;

const ASSIGNED = /^[\w$.: ]+=(?![=>])/;

interface Line {
  path: string;
  row: Row;
}

const sideOf = ({ marker }: Row): Cause['side'] => (marker === '+' ? 'added' : 'removed');

/**
 * The changed lines of a file without their comments, since to reword those mends nothing. Of a name that gets another
 * value, only the new line counts: a fix need not bring the old one back.
 */
function codeIn({ diff }: Dossier, path: string): Line[] {
  const lines = diff
    .rowsIn(path)
    .filter(isChanged)
    .map((row) => ({ path, row: { ...row, text: row.text.slice(0, MAX_TEXT_LENGTH).replace(COMMENT, '').trim() } }))
    .filter(({ row }) => row.text !== '');
  const targetOf = ({ row }: Line): string | undefined => ASSIGNED.exec(row.text)?.[0].concat(`${row.hunk}`);
  const assigned = new Set(lines.flatMap((line) => (line.row.marker === '+' && targetOf(line)) || []));
  return lines.filter((line) => line.row.marker === '+' || !assigned.has(targetOf(line) ?? ''));
}

/** The changed line that is nearest to the finding, or that led to its file. */
function nearestTo({ path = '', line = 0 }: ReviewFinding, dossier: Dossier, { causes }: Request): Line | undefined {
  const near = codeIn(dossier, path).length > 0 ? { path, line } : causes.get(path);
  if (!near) return undefined;
  const distanceOf = ({ row }: Line): number => Math.abs(row.new - near.line);
  return codeIn(dossier, near.path).sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}

/** The changed code that the model quotes as the cause, if it stands in one place. */
function quotedIn(dossier: Dossier, quote: string): Line[] {
  const location = locateQuote(quote, dossier.diff.evidence);
  if (!location || location.isAmbiguous || location.side === 'context') return [];
  const { evidence, side, line = 0, lastLine = line } = location;
  return codeIn(dossier, evidence.name).filter(
    ({ row }) => sideOf(row) === side && line <= row.new && row.new <= lastLine,
  );
}

/** All changed code that a flow through the finding's line can reach, or else all that the change has. */
async function linkedTo({ path = '', line = 1 }: ReviewFinding, dossier: Dossier, nearest?: Line): Promise<Line[]> {
  const all = dossier.files.map((file) => file.path);
  const own = await touchesIn(dossier, [[path, [line]]]);
  const changed = await touchesIn(
    dossier,
    all.map((one) => [one, 'all']),
  );
  const reached = await reachedBy(own, changed, dossier.sources, dossier.subject);
  // What is deleted or too large to parse has no flows to follow, so it cannot be ruled out.
  const isFollowed = new Set(changed.map(({ source }) => source.path));
  const linked = all.filter((one) => one === path || one === nearest?.path || reached.has(one) || !isFollowed.has(one));
  const lines = linked.flatMap((one) => codeIn(dossier, one));
  return lines.length > 0 ? lines : all.flatMap((one) => codeIn(dossier, one));
}

/** The causes once each. A part of them would let the author lift a block by undoing that part, so it is all or none. */
export function allOrNone(causes: readonly Cause[]): Cause[] {
  const distinct = new Map(causes.map((cause) => [JSON.stringify([cause.path, cause.side, cause.quote]), cause]));
  return distinct.size > MOST_CAUSES ? [] : [...distinct.values()];
}

/** A guess will do for advice. An author can put any line nearest, so a block is tied to all that may be its cause. */
export async function causesOf(
  finding: ReviewFinding,
  named: string | null | undefined,
  dossier: Dossier,
  request: Request,
): Promise<Pick<ReviewFinding, 'cause' | 'causes'>> {
  const mask = maskFor({ env: {}, secrets: dossier.subject.settings.scan.secrets });
  const asCause = ({ path, row }: Line): Cause => ({
    path,
    quote: mask(row.text),
    side: sideOf(row),
  });
  const quoted = named ? quotedIn(dossier, named) : [];
  const likeliest = quoted[0] ?? nearestTo(finding, dossier, request);
  const cause = likeliest && asCause(likeliest);
  if (!isBlocking(finding)) return { cause };
  const lines = quoted.length > 0 ? quoted : await linkedTo(finding, dossier, likeliest);
  return { cause, causes: allOrNone(lines.map(asCause)) };
}
