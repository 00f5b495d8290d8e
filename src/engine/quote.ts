import type { Evidence } from './task.ts';

type Side = 'added' | 'removed' | 'context';

export interface Location {
  evidence: Evidence;
  /** Where the quote starts. In a diff it is a line of the new file, and absent above the first hunk. */
  line?: number;
  lastLine?: number;
  /** In a diff: `added` if any quoted line is, else `removed` if any is. */
  side?: Side;
  /** The quote without the backticks and line numbers that the model put round it. */
  quote: string;
  /** The quote leaves text out, with "...". */
  elided: boolean;
  /** The quote stands in another place too, and no line tells the two apart. */
  isAmbiguous: boolean;
}

type Place = Omit<Location, 'quote' | 'elided' | 'isAmbiguous'>;

interface Line {
  /** Where it starts in the squeezed text. */
  offset: number;
  number?: number;
  side?: Side;
}

interface Index {
  text: string;
  lines: Line[];
}

/** Shorter than this, a quote is found by chance, unless it is a whole line. */
const SHORTEST_QUOTE = 4;
const ELLIPSIS = /(?:\/\/|#)? ?(?:\[\.{3}\]|\[…\]|\/\* ?\.{3} ?\*\/|\.{3}|…|\[the rest of this line is not shown\])/;
/** What `read` and `search` print before a line, and the ways in which models copy that. */
const LINE_NUMBER = /^(?: *\d+(?:\t|\\t| ?[:|→] ?| +)|[^\n:]+:\d+: )/gm;
const PREFERRED: readonly Side[] = ['added', 'removed', 'context'];
const SIDES: Record<string, Side> = { '+': 'added', '-': 'removed' };

/** Models wrap and indent freely, drop backslashes, and may read JSON's "\n" as the line break that it stands for. */
const IGNORED = [/[\s\\]/g, /\\[nrt]|[\s\\]/g].map((pattern) => ({
  pattern,
  indexes: new WeakMap<Evidence, Index[]>(),
}));
type Ignored = (typeof IGNORED)[number];

function indexOf({ text, diff }: Evidence, ignored: RegExp, without?: Side): Index {
  const index: Index = { text: '', lines: [] };
  let number = diff ? undefined : 1;
  for (const line of text.split('\n')) {
    const hunk = diff ? /^@@ -\d+ \+(\d+) @@$/.exec(line) : null;
    if (hunk) number = Number(hunk[1]);
    const side = diff && !hunk && number !== undefined ? (SIDES[line.charAt(0)] ?? 'context') : undefined;
    if (!without || side !== without) {
      index.lines.push({ offset: index.text.length, number, side });
      index.text += (side ? line.slice(1) : line).replace(ignored, '');
    }
    if (number !== undefined && !hunk && side !== 'removed') number++;
  }
  return index;
}

/** A diff can be quoted as the new file reads, or as it is printed. */
function indexesOf(evidence: Evidence, { pattern, indexes }: Ignored): Index[] {
  const views = evidence.diff ? (['removed', undefined] as const) : [undefined];
  const built = indexes.get(evidence) ?? views.map((without) => indexOf(evidence, pattern, without));
  indexes.set(evidence, built);
  return built;
}

/** Each place where the needles stand in their order. */
function* occurrences(needles: readonly string[], evidence: Evidence, { text, lines }: Index): Generator<Place> {
  const [head = '', ...rest] = needles;
  const endOf = (line: number): number => lines[line + 1]?.offset ?? text.length;
  let first = 0;
  for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, endOf(first))) {
    let [from, end] = [start, start + head.length];
    for (const needle of rest) {
      const at = text.indexOf(needle, end);
      if (at < 0) return;
      // The head may stand many times before the rest, and the nearest one is meant.
      if (end === start + head.length) from = text.lastIndexOf(head, at - head.length);
      end = at + needle.length;
    }
    while (endOf(first) <= from) first++;
    if (end - from < SHORTEST_QUOTE && (lines[first]?.offset !== from || endOf(first) !== end)) continue;
    let last = first;
    while (endOf(last) < end) last++;
    const sides = lines.slice(first, last + 1).map(({ side }) => side);
    const side = PREFERRED.find((candidate) => sides.includes(candidate));
    yield { evidence, line: lines[first]?.number, lastLine: lines[last]?.number, side };
  }
}

function needlesOf(quote: string, elided: boolean, { pattern }: Ignored): string[] {
  const needles = (elided ? quote.split(ELLIPSIS) : [quote]).map((part) => part.replace(pattern, '')).filter(Boolean);
  // "if (...) { ... }" stands in any program.
  return elided && needles.every(({ length }) => length < SHORTEST_QUOTE) ? [] : needles;
}

function* placesOf(quote: string, elided: boolean, evidence: Evidence, ignored: Ignored): Generator<Place> {
  for (const spelling of new Set(evidence.diff ? [quote, quote.replace(/^[+-]/gm, '')] : [quote])) {
    const needles = needlesOf(spelling, elided, ignored);
    if (needles.length === 0) continue;
    for (const index of indexesOf(evidence, ignored)) yield* occurrences(needles, evidence, index);
  }
}

function allPlaces(quote: string, elided: boolean, evidence: readonly Evidence[]): Place[] {
  for (const ignored of IGNORED) {
    const places = evidence.flatMap((item) => [...placesOf(quote, elided, item, ignored)]);
    if (places.length > 0) return places;
  }
  return [];
}

/** How many lines lie between a place and a line. */
export function distanceTo(wanted: number, { line = 0, lastLine = line }: Place): number {
  return Math.max(0, line - wanted, wanted - lastLine);
}

/**
 * Of several places, the one on the named line is meant. Failing that, one that a change adds is preferred, and then
 * one that it removes. Models miscount lines, so among equals the nearest is taken.
 */
function bestOf(all: readonly Place[], line?: number): (Place & Pick<Location, 'isAmbiguous'>) | undefined {
  const distance = (place: Place): number => (line === undefined ? 1 : distanceTo(line, place));
  const named = all.filter((place) => distance(place) === 0);
  const places = named.length > 0 ? named : all;
  // Text outside a diff has no side, and gives way to an added line alone.
  const rank = ({ side = 'removed' }: Place): number => PREFERRED.indexOf(side);
  const [best] = places.toSorted((a, b) => rank(a) - rank(b) || distance(a) - distance(b));
  if (!best) return undefined;
  const isOther = (place: Place): boolean =>
    place.side !== 'removed' && (place.evidence.name !== best.evidence.name || place.line !== best.line);
  return { ...best, isAmbiguous: places.some(isOther) };
}

/** The quote as it was given, and then with each layer of a model's formatting taken off. */
function spellingsOf(quote: string): Set<string> {
  const unfenced = quote.trim().replace(/^(`{3,}|~{3,})[\w+-]*\n([\s\S]*?)\n?\1$/, '$2');
  const unticked = unfenced.replace(/^ *(`+)(.+?)\1 *$/gm, '$2').replace(/^`+([\s\S]*[^`])`+$/, '$1');
  const unquoted = unticked.replace(/^["'“]([\s\S]+)["'”]$/, '$1');
  const unnumbered = unquoted.replace(LINE_NUMBER, '');
  return new Set([quote, unfenced, unticked, unquoted, unnumbered, unnumbered.replaceAll('`', '')]);
}

/** Finds where a model's quote stands. `line` chooses among several places. */
export function locateQuote(given: string, evidence: readonly Evidence[], line?: number): Location | undefined {
  for (const elided of ELLIPSIS.test(given) ? [false, true] : [false]) {
    for (const quote of spellingsOf(given)) {
      const place = bestOf(allPlaces(quote, elided, evidence), line);
      if (place) return { ...place, quote, elided };
    }
  }
  return undefined;
}
