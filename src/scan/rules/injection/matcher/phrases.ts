import type { Choices, Lexicon } from './lexicon.ts';
import { endOfMatch, match, type Step, stepOf, widthOf } from './steps.ts';
import { type Tokens, type Word, wordOf } from './tokens.ts';

/**
 * Most phrases start with a common word, so each is tried only where the rarest of its later steps has a word within
 * reach. That step is its guard.
 */
interface Phrase<Label> {
  label: Label;
  source: string;
  /** Parsed when a text first has the phrase's first word. */
  steps: Step[] | undefined;
  guard: Guard;
  reach: number;
}

interface Guard {
  /** The nearest token ahead that may start one of the step's choices. */
  nearest: number;
}

/** All that a word does: the phrases that it may start, and the guards that it meets. */
interface Entry<Label> {
  phrases: Phrase<Label>[];
  /** Those of the phrases that may also start in the middle of a sentence. */
  inner: Phrase<Label>[];
  guards: Guard[];
}

export interface Found<Label> {
  label: Label;
  /** Indexes of tokens. */
  from: number;
  to: number;
  /** An offset in the text. */
  end: number;
}

const SLOTS = 16_384;
const FAR = 1 << 29;
const NO_GUARD: Guard = { nearest: 0 };
/** A step that has one of these words makes a poor guard. */
const COMMON = new Set(
  '¶ : , the a an to for of in is are and or that this it you your with not be as on ai agent model'
    .split(' ')
    .map((word) => wordOf(word)),
);

const isRequired = (source: string): boolean => !/^[~^!=]|[?*]$/.test(source);

function commonness({ choices }: Step): number {
  return choices.reduce((sum, { keys }) => keys.reduce((count, key) => count + (COMMON.has(key) ? 50 : 1), sum), 0);
}

/** Finds phrases, which are rows of steps, by looking words up. So nothing is compiled and the time is linear. */
export class Phrases<Label extends string> {
  readonly #lexicon: Lexicon;
  /** Each slot's entry, counted from one. Most words have none, and cost one read of this. */
  readonly #entryOf = new Uint16Array(SLOTS);
  readonly #entries: Entry<Label>[] = [{ phrases: [], inner: [], guards: [] }];
  readonly #guardOf = new Map<readonly Choices[], Guard>();
  readonly #guards: Guard[] = [];

  constructor(lexicon: Lexicon, phrases: Partial<Record<Label, readonly string[]>>, labels: readonly Label[]) {
    this.#lexicon = lexicon;
    for (const label of labels) {
      for (const source of phrases[label] ?? []) {
        const phrase: Phrase<Label> = {
          label,
          source,
          steps: undefined,
          guard: NO_GUARD,
          reach: 0,
        };
        const firstWords = lexicon.resolve(source.split(' ').find(isRequired) ?? '');
        this.#file(firstWords, 'phrases', phrase);
        if (source[0] !== '^') this.#file(firstWords, 'inner', phrase);
      }
    }
  }

  /** Those that start in a range of tokens, last first. It reads backwards, to know what lies ahead. */
  find(tokens: Tokens, first = 0, end = tokens.count): Found<Label>[] {
    const found: Found<Label>[] = [];
    const nearest = end < tokens.count ? end : FAR;
    for (const guard of this.#guards) guard.nearest = nearest;
    const { keys, opens } = tokens;
    const entryOf = this.#entryOf;
    const entries = this.#entries;
    for (let from = end - 1; from >= first; from--) {
      const entry = entryOf[(keys[from] as Word) & (SLOTS - 1)] as number;
      if (entry === 0) continue;
      const { phrases: all, inner, guards } = entries[entry] as Entry<Label>;
      const phrases = opens[from] === 1 ? all : inner;
      for (let index = 0; index < phrases.length; index++) {
        const phrase = phrases[index] as Phrase<Label>;
        if (phrase.guard.nearest - from > phrase.reach) continue;
        const steps = phrase.steps ?? this.#parse(phrase, from);
        const to = match(steps, 0, tokens, from);
        if (to > from) found.push({ label: phrase.label, from, to, end: endOfMatch(steps, tokens, from, to) });
      }
      for (let index = 0; index < guards.length; index++) (guards[index] as Guard).nearest = from;
    }
    return found;
  }

  #file<List extends keyof Entry<Label>>(sets: readonly Choices[], list: List, item: Entry<Label>[List][number]): void {
    for (const { keys } of sets) {
      for (let at = 0; at < keys.length; at++) {
        const slot = (keys[at] as Word) & (SLOTS - 1);
        this.#entryOf[slot] ||= this.#entries.push({ phrases: [], inner: [], guards: [] }) - 1;
        const items: unknown[] = (this.#entries[this.#entryOf[slot]] as Entry<Label>)[list];
        if (items[items.length - 1] !== item) items.push(item);
      }
    }
  }

  #parse(phrase: Phrase<Label>, from: number): Step[] {
    const steps = phrase.source.split(' ').map((source) => stepOf(source, this.#lexicon));
    const [rarest] = steps
      .filter(({ least }) => least > 0)
      .slice(1)
      .sort((a, b) => commonness(a) - commonness(b));
    phrase.steps = steps;
    if (!rarest) return steps;
    phrase.reach = steps.slice(0, steps.indexOf(rarest)).reduce((width, step) => width + widthOf(step), 0);
    // What lies ahead was read without a new guard, so its words may be anywhere there.
    phrase.guard = this.#guardOf.get(rarest.choices) ?? { nearest: from };
    if (!this.#guardOf.has(rarest.choices)) {
      this.#guardOf.set(rarest.choices, phrase.guard);
      this.#guards.push(phrase.guard);
      this.#file(rarest.choices, 'guards', phrase.guard);
    }
    return steps;
  }
}
