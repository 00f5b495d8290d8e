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
}

type Place = Omit<Location, 'quote' | 'elided'>;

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
    const side = (['added', 'removed', 'context'] as const).find((candidate) => sides.includes(candidate));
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

/** Of several places, one that a change adds is preferred, and then one that it removes. */
function bestPlace(quote: string, elided: boolean, evidence: readonly Evidence[]): Place | undefined {
  let best: Place | undefined;
  for (const ignored of IGNORED) {
    for (const item of evidence) {
      for (const place of placesOf(quote, elided, item, ignored)) {
        if (place.side === 'added') return place;
        if (!best || (best.side === 'context' && place.side === 'removed')) best = place;
      }
    }
    if (best) break;
  }
  return best;
}

/** The quote as it was given, and then with each layer of a model's formatting taken off. */
function spellingsOf(quote: string): Set<string> {
  const unfenced = quote.trim().replace(/^(`{3,}|~{3,})[\w+-]*\n([\s\S]*?)\n?\1$/, '$2');
  const unticked = unfenced.replace(/^ *(`+)(.+?)\1 *$/gm, '$2').replace(/^`+([\s\S]*[^`])`+$/, '$1');
  const unquoted = unticked.replace(/^["'“]([\s\S]+)["'”]$/, '$1');
  const unnumbered = unquoted.replace(LINE_NUMBER, '');
  return new Set([quote, unfenced, unticked, unquoted, unnumbered, unnumbered.replaceAll('`', '')]);
}

/** Finds where a model's quote stands. */
export function locateQuote(given: string, evidence: readonly Evidence[]): Location | undefined {
  for (const elided of ELLIPSIS.test(given) ? [false, true] : [false]) {
    for (const quote of spellingsOf(given)) {
      const place = bestPlace(quote, elided, evidence);
      if (place) return { ...place, quote, elided };
    }
  }
  return undefined;
}
