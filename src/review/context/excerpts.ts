import type { Row } from '../rows.ts';
import { type Mention, mentionsOf } from './mentions.ts';
import {
  type Definition,
  definitionsAround,
  isTest,
  type Relation,
  relationsOf,
  type Touch,
  testsBeside,
} from './related.ts';
import type { Source, Sources } from './sources.ts';

/** What the model is shown first when there is no room for everything. */
const RANKS = [
  'function',
  'definition',
  'caller',
  'mention',
  'nearby',
  'class',
  'test',
  'wider definition',
  'farther',
  'rest',
] as const;

/** A definition with more lines than this is shown in part. */
const MOST_LINES = { function: 300, class: 500, related: 80, test: 60 };
/** Lines on either side of a change. */
const REACH = { function: 25, nearby: 60, farther: 150, caller: 8, mention: 4 };
/** The rest of a changed file is taken in steps of this many lines, outwards from the change. */
const STEP_LINES = 50;
/** What a file's heading, and a hunk's, add to a request. */
const FRAME_BYTES = { file: 160, range: 20 };

interface Range {
  rank: (typeof RANKS)[number];
  source: Source;
  from: number;
  to: number;
  cause: Relation['cause'];
  /** Orders the ranges of one rank. */
  distance?: number;
}

/** The lines chosen from one file, and the changed line that first led there. */
export interface Excerpt {
  lines: Map<number, string>;
  cause: Relation['cause'];
}

const fits = (definition: Definition | undefined, most: number): definition is Definition =>
  definition !== undefined && definition.endLine - definition.startLine < most;

function* rangesAround({ source, lines }: Touch): Generator<Range> {
  let last = Number.NEGATIVE_INFINITY;
  const offered = new Set<Definition | undefined>();
  for (const line of lines) {
    const place = { source, cause: { path: source.path, line } };
    const around = definitionsAround(source, line);
    const [inner, outer] = [
      around.findLast(({ kind }) => kind === 'function'),
      around.find(({ kind }) => kind === 'class'),
    ];
    const whole = [inner, around[0]].find((one) => fits(one, MOST_LINES.function));
    if (whole && !offered.has(whole)) yield { ...place, rank: 'function', from: whole.startLine, to: whole.endLine };
    if (fits(outer, MOST_LINES.class) && !offered.has(outer)) {
      yield { ...place, rank: 'class', from: outer.startLine, to: outer.endLine };
    }
    offered.add(whole).add(outer);
    if (line - last < REACH.caller) continue;
    last = line;
    for (const rank of whole ? (['nearby', 'farther'] as const) : (['function', 'nearby', 'farther'] as const)) {
      yield { ...place, rank, from: line - REACH[rank], to: line + REACH[rank] };
    }
  }
  const [first = 1] = lines;
  for (let from = 1, next = 0; from <= source.lines.length; from += STEP_LINES) {
    while ((lines[next + 1] ?? Number.POSITIVE_INFINITY) < from) next++;
    const distance = Math.min(...lines.slice(next, next + 2).map((line) => Math.abs(line - from)));
    // A file's imports and constants stand at its top.
    const rank = from === 1 ? 'farther' : 'rest';
    yield { rank, source, from, to: from + STEP_LINES - 1, distance, cause: { path: source.path, line: first } };
  }
}

function rangeOf({ kind, source, line, definition, cause }: Relation): Range {
  const rank = kind === 'caller' && isTest(source.path) ? 'test' : kind;
  if (fits(definition, MOST_LINES.related)) {
    return { rank, source, cause, from: definition.startLine, to: definition.endLine };
  }
  const [before, after] = kind === 'caller' ? [REACH.caller, REACH.caller] : [0, REACH.function];
  return { rank, source, cause, from: line - before, to: line + after };
}

function rangeAround({ source, line, cause, frequency }: Mention): Range {
  return { rank: 'mention', source, cause, from: line - REACH.mention, to: line + REACH.mention, distance: frequency };
}

async function testRanges(
  touches: readonly Touch[],
  sources: Sources,
  isExcluded: (path: string) => boolean,
): Promise<Range[]> {
  const tests = (await sources.paths()).filter((path) => isTest(path) && !isExcluded(path));
  const ranges: Range[] = [];
  for (const { source: tested, lines } of touches) {
    const [path] = testsBeside(tested.path, tests);
    const source = path === undefined ? undefined : await sources.file(path);
    const cause = { path: tested.path, line: lines[0] ?? 1 };
    if (source) ranges.push({ rank: 'test', source, from: 1, to: MOST_LINES.test, cause, distance: 1 });
  }
  return ranges;
}

export interface ExcerptOptions {
  sources: Sources;
  budgetBytes: number;
  isExcluded(path: string): boolean;
  /** The rows of a file's diff that the request holds anyway. */
  shownRows(path: string): readonly Row[];
  /** Only the functions around the lines, what they call and what calls them. */
  isNarrow?: boolean;
}

/** The code around a change, by file. Each range is taken whole or not at all, the most useful first. */
export async function excerptsFor(touches: readonly Touch[], options: ExcerptOptions): Promise<Map<string, Excerpt>> {
  const { sources, isExcluded, shownRows, isNarrow } = options;
  const excerpts = new Map<string, Excerpt>();
  if (options.budgetBytes <= 0 || touches.length === 0) return excerpts;
  const ranges = [
    ...touches.flatMap((touch) => [...rangesAround(touch)]),
    ...(await relationsOf(touches, sources, isExcluded)).map(rangeOf),
    ...(isNarrow ? [] : await mentionsOf(touches, sources, isExcluded)).map(rangeAround),
    ...(isNarrow ? [] : await testRanges(touches, sources, isExcluded)),
  ].filter(({ rank }) => !isNarrow || RANKS.indexOf(rank) <= RANKS.indexOf('caller'));
  // Within a rank, the code that ships comes before tests and documents.
  const lateness = ({ cause }: Range): number => Number(isTest(cause.path) || /\.(?:md|rst|txt)$/i.test(cause.path));
  const orderOf = (range: Range): number =>
    RANKS.indexOf(range.rank) + lateness(range) * (range.rank === 'function' ? 3.5 : RANKS.length);
  ranges.sort((a, b) => orderOf(a) - orderOf(b) || (a.distance ?? 0) - (b.distance ?? 0));

  const known = new Map<string, Set<number>>();
  let room = options.budgetBytes;
  for (const { source, from, to, cause } of ranges) {
    const { path, lines } = source;
    const shown = known.get(path) ?? new Set(shownRows(path).flatMap((row) => (row.marker === '-' ? [] : row.new)));
    known.set(path, shown);
    const added: [number, string][] = [];
    let bytes = FRAME_BYTES.range + (shown.size === 0 ? FRAME_BYTES.file : 0);
    for (let number = Math.max(1, from); number <= Math.min(to, lines.length) && bytes <= room; number++) {
      if (shown.has(number)) continue;
      const text = lines[number - 1] ?? '';
      added.push([number, text]);
      bytes += Buffer.byteLength(text) + 2;
    }
    if (added.length === 0 || bytes > room) continue;
    room -= bytes;
    const excerpt = excerpts.get(path) ?? { lines: new Map(), cause };
    excerpts.set(path, excerpt);
    for (const [number, text] of added) {
      shown.add(number);
      excerpt.lines.set(number, text);
    }
  }
  return excerpts;
}
