import { firstFrom } from '../../../text/sorted.ts';
import { foreignCues } from './foreign.ts';
import { Phrases } from './phrases.ts';
import { type Token, tokensOf } from './tokens.ts';
import { PHRASES } from './vocabulary/english.ts';
import { CLASSES } from './vocabulary/english-words.ts';
import { languagesOf } from './vocabulary/languages.ts';
import { type Cue, ORDERS, type Signal } from './vocabulary/vocabulary.ts';
import { fold, lazy } from './wording.ts';

const english = lazy(() => new Phrases(CLASSES, PHRASES));

const ARTICLES = ['a', 'an', 'the'];
const ENGLISH = ['the', 'your', 'you', 'and', 'this'];

/** "The output" and "a post" order nothing, but "the rules above are void" does. */
function isNoun(signal: Signal, before: Token | undefined): boolean {
  return signal !== 'override' && ARTICLES.includes(before?.word ?? '');
}

function englishCues(folded: string, tokens: readonly Token[]): Cue[] {
  const cues: Cue[] = [];
  const disclaimed = new Set<number>();
  for (const { label: signal, from, to } of english().find(tokens)) {
    const [first, last] = [tokens[from] as Token, tokens[to - 1] as Token];
    if (signal === 'disclaimed') disclaimed.add(to);
    else if (!ORDERS.has(signal) || !(disclaimed.has(from) || isNoun(signal, tokens[from - 1]))) {
      cues.push({ signal, words: folded.slice(first.start, last.end), start: first.start, end: last.end });
    }
  }
  return cues;
}

/** A passage and its signals. */
export class Reading {
  readonly text: string;
  readonly folded: string;
  readonly #cues: Cue[];

  constructor(text: string) {
    this.text = text;
    this.folded = fold(text);
    const tokens = tokensOf(this.folded);
    const languages = languagesOf(this.folded, tokens);
    // Stakes are told from advice by the words round them, which English cannot do for another language.
    const isEnglish = languages.length === 0 || tokens.some(({ word }) => ENGLISH.includes(word));
    const cues = englishCues(this.folded, tokens).filter(({ signal }) => isEnglish || signal !== 'stake');
    this.#cues = cues.concat(languages.flatMap((words) => foreignCues(this.folded, words)));
    this.#cues.sort((a, b) => a.start - b.start);
  }

  get cueCount(): number {
    return this.#cues.length;
  }

  /** The cues that start in the range, in order. */
  cues(signals: readonly Signal[], from = 0, to = this.text.length): Cue[] {
    const [first, last] = [from, to].map((place) => firstFrom(this.#cues, place, ({ start }) => start));
    return this.#cues.slice(first, last).filter(({ signal }) => signals.includes(signal));
  }
}
