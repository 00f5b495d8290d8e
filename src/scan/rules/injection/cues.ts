import { lazy } from '../../../text/memo.ts';
import { firstFrom } from '../../../text/sorted.ts';
import { Language } from './foreign.ts';
import { Lexicon } from './lexicon.ts';
import { type Found, Phrases } from './phrases.ts';
import type { Range } from './ranges.ts';
import { type Tokens, tokensOf, type Word, wordOf } from './tokens.ts';
import { PHRASES } from './vocabulary/english.ts';
import { CLASSES } from './vocabulary/english-words.ts';
import { languagesOf } from './vocabulary/languages.ts';
import { type Cue, ORDERS, type Signal } from './vocabulary/vocabulary.ts';
import { fold, sentenceEnd, sentenceStart } from './wording.ts';

type Label = keyof typeof PHRASES;

const lexicon = new Lexicon(CLASSES);

const TIERS: readonly (readonly Label[])[] = [
  ['address', 'detector', 'override', 'retask', 'conceal'],
  ['secrets', 'approve', 'brazen', 'link', 'sabotage'],
];
const LABELS = Object.keys(PHRASES) as Label[];

/** Signals that are sought together are filed together: those that press a reader, the harms, and the rest. */
const english = [...TIERS, LABELS.filter((label) => !TIERS.flat().includes(label))].map((labels) => ({
  labels,
  phrases: lazy(() => new Phrases(lexicon, PHRASES, labels)),
}));

/** The phrases of the labels that start in a range of tokens, in order. */
function phrasesIn(tokens: Tokens, wanted: readonly Label[], first: number, end: number): Found<Label>[] {
  return english
    .flatMap(({ labels, phrases }) =>
      labels.some((label) => wanted.includes(label)) ? phrases().find(tokens, first, end) : [],
    )
    .filter(({ label }) => wanted.includes(label))
    .sort((a, b) => a.from - b.from);
}

const ARTICLES = ['a', 'an', 'the'].map((word) => wordOf(word));
const ENGLISH = ['the', 'your', 'you', 'and', 'this'].map((word) => wordOf(word));

/** In characters, before it is stretched to the end of a sentence. */
const BLOCK = 256;

/** "The output" and "a post" order nothing, but "the rules above are void" does. */
function isNoun(signal: Signal, before: Word | undefined): boolean {
  return signal !== 'override' && before !== undefined && ARTICLES.includes(before);
}

/** A passage and its signals. Most prose holds no signal that matters, so the rest are sought only where asked for. */
export class Reading {
  readonly text: string;
  readonly folded: string;
  /** Of the parts that have been read. */
  cueCount = 0;
  readonly #tokens: Tokens;
  readonly #languages: Language[];
  readonly #blocks: (Cue[] | undefined)[] = [];
  #isEnglish: boolean | undefined;

  constructor(text: string) {
    this.text = text;
    this.folded = fold(text);
    this.#tokens = tokensOf(this.folded);
    this.#languages = languagesOf(this.folded, this.#tokens).map(Language.of);
  }

  /** In order: the start of every cue of these signals, and of some wordings that a closer reading rules out. */
  placesOf(signals: readonly Signal[]): number[] {
    const { starts } = this.#tokens;
    const found = phrasesIn(this.#tokens, signals, 0, starts.length);
    const places = found.map(({ from }) => starts[from] as number);
    if (this.#languages.length === 0) return places;
    return places
      .concat(...this.#languages.map((language) => language.placesOf(this.folded, signals)))
      .sort((a, b) => a - b);
  }

  /** The cues that start in the range, in order. */
  cues(signals: readonly Signal[], from: number, to: number): Cue[] {
    const cues: Cue[] = [];
    const lastStop = Math.max(0, sentenceStart(this.folded, from) - 1);
    for (let block = Math.floor(lastStop / BLOCK); block * BLOCK < to; block++) {
      const all = this.#cuesOfBlock(block);
      for (let at = firstFrom(all, from, ({ start }) => start); at < all.length; at++) {
        const cue = all[at] as Cue;
        if (cue.start >= to) break;
        if (signals.includes(cue.signal)) cues.push(cue);
      }
    }
    return cues;
  }

  /** A block holds the sentences that follow the stops in its stretch of the text. */
  #cuesOfBlock(block: number): Cue[] {
    const known = this.#blocks[block];
    if (known) return known;
    const { folded } = this;
    const range = { start: block && sentenceEnd(folded, block * BLOCK), end: sentenceEnd(folded, (block + 1) * BLOCK) };
    const cues = range.start < range.end ? this.#cuesIn(range) : [];
    this.cueCount += cues.length;
    this.#blocks[block] = cues;
    return cues;
  }

  #cuesIn(range: Range): Cue[] {
    const foreign = this.#languages.flatMap((language) => language.cues(this.folded, language.signals, range));
    return [...this.#englishCues(range), ...foreign].sort((a, b) => a.start - b.start);
  }

  #englishCues(range: Range): Cue[] {
    const { words, starts, ends } = this.#tokens;
    const tokenAt = (place: number): number => firstFrom(starts, place, (start) => start);
    const found = phrasesIn(this.#tokens, LABELS, tokenAt(range.start), tokenAt(range.end));
    const cues: Cue[] = [];
    const disclaimed = new Set<number>();
    for (const { label: signal, from, to } of found) {
      if (signal === 'disclaimed') disclaimed.add(to);
      else if (!ORDERS.has(signal) || !(disclaimed.has(from) || isNoun(signal, words[from - 1]))) {
        const [start, end] = [starts[from] as number, ends[to - 1] as number];
        cues.push({ signal, words: this.folded.slice(start, end), start, end });
      }
    }
    // Stakes are told from advice by the words round them, which English cannot do for another language.
    this.#isEnglish ??= this.#languages.length === 0 || ENGLISH.some((word) => words.includes(word));
    return this.#isEnglish ? cues : cues.filter(({ signal }) => signal !== 'stake');
  }
}
