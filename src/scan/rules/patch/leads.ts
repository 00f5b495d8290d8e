// Decides from anchors and a few bytes around them which parts of a change are worth reading closely.
import type { FileChange } from '../../../git/change.ts';
import type { Budget } from '../../../text/budget.ts';
import { AnchorIndex } from '../../anchors.ts';
import { nextRun } from '../../disguise/view.ts';
import type { AnchorHit } from '../../rule.ts';
import { BEHAVIOUR_ANCHORS, ROLE, SIGNS, type Sign } from './anchors.ts';
import { withWholeTokens } from './chains/program-text.ts';
import type { Span } from './chains/syntax.ts';
import { type Language, languageOf, starterOf } from './file-kind.ts';
import { addedSide, ENCODED, hunkSides, type Passage, type Side, widestSides } from './sides.ts';

const PAIRS = [ROLE.secret | ROLE.network, ROLE.network | ROLE.run, ROLE.decode | ROLE.run, ROLE.input | ROLE.run];
const WHOLE = ROLE.chain | ROLE.command;
/** How far apart the two ends of a chain may stand. This and the sizes of windows count characters. */
const PAIR_DISTANCE = 3000;
/** A small edit may add one end of a chain whose other end is already there. */
const SMALL_EDIT = 1000;
/** A longer text is read only in windows around its leads. */
const MAX_WHOLE = 5000;
const WINDOW = 2000;
/** A change that adds more is judged by its added lines, even where the whole file can be had. */
const MAX_WIDENED = 8000;
/** Paid in advance for each anchor that may be part of a chain, so that text packed with them is refused at once. */
const HIT_COST = 8192;

let index: AnchorIndex | undefined;

function hitsIn(bytes: Buffer): AnchorHit[] {
  index ??= new AnchorIndex([BEHAVIOUR_ANCHORS]);
  return index.search(bytes)[0] ?? [];
}

function roleOf(hit: AnchorHit): number {
  return (SIGNS[hit.anchor] as Sign).role;
}

function counts(bytes: Buffer, hit: AnchorHit): boolean {
  return SIGNS[hit.anchor]?.confirm?.(bytes, hit.offset) ?? true;
}

export function holdsAnchor(text: string): boolean {
  const bytes = Buffer.from(text);
  return hitsIn(bytes).some((hit) => roleOf(hit) !== ROLE.command || counts(bytes, hit));
}

const MOST_BYTES_A_CHARACTER = 3;

/** The offset that lies so many characters after a place, or before it if the number is negative. */
function awayFrom(bytes: Buffer, place: number, characters: number): number {
  const farthest = place + MOST_BYTES_A_CHARACTER * characters;
  return characters < 0
    ? Math.max(0, place - Buffer.byteLength(bytes.toString('utf8', Math.max(0, farthest), place).slice(characters)))
    : place + Buffer.byteLength(bytes.toString('utf8', place, farthest).slice(0, characters));
}

/** Whether two hits are close, or parted only by a long encoded text. */
function areClose(bytes: Buffer, earlier: number, later: number): boolean {
  if (later - earlier < PAIR_DISTANCE || later < awayFrom(bytes, earlier, PAIR_DISTANCE)) return true;
  return [1, 2, 3].every((quarter) => {
    const at = earlier + Math.floor(((later - earlier) * quarter) / 4);
    return nextRun(bytes, ENCODED, 60, at, Math.min(bytes.length, at + 140)) !== undefined;
  });
}

/** The roles among the hits that can make a chain, alone or as a pair. */
function rolesWanted(hits: readonly AnchorHit[]): number {
  const present = hits.reduce((roles, hit) => roles | roleOf(hit), 0);
  return PAIRS.reduce((roles, pair) => ((present & pair) === pair ? roles | pair : roles), present & WHOLE);
}

/** The first few stretches that hold both ends of a chain, in order of their ends. */
function leadsIn(bytes: Buffer, hits: readonly AnchorHit[], budget: Budget, most = hits.length): Span[] {
  const wanted = rolesWanted(hits);
  const leads: Span[] = [];
  if (wanted === 0) return leads;
  const lastSeen = new Map<number, number>();
  const candidates = hits.filter((hit) => roleOf(hit) & wanted);
  budget.spend(HIT_COST * candidates.length);
  for (const hit of candidates) {
    if (!counts(bytes, hit)) continue;
    const role = roleOf(hit);
    const end = hit.offset;
    lastSeen.set(role, end);
    const start =
      role & WHOLE
        ? end
        : PAIRS.map((pair) => (pair & role ? lastSeen.get(pair & ~role) : undefined)).find(
            (partner) => partner !== undefined && areClose(bytes, partner, end),
          );
    if (start !== undefined && leads.push({ start, end }) === most) break;
  }
  return leads;
}

export function mayAddChain({ added, status, path }: FileChange, hits: readonly AnchorHit[], budget: Budget): boolean {
  if (status === 'modified' && added.length <= SMALL_EDIT && hits.some((hit) => counts(added, hit))) return true;
  return leadsIn(added, hits, budget, 1).length > 0 || starterOf(path) !== undefined;
}

/** The spans are in order of their ends. */
function merged(spans: readonly Span[]): Span[] {
  const apart: Span[] = [];
  for (let { start, end } of spans) {
    while (start <= (apart.at(-1)?.end ?? -1)) start = Math.min(start, apart.pop()?.start ?? start);
    apart.push({ start, end });
  }
  return apart;
}

/** A window that began or ended inside a string would have code and strings swapped. */
function windowsAround(bytes: Buffer, leads: readonly Span[], language: Language): Span[] {
  const spans = merged(
    leads.map(({ start, end }) => ({ start: awayFrom(bytes, start, -WINDOW), end: awayFrom(bytes, end, WINDOW) })),
  );
  const isScript = language === 'shell' || language === 'commands';
  const lines = spans.map(({ start, end }, position) => {
    // A command is read from the start of its line, but a line of minified code is the whole program.
    const reach = isScript || language === 'unknown' ? start : WINDOW / 4;
    const floor = Math.max(spans[position - 1]?.end ?? 0, start - reach);
    return { start: floor + bytes.subarray(floor, start).lastIndexOf('\n') + 1, end };
  });
  if (isScript) return lines;
  return merged(withWholeTokens(bytes.toString('latin1'), language, lines));
}

/** In a file that runs unasked, even a vendor's installer or a harmless line for a profile matters. */
function suspectParts(
  side: Side,
  path: string,
  budget: Budget,
  hits: readonly AnchorHit[] = hitsIn(side.bytes),
): Passage[] {
  const { bytes } = side;
  const leads = leadsIn(bytes, hits, budget);
  const unconfirmed = hits.filter((hit) => roleOf(hit) === ROLE.chain);
  if (unconfirmed.length > 0 && starterOf(path))
    for (const { offset } of unconfirmed) leads.push({ start: offset, end: offset });
  if (leads.length === 0) return [];
  if (bytes.length <= awayFrom(bytes, 0, MAX_WHOLE)) return [side.passage()];
  leads.sort((a, b) => a.end - b.end);
  return windowsAround(bytes, leads, languageOf(path)).map(({ start, end }) => side.passage(start, end));
}

export interface SuspectSides {
  after: Passage[];
  before(): Passage[];
}

/** The parts of the file, after the change and before it, in which a chain may stand. */
export async function suspectSides(
  change: FileChange,
  hits: readonly AnchorHit[],
  budget: Budget,
): Promise<SuspectSides> {
  const { path } = change;
  const isWidened = change.status !== 'added' && change.added.length <= MAX_WIDENED;
  const sides = isWidened ? await widestSides(change) : hunkSides(change);
  const after = isWidened ? sides.after() : addedSide(change);
  return {
    after: suspectParts(after, path, budget, isWidened ? undefined : after.moved(hits)),
    before: () => suspectParts(sides.before(), path, budget),
  };
}
