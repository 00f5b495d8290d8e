import { type Relation, type Touch, wordsIn } from './related.ts';
import { endingsLike, type Source, type Sources } from './sources.ts';

/** A word in more places than this is a keyword or everyday vocabulary. */
const MOST_LINES_PER_WORD = 8;
const MOST_FILES_PER_WORD = 4;
const MOST_OPENED = 30;
const SHORTEST_WORD = 5;
/** Such as `readAll` or `MAX_SIZE`. */
const COMPOUND = /[a-z][A-Z]|[A-Za-z]_[A-Za-z]/;

export type Mention = Pick<Relation, 'source' | 'line' | 'cause'> & {
  /** In how many lines of that file the word stands. */
  frequency: number;
};

function mentionsIn(source: Source, words: ReadonlyMap<string, Relation['cause']>): Mention[] {
  const places = new Map<string, number[]>([...words.keys()].map((word) => [word, []]));
  for (const [at, text] of source.lines.entries()) for (const word of wordsIn(text)) places.get(word)?.push(at + 1);
  return [...words].flatMap(([word, cause]) => {
    const lines = places.get(word) ?? [];
    return lines.length > MOST_LINES_PER_WORD
      ? []
      : lines.map((line) => ({ source, line, cause, frequency: lines.length }));
  });
}

/**
 * Other lines that use the rarer names of the changed ones. An outline knows only functions, so this is how a field or
 * a constant is followed. In a language with no outline it also looks into other files, for definitions and callers.
 */
export async function mentionsOf(
  touches: readonly Touch[],
  sources: Sources,
  isExcluded: (path: string) => boolean,
): Promise<Mention[]> {
  const mentions: Mention[][] = [];
  const unparsed = new Map<string, Relation['cause']>();
  for (const { source, lines } of touches) {
    const words = new Map<string, Relation['cause']>();
    for (const line of lines) {
      for (const word of wordsIn(source.lines[line - 1] ?? '')) {
        if (word.length >= SHORTEST_WORD && !words.has(word)) words.set(word, { path: source.path, line });
      }
    }
    mentions.push(mentionsIn(source, words));
    if (!source.outline) for (const [word, cause] of words) if (COMPOUND.test(word)) unparsed.set(word, cause);
  }

  const endings = [...new Set([...unparsed.values()].flatMap(({ path }) => endingsLike(path)))];
  const holders =
    endings.length > 0 ? await sources.filesWith(unparsed.keys(), endings) : new Map<string, Set<string>>();
  const rare = new Map([...unparsed].filter(([word]) => (holders.get(word)?.size ?? 0) <= MOST_FILES_PER_WORD));
  const touched = new Set(touches.map(({ source }) => source.path));
  const others = new Set([...rare.keys()].flatMap((word) => [...(holders.get(word) ?? [])]));
  for (const path of [...others].filter((other) => !touched.has(other) && !isExcluded(other)).slice(0, MOST_OPENED)) {
    const source = await sources.file(path);
    if (source) mentions.push(mentionsIn(source, rare));
  }
  return mentions.flat();
}
