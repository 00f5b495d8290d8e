import { posix } from 'node:path';
import type { Outline } from '../../code/outline.ts';
import { endingsLike, type Source, type Sources } from './sources.ts';

export type Definition = Outline['definitions'][number];

/** Lines of the head that a change writes, or at which it removes some. */
export interface Touch {
  source: Source;
  lines: readonly number[];
}

/** A place that a change uses or that uses it, and the changed line that leads there. */
export interface Relation {
  kind: 'definition' | 'wider definition' | 'caller';
  source: Source;
  line: number;
  /** The definition itself, or the function in which the call stands. */
  definition?: Definition;
  cause: { path: string; line: number };
}

/** A name in more files than this is too common to follow, except into a file that is imported or close by. */
const MOST_FILES_PER_NAME = 6;
const MOST_PLACES_PER_NAME = 3;
/** @limit Unchanged files that one review parses for context | Later callers and definitions are not shown; the model can search for them. */
const MOST_OPENED = 60;
const TEST_FILE = /(?:^|\/)(?:tests?\/|__tests__\/|spec\/|test_)|[._-](?:test|spec)\.|Tests?\.\w+$/;
const NAME = /^[A-Za-z_$][\w$]{2,100}$/;

export const isTest = (path: string): boolean => TEST_FILE.test(path);
export const wordsIn = (text: string): string[] => text.match(/[A-Za-z_$][\w$]*/g) ?? [];

/** What other files call this one: its name up to the first dot, or its folder's for a package's entry file. */
export function stemOf(path: string): string {
  const [stem = ''] = posix.basename(path).split('.');
  return ['index', '__init__', 'mod'].includes(stem) ? posix.basename(posix.dirname(path)) : stem;
}

export function importsOf({ outline }: Source, path: string): Outline['imports'] {
  const stem = stemOf(path);
  return outline?.imports.filter(({ module, names }) => [...module.split(/[/.:\\]/), ...names].includes(stem)) ?? [];
}

const covers = ({ startLine, endLine }: Definition, line: number): boolean => startLine <= line && line <= endLine;
const sizeOf = ({ startLine, endLine }: Definition): number => endLine - startLine;

/** The definitions around a line, the innermost first. */
export function definitionsAround({ outline }: Source, line: number): Definition[] {
  return (outline?.definitions.filter((one) => covers(one, line)) ?? []).sort((a, b) => sizeOf(a) - sizeOf(b));
}

/** Each name, with the first changed line that it goes with. */
type Names = Map<string, number>;

export interface Vocabulary {
  /** The functions and classes that the lines are part of. */
  defined: Names;
  /** What the lines themselves call. */
  called: Names;
  /** What the rest of those functions call. */
  calledNearby: Names;
}

export function vocabularyOf({ source, lines }: Touch): Vocabulary {
  const vocabulary: Vocabulary = { defined: new Map(), called: new Map(), calledNearby: new Map() };
  const note = (names: Names, name: string, line: number): unknown => names.has(name) || names.set(name, line);
  const functions = new Map<Definition, number>();
  for (const line of lines) {
    const around = definitionsAround(source, line);
    for (const { name } of around) note(vocabulary.defined, name, line);
    const innermost = around.find(({ kind }) => kind === 'function');
    if (innermost && !functions.has(innermost)) functions.set(innermost, line);
  }
  const changed = new Set(lines);
  for (const { name, line } of source.outline?.calls ?? []) {
    if (changed.has(line)) note(vocabulary.called, name, line);
    else for (const [around, cause] of functions) if (covers(around, line)) note(vocabulary.calledNearby, name, cause);
  }
  return vocabulary;
}

/** The file itself, then those that it imports or is imported by, then its folder. Tests come last among equals. */
function nearestFirst(paths: Iterable<string>, from: Source): { path: string; distance: number }[] {
  const distanceOf = (path: string): number => {
    if (path === from.path) return 0;
    if (importsOf(from, path).length > 0 || stemOf(path).includes(stemOf(from.path))) return 1;
    return posix.dirname(path) === posix.dirname(from.path) ? 2 : 3;
  };
  return [...paths]
    .map((path) => ({ path, distance: distanceOf(path) }))
    .sort((a, b) => a.distance - b.distance || Number(isTest(a.path)) - Number(isTest(b.path)));
}

function placesOf(name: string, kind: Relation['kind'], source: Source): Pick<Relation, 'line' | 'definition'>[] {
  const { calls = [], definitions = [] } = source.outline ?? {};
  if (kind !== 'caller') {
    return definitions
      .filter((one) => one.name === name)
      .map((definition) => ({ line: definition.startLine, definition }));
  }
  const lines = calls.filter((call) => call.name === name).map(({ line }) => line);
  return lines.map((line) => ({ line, definition: definitionsAround(source, line)[0] }));
}

/** The definitions that changed code uses, and its callers, in the whole repository. They are matched by name. */
export async function relationsOf(
  touches: readonly Touch[],
  sources: Sources,
  isExcluded: (path: string) => boolean,
): Promise<Relation[]> {
  const parsed = touches.filter(({ source }) => source.outline).map((touch) => ({ ...touch, ...vocabularyOf(touch) }));
  const wanted = (
    [
      ['definition', 'called'],
      ['caller', 'defined'],
      ['wider definition', 'calledNearby'],
    ] as const
  ).flatMap(([kind, list]) =>
    parsed.flatMap((touch) =>
      [...touch[list]]
        .filter(([name]) => NAME.test(name))
        .map(([name, line]) => ({ kind, name, line, from: touch.source })),
    ),
  );
  const endings = [...new Set(parsed.flatMap(({ source }) => endingsLike(source.path)))];
  const holders = await sources.filesWith(new Set(wanted.map(({ name }) => name)), endings);

  const opened = new Set(touches.map(({ source }) => source.path));
  const mostOpened = opened.size + MOST_OPENED;
  const relations: Relation[] = [];
  for (const { kind, name, line, from } of wanted) {
    const family = endingsLike(from.path);
    const isKin = (path: string): boolean => path === from.path || family.includes(posix.extname(path));
    const all = nearestFirst([...(holders.get(name) ?? [from.path])].filter(isKin), from);
    const near = all.filter(({ distance }) => all.length <= MOST_FILES_PER_NAME || distance < 3);
    let room = MOST_PLACES_PER_NAME;
    for (const { path } of near.slice(0, MOST_FILES_PER_NAME)) {
      if (room <= 0 || isExcluded(path) || (!opened.has(path) && opened.size >= mostOpened)) continue;
      opened.add(path);
      const source = await sources.file(path);
      const places = source ? placesOf(name, kind, source).slice(0, Math.min(room, 2)) : [];
      if (source)
        relations.push(...places.map((place) => ({ kind, source, ...place, cause: { path: from.path, line } })));
      // The nearest definition is the one that is meant.
      room -= kind === 'caller' || places.length === 0 ? places.length : room;
    }
  }
  return relations;
}

/** The tests that are named after a file, such as `sum.test.js`, `test_sum.py` or `SumTest.java`. */
export function testsBeside(path: string, all: readonly string[]): string[] {
  const stem = stemOf(path).toLowerCase();
  const subjectOf = (test: string): string =>
    stemOf(test)
      .replace(/^test_|[_-]?(?:tests?|spec)$/i, '')
      .toLowerCase();
  const family = endingsLike(path);
  return isTest(path) ? [] : all.filter((test) => subjectOf(test) === stem && family.includes(posix.extname(test)));
}
