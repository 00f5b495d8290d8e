import { Library } from '../../engine/library.ts';
import { maskFor } from '../../engine/mask.ts';
import { type Location, locateQuote } from '../../engine/quote.ts';
import type { Evidence } from '../../engine/task.ts';
import { decodeText } from '../../text/decode.ts';
import type { Dossier } from '../lenses/dossier.ts';
import { isBlocking, type Opinion, type ReviewFinding } from '../result.ts';

export interface Carried {
  /** The earlier findings whose code is still there, at their lines of today. */
  standing: ReviewFinding[];
  /** Earlier blocks whose code is gone. They come back if it does, so taking it out for one push washes nothing. */
  dormant: ReviewFinding[];
}

/** A quote holds the text as the model saw it. */
function asShown(evidence: readonly Evidence[], { subject }: Dossier): readonly Evidence[] {
  const host = { env: {}, secrets: subject.settings.scan.secrets };
  return new Library(evidence, undefined, maskFor(host), host).evidence;
}

/** A finding from before findings kept their quotes knows only its line, which holds while the head is the same. */
function withQuote(finding: ReviewFinding, { diff }: Dossier): ReviewFinding {
  if (finding.quote !== undefined || finding.path === undefined) return finding;
  const row = diff.rowsIn(finding.path).find((one) => one.new === finding.line && one.marker !== ' ');
  return row ? { ...finding, quote: row.text, side: row.marker === '+' ? 'added' : 'removed' } : finding;
}

function locateOn(
  side: ReviewFinding['side'],
  quote: string,
  evidence: readonly Evidence[],
  line?: number,
): Location | undefined {
  // Of a line that is removed and added again, the added one would be found first.
  const withoutAdded = (item: Evidence): Evidence => ({ ...item, text: item.text.replace(/^\+.*/gm, '+') });
  const searched = side === 'removed' ? evidence.map(withoutAdded) : evidence;
  // After a push the old line may hold an unchanged twin, which must not hide the changed one.
  const location = locateQuote(quote, searched, line);
  if (!location || location.side === side) return location;
  return line === undefined ? undefined : locateOn(side, quote, evidence);
}

function movedTo({ evidence, line, lastLine, isAmbiguous }: Location, finding: ReviewFinding): ReviewFinding {
  const fix = isAmbiguous ? undefined : finding.fix;
  return { ...finding, path: evidence.path, line: line || undefined, endLine: lastLine, fix };
}

/** The path that a file has now, if the change renames it. */
function nameToday(path: string, { outline }: Dossier): string {
  return outline.touched.find(({ oldPath }) => oldPath === path)?.path ?? path;
}

/** An unchanged line need not be in the diff. */
async function locateInFile(
  quote: string,
  path: string,
  dossier: Dossier,
  line?: number,
): Promise<Location | undefined> {
  const { repository, head } = dossier.subject;
  const bytes = await repository.blob(`${head}:${path}`);
  return bytes && locateQuote(quote, asShown([{ name: path, path, text: decodeText(bytes) }], dossier), line);
}

async function relocate(
  finding: ReviewFinding,
  dossier: Dossier,
  all: readonly Evidence[],
  mayHaveMoved: (path: string) => boolean,
): Promise<ReviewFinding | undefined> {
  const { quote, side, cause, path, file, line } = finding;
  if (quote === undefined) return undefined;
  const named = (name: string | undefined): Evidence[] =>
    all.filter((item) => item.path === name && item.file === file);
  const elsewhere = isBlocking(finding) ? all.filter((item) => item.path !== undefined && mayHaveMoved(item.path)) : [];
  const follow = (text: Pick<ReviewFinding, 'path' | 'side' | 'line'> & { quote: string }): Location | undefined =>
    locateOn(text.side, text.quote, named(text.path), text.line) ??
    locateOn(text.side, text.quote, text.side === 'added' ? elsewhere : named(nameToday(text.path ?? '', dossier)));

  const causes = finding.causes ?? (cause && [cause]);
  if (!causes || path === undefined) {
    const location = follow({ path, side, line, quote });
    return location && (location.evidence.diff ? movedTo(location, finding) : finding);
  }
  // The quoted line is an unchanged one, so what makes the finding stand is a changed line that exposes it.
  const places = causes.map(follow);
  if (causes.length > 0 && !places.some(Boolean)) return undefined;
  const location =
    (await locateInFile(quote, nameToday(path, dossier), dossier, line)) ?? locateOn('added', quote, elsewhere);
  const followed = finding.causes?.map((one, at) => ({ ...one, path: places[at]?.evidence.path ?? one.path }));
  return location && movedTo(location, { ...finding, causes: followed });
}

/** Looks each earlier finding up in the change as it is now. A block is followed into any file that may have changed. */
export async function carryOver(
  earlier: Opinion,
  dossier: Dossier,
  mayHaveMoved: (path: string) => boolean,
): Promise<Carried> {
  const findings = [...earlier.findings, ...(earlier.dormant ?? [])];
  const all = findings.length > 0 ? asShown(dossier.authored, dossier) : [];
  const carried: Carried = { standing: [], dormant: [] };
  for (const { isResolved: _stale, ...kept } of findings) {
    const finding = withQuote(kept, dossier);
    const moved = await relocate(finding, dossier, all, mayHaveMoved);
    if (moved) carried.standing.push(moved);
    else if (isBlocking(finding) && finding.quote !== undefined) carried.dormant.push(finding);
  }
  return carried;
}
