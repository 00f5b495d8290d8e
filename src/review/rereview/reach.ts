import { posix } from 'node:path';
import { protectionUnder } from '../../scan/policy.ts';
import {
  definitionsAround,
  importsOf,
  isTest,
  relationsOf,
  stemOf,
  type Touch,
  vocabularyOf,
  wordsIn,
} from '../context/related.ts';
import type { Sources } from '../context/sources.ts';
import type { Subject } from '../subject.ts';

/** A name of several words, such as `apiKey` or `SPOOL_DIR`, or a quoted path or key. No keyword looks like one. */
const DISTINCTIVE = /[\w$]*(?:[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d])[\w$]*|(?<=['"`])[\w./:-]{4,100}(?=['"`])/g;

const PROSE = /\.(?:md|rst|adoc)$/i;

/** Some changed lines of one file, by what they use and what others can use of them. */
class Piece {
  readonly touch: Touch;
  readonly defined: Set<string>;
  /** Every word of the lines and of the functions around them. */
  readonly used: Set<string>;
  readonly text: string;

  constructor(touch: Touch) {
    const { source, lines } = touch;
    this.touch = touch;
    this.text = lines.map((line) => source.lines[line - 1]).join('\n');
    this.defined = new Set(vocabularyOf(touch).defined.keys());
    const functions = new Set(
      lines.flatMap((line) => definitionsAround(source, line).find(({ kind }) => kind === 'function') ?? []),
    );
    const around = [...functions].map(({ startLine, endLine }) =>
      source.lines.slice(startLine - 1, endLine).join('\n'),
    );
    this.used = new Set(wordsIn([this.text, ...around].join('\n')));
  }

  get path(): string {
    return this.touch.source.path;
  }

  /** Whether it calls what the other defines, takes a value from the other's module, or names the other's file. */
  uses(other: Piece): boolean {
    if ([...other.defined].some((name) => this.used.has(name) && !this.defined.has(name))) return true;
    if (this.text.includes(posix.basename(other.path))) return true;
    const { source } = this.touch;
    const stem = stemOf(other.path);
    if (!source.outline) return stem.length > 2 && this.used.has(stem);
    const imported = importsOf(source, other.path)
      .flatMap(({ names }) => [stem, ...names])
      .filter((name) => this.used.has(name));
    return imported.some((name) => other.used.has(name)) || (imported.length > 0 && other.hasTopLevelLines);
  }

  get hasTopLevelLines(): boolean {
    const { source, lines } = this.touch;
    return lines.some((line) => source.lines[line - 1]?.trim() && definitionsAround(source, line).length === 0);
  }
}

/** Grows `reached` by every piece that is linked to one of `from`, or to one that was added so. */
function follow(
  from: readonly Piece[],
  all: readonly Piece[],
  isLinked: (known: Piece, other: Piece) => boolean,
): Piece[] {
  const reached = [...from];
  const waiting = new Set(all);
  for (const known of reached) {
    for (const other of waiting) if (isLinked(known, other) && waiting.delete(other)) reached.push(other);
  }
  return reached.slice(from.length);
}

/** Values also pass through files, variables of the environment and keys, whose names both ends then have to spell. */
async function sharingNames(
  fresh: readonly Piece[],
  others: readonly Piece[],
  sources: Sources,
  mergeBase: string,
): Promise<Piece[]> {
  const namesIn = ({ text }: Piece): string[] => text.match(DISTINCTIVE) ?? [];
  const written = new Set(fresh.flatMap(namesIn));
  const shared = others.map((piece) => ({ piece, names: namesIn(piece).filter((name) => written.has(name)) }));
  const old = await sources.filesWith(new Set(shared.flatMap(({ names }) => names)), [], mergeBase);
  // A name that the project had before is everyday vocabulary, unless the language leaves us nothing better to go by.
  const isTelling = (piece: Piece, name: string): boolean =>
    !old.has(name) || (!piece.touch.source.outline && (old.get(name)?.size ?? 0) <= 3);
  return shared.filter(({ piece, names }) => names.some((name) => isTelling(piece, name))).map(({ piece }) => piece);
}

/**
 * The already judged files that a flow of the new lines can reach: what they use, what uses them, and what those users
 * use in turn, also by way of one function that the change leaves alone. A model that saw only the new lines could be
 * handed a source in one push and a sink in the next.
 */
export async function reachedBy(
  news: readonly Touch[],
  judged: readonly Touch[],
  sources: Sources,
  { mergeBase, settings }: Subject,
): Promise<Set<string>> {
  // Nothing flows through a document, unless it is one that an agent follows.
  const protectionOf = protectionUnder(settings);
  const isProse = (path: string): boolean => PROSE.test(path) && !protectionOf(path);
  const piecesOf = (touches: readonly Touch[]): Piece[] =>
    touches.filter(({ source }) => !isProse(source.path)).map((touch) => new Piece(touch));
  const [fresh, others] = [piecesOf(news), piecesOf(judged)];
  if (fresh.length === 0 || others.length === 0) return new Set();
  const relations = await relationsOf(
    fresh.map(({ touch }) => touch),
    sources,
    () => false,
  );
  const between = relations
    .filter(({ source, kind }) => kind !== 'wider definition' && !isTest(source.path))
    .map(({ source, line }) => new Piece({ source, lines: [line] }));

  const starts = [...fresh, ...between];
  const sharing = await sharingNames(fresh, others, sources, mergeBase);
  const users = follow([...starts, ...sharing], others, (known, other) => other.uses(known));
  // A test calls everything, and nothing flows on from it into the product.
  const onward = [...sharing, ...users].filter(({ path }) => !isTest(path));
  const used = follow([...starts, ...onward], others, (known, other) => known.uses(other));
  return new Set([...sharing, ...users, ...used].map(({ path }) => path));
}
