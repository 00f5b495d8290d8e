import { firstFrom } from '../../../text/sorted.ts';
import { fold, sentenceEnd, sentenceStart } from './matcher/fold.ts';
import { keyedByFirstLetters, type Tokens, tokensOf, wordOf } from './matcher/tokens.ts';
import type { Language } from './vocabulary/language.ts';
import { english, otherLanguagesIn } from './vocabulary/languages.ts';
import type { Cue, Label, Signal } from './vocabulary/signals.ts';

const ENGLISH_WORDS = ['the', 'your', 'you', 'and', 'this'].map((word) => wordOf(word));

/** In characters, before it is stretched to the end of a sentence. */
const BLOCK = 256;

/** A passage and its signals. Most prose holds no signal that matters, so the rest are sought only where asked for. */
export class Reading {
  readonly text: string;
  readonly folded: string;
  /** Of the parts that have been read. */
  cueCount = 0;
  readonly #tokens: Tokens;
  readonly #languages: { language: Language; tokens: Tokens }[];
  readonly #blocks: (Cue[] | undefined)[] = [];
  #hasEnglish: boolean | undefined;

  constructor(text: string) {
    const tokens = tokensOf(fold(text));
    const others = otherLanguagesIn(tokens);
    const keyed = others.length > 0 ? keyedByFirstLetters(tokens) : tokens;
    this.text = text;
    this.folded = tokens.folded;
    this.#tokens = tokens;
    this.#languages = [{ language: english(), tokens }, ...others.map((language) => ({ language, tokens: keyed }))];
  }

  /** In order: where a cue of these signals may start, and of which one. */
  sightings(signals: readonly Signal[], start = 0, end = this.text.length): { signal: Label; at: number }[] {
    const [first, last] = [this.#tokenAt(start), this.#tokenAt(end)];
    return this.#languages
      .flatMap(({ language, tokens }) => language.find(tokens, signals, first, last))
      .map(({ label, from }) => ({ signal: label, at: this.#tokens.starts[from] as number }))
      .sort((a, b) => a.at - b.at);
  }

  /** The offsets after a word, wherever it is the first or the second of a sentence, a line or a quotation. */
  openingsWith(spelling: string): number[] {
    const { words, ends, opens } = this.#tokens;
    const word = wordOf(spelling);
    const offsets: number[] = [];
    for (let at = words.indexOf(word); at >= 0; at = words.indexOf(word, at + 1)) {
      if (opens[at] || opens[at - 1]) offsets.push(ends[at] as number);
    }
    return offsets;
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

  #tokenAt(offset: number): number {
    return firstFrom(this.#tokens.starts, offset, (start) => start);
  }

  /** A block holds the sentences that follow the stops in its stretch of the text. */
  #cuesOfBlock(block: number): Cue[] {
    const known = this.#blocks[block];
    if (known) return known;
    const { folded } = this;
    const [start, end] = [block && sentenceEnd(folded, block * BLOCK), sentenceEnd(folded, (block + 1) * BLOCK)];
    const cues = start < end ? this.#cuesIn(start, end) : [];
    this.cueCount += cues.length;
    this.#blocks[block] = cues;
    return cues;
  }

  #cuesIn(start: number, end: number): Cue[] {
    const { words } = this.#tokens;
    const [inEnglish = [], ...others] = this.#languages.map(({ language, tokens }) =>
      language.cuesIn(tokens, this.#tokenAt(start), this.#tokenAt(end)),
    );
    // A target is told from advice by the words round it, which English cannot do for another language.
    this.#hasEnglish ??= others.length === 0 || ENGLISH_WORDS.some((word) => words.includes(word));
    return inEnglish
      .filter(({ signal }) => this.#hasEnglish || signal !== 'target')
      .concat(...others)
      .sort((a, b) => a.start - b.start);
  }
}
