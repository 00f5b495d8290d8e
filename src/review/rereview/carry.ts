import { Library } from '../../engine/library.ts';
import { maskFor } from '../../engine/mask.ts';
import { type Location, locateQuote } from '../../engine/quote.ts';
import type { Evidence } from '../../engine/task.ts';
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

async function relocate(
  finding: ReviewFinding,
  dossier: Dossier,
  all: readonly Evidence[],
  mayHaveMoved: (path: string) => boolean,
): Promise<ReviewFinding | undefined> {
  const { quote, side, cause, path, file } = finding;
  if (quote === undefined) return undefined;
  const named = (name: string | undefined): Evidence[] =>
    all.filter((item) => item.path === name && item.file === file);
  if (cause && path !== undefined) {
    // The quoted line is an unchanged one, so what makes the finding stand is the changed line that exposes it.
    const source = locateOn(cause.side, cause.quote, named(cause.path)) && (await dossier.sources.file(path));
    const location =
      source &&
      locateQuote(quote, asShown([{ name: path, path, text: source.lines.join('\n') }], dossier), finding.line);
    return location && movedTo(location, finding);
  }
  const elsewhere =
    isBlocking(finding) && side === 'added'
      ? all.filter((item) => item.path !== undefined && mayHaveMoved(item.path))
      : [];
  const location = locateOn(side, quote, named(path), finding.line) ?? locateOn(side, quote, elsewhere);
  if (!location) return undefined;
  return location.evidence.diff ? movedTo(location, finding) : finding;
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
