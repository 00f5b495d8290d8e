import { stemmer } from 'stemmer';
import type { Boilerplate, Line } from '../text/boilerplate.ts';
import { condense } from '../text/logs.ts';

/** @limit Characters of an issue that are compared with another | Its start, its end and its error lines are compared. */
const COMPARED_LENGTH = 8000;
const COMMENT_LENGTH = 1000;
/** What a word counts for, by where it stands. Tuned on other pairs than those of `npm run bench -- issue-duplicates`. */
const WEIGHTS = { title: 2, prose: 1, code: 0.8, error: 1.2, frame: 0.7, aside: 0.2, comment: 0.7 };
/** The same for two words in a row, which tell one message from another with the same words. */
const PAIR_WEIGHTS = { title: 1, prose: 0.2, code: 0, error: 1.2, frame: 0.5 };
const SYMBOL_WEIGHT = 0.5;
/** Pieces of a title's words also match a misspelling or a compound. */
const PIECE_WEIGHT = 0.3;
const PIECE_LENGTH = 4;
/** A closed issue can be an earlier report of the same thing, but most originals are open. */
const CLOSED_WEIGHT = 0.7;

const WORD = /[\p{L}\p{N}_]+/gu;
const UNSPACED_PAIR = /(?=([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}))/gu;
/** Small numbers, addresses and hashes differ between two reports of one fault. */
const NOISE = /^(?:\d{1,2}|(?:0x)?[\da-f]{7,})$/;

export interface Report {
  number?: number;
  /** Absent for this repository. */
  repository?: string;
  title: string;
  body: string;
  comments?: readonly string[];
  state?: string;
}

type Vector = Map<string, number>;

/** A word's stem, and then those of its parts if it is an identifier. */
function stemsOf(word: string): string[] {
  if (word.length < 2 || word.length > 60 || NOISE.test(word)) return [];
  const parts = word.split(/_+|(?<=[a-z])(?=[A-Z])/).filter((part) => part.length > 1);
  return [word, ...(parts.length > 1 ? parts : [])].map((part) => stemmer(part.toLowerCase()));
}

const withoutMarkup = (text: string): string => text.replace(/<!--[\s\S]*?(?:-->|$)|https?:\/\/\S+/g, ' ');

/** A text without what a reader would not see, and short enough to compare. */
export const comparable = (body: string): string => condense(withoutMarkup(body), COMPARED_LENGTH);

class Vectors {
  readonly #stems = new Map<string, string[]>();
  readonly #boilerplate: Boilerplate;

  constructor(boilerplate: Boilerplate) {
    this.#boilerplate = boilerplate;
  }

  of({ title, body, comments = [] }: Report): Vector {
    const vector: Vector = new Map();
    const add = (terms: readonly string[], weight: number): void => {
      const counts: Vector = new Map();
      for (const term of weight > 0 ? terms : []) counts.set(term, (counts.get(term) ?? 0) + 1);
      for (const [term, count] of counts)
        vector.set(term, (vector.get(term) ?? 0) + weight * (1 + Math.log(count) / 2));
    };
    const addWords = (lines: readonly string[], weight: number, pairWeight = 0): void => {
      const rows = lines.map((line) => this.#words(line));
      // Scripts that put no spaces between words are compared by pairs of characters.
      const unspaced = [...lines.join('\n').matchAll(UNSPACED_PAIR)].map(([, pair = '']) => pair);
      add([...rows.flat(2), ...unspaced], weight);
      if (pairWeight > 0)
        add(
          rows.flatMap((row) => row.slice(1).map(([stem], at) => `${row[at]?.[0]} ${stem}`)),
          pairWeight,
        );
    };
    const lines = this.#boilerplate.substanceOf(comparable(body));
    const where = (wanted: Line['kind']): string[] =>
      lines.flatMap(({ kind, isAside, text }) => (kind === wanted && !isAside ? text : []));
    addWords([title], WEIGHTS.title, PAIR_WEIGHTS.title);
    for (const kind of ['prose', 'code', 'error', 'frame'] as const)
      addWords(where(kind), WEIGHTS[kind], PAIR_WEIGHTS[kind]);
    addWords(
      lines.flatMap(({ isAside, text }) => (isAside ? text : [])),
      WEIGHTS.aside,
    );
    addWords(
      comments.map((comment) => withoutMarkup(comment.slice(0, COMMENT_LENGTH))),
      WEIGHTS.comment,
    );
    add([title, ...where('code')].join('\n').match(/[!-/:-@[-^`{-~]{1,3}/g) ?? [], SYMBOL_WEIGHT);
    const padded = ` ${title.toLowerCase()} `;
    add(
      Array.from({ length: padded.length - PIECE_LENGTH + 1 }, (_, at) => `~${padded.slice(at, at + PIECE_LENGTH)}`),
      PIECE_WEIGHT,
    );
    return vector;
  }

  #words(line: string): string[][] {
    const words = (line.match(WORD) ?? []).map((word) => {
      if (!this.#stems.has(word)) this.#stems.set(word, stemsOf(word));
      return this.#stems.get(word) ?? [];
    });
    return words.filter((stems) => stems.length > 0);
  }
}

/** A similar report that points to another, as an earlier duplicate does to its original, lends it its score. */
function lentScores(scored: readonly { item: Report; score: number }[]): Map<number | undefined, number> {
  const lent = new Map<number | undefined, number>();
  const known = new Set(scored.map(({ item }) => item.number));
  for (const { item, score } of scored.filter(({ item: { repository } }) => !repository)) {
    const mentions = [item.body, ...(item.comments ?? [])].join(' ').matchAll(/(?:#|\/issues\/)(\d+)/g);
    const numbers = new Set(
      [...mentions].map(([, number]) => Number(number)).filter((number) => known.has(number) && number !== item.number),
    );
    for (const number of numbers) lent.set(number, Math.max(lent.get(number) ?? 0, score / numbers.size));
  }
  return lent;
}

/** The reports most like the subject, best first, by the cosine of their TF-IDF vectors. */
export function rank<Item extends Report>(subject: Report, pool: readonly Item[], boilerplate: Boilerplate): Item[] {
  const vectors = new Vectors(boilerplate);
  const wanted = vectors.of(subject);
  const others = pool.map((item) => ({ item, vector: vectors.of(item) }));
  const rarities: Vector = new Map();
  for (const { vector } of others) for (const term of vector.keys()) rarities.set(term, (rarities.get(term) ?? 0) + 1);
  for (const [term, count] of rarities) rarities.set(term, Math.log((pool.length + 2) / (count + 1)));
  const scored = others.map(({ item, vector }) => {
    let [shared, squares] = [0, 0];
    for (const [term, count] of vector) {
      const rarity = rarities.get(term) ?? 0;
      shared += count * (wanted.get(term) ?? 0) * rarity ** 2;
      squares += (count * rarity) ** 2;
    }
    // A little less than the square root, or short reports would win.
    return { item, score: (shared / squares ** 0.45) * (item.state?.startsWith('closed') ? CLOSED_WEIGHT : 1) };
  });
  const lent = lentScores(scored);
  return scored
    .map(({ item, score }) => ({
      item,
      score: Math.cbrt(score ** 3 + (item.repository ? 0 : (lent.get(item.number) ?? 0)) ** 3),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
