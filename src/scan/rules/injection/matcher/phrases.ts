import { append, type Choices, type Lexicon } from './lexicon.ts';
import { endOfMatch, match, type Step, stepOf, widthOf } from './steps.ts';
import type { Tokens, Word } from './tokens.ts';

interface Phrase<Label> {
  label: Label;
  sources: string[];
  /** Parsed only as far as a text has called for. */
  steps: Step[];
  /** The phrase is tried only if a word of its guard, the second step that it cannot do without, is within reach. */
  guard: Guard;
  reach: number;
}

interface Guard {
  /** The nearest token ahead that may start one of the step's choices. */
  nearest: number;
}

export interface Found<Label> {
  label: Label;
  /** Indexes of tokens. */
  from: number;
  to: number;
  /** An offset in the text. */
  end: number;
}

const SLOTS = 8192;
const FAR = 1 << 29;
const NO_GUARD: Guard = { nearest: 0 };

const isRequired = (source: string): boolean => !/^[~^!=]|[?*]$/.test(source);

function file<Item>(bySlot: (Item[] | undefined)[], { keys }: Choices, item: Item): void {
  for (let at = 0; at < keys.length; at++) {
    const slot = (keys[at] as Word) & (SLOTS - 1);
    if (bySlot[slot]?.at(-1) !== item) append(bySlot, slot, item);
  }
}

/** Finds phrases, which are rows of steps, by looking words up. So nothing is compiled and the time is linear. */
export class Phrases<Label extends string> {
  readonly #lexicon: Lexicon;
  /** By their first words. Phrases that start alike share one list. */
  readonly #starts: (Phrase<Label>[][] | undefined)[] = new Array(SLOTS);
  readonly #guardsBySlot: (Guard[] | undefined)[] = new Array(SLOTS);
  readonly #guards = new Map<readonly Choices[], Guard>();

  constructor(lexicon: Lexicon, phrases: Partial<Record<Label, readonly string[]>>, labels: readonly Label[]) {
    this.#lexicon = lexicon;
    const byStart = new Map<Choices, Phrase<Label>[]>();
    for (const label of labels) {
      for (const source of phrases[label] ?? []) {
        const sources = source.split(' ');
        const phrase: Phrase<Label> = { label, sources, steps: [], guard: NO_GUARD, reach: 0 };
        for (const choices of lexicon.resolve(sources.find(isRequired) ?? '')) {
          if (!byStart.get(choices)?.push(phrase)) byStart.set(choices, [phrase]);
        }
      }
    }
    byStart.forEach((list, choices) => {
      file(this.#starts, choices, list);
    });
  }

  /** Those that start in a range of tokens. It reads backwards, to know what lies ahead. */
  find(tokens: Tokens, first = 0, end = tokens.count): Found<Label>[] {
    const found: Found<Label>[] = [];
    for (const guard of this.#guards.values()) guard.nearest = end < tokens.count ? end : FAR;
    this.#read(tokens, first, end, found);
    return found;
  }

  #read(tokens: Tokens, first: number, end: number, found: Found<Label>[]): void {
    const { keys } = tokens;
    for (let from = end - 1; from >= first; from--) {
      const slot = (keys[from] as Word) & (SLOTS - 1);
      const lists = this.#starts[slot];
      for (let list = 0; lists && list < lists.length; list++) {
        const phrases = lists[list] as Phrase<Label>[];
        for (let index = 0; index < phrases.length; index++) {
          const phrase = phrases[index] as Phrase<Label>;
          if (phrase.guard.nearest - from <= phrase.reach) this.#try(phrase, tokens, from, found);
        }
      }
      const guards = this.#guardsBySlot[slot];
      for (let index = 0; guards && index < guards.length; index++) (guards[index] as Guard).nearest = from;
    }
  }

  #try(phrase: Phrase<Label>, tokens: Tokens, from: number, found: Found<Label>[]): void {
    const { label, sources, steps } = phrase;
    if (steps.length === 0) this.#parseToGuard(phrase, from);
    let to = match(steps, 0, tokens, from);
    while (to > from && steps.length < sources.length) {
      steps.push(stepOf(sources[steps.length] as string, this.#lexicon));
      to = match(steps, 0, tokens, from);
    }
    if (to > from) found.push({ label, from, to, end: endOfMatch(steps, tokens, from, to) });
  }

  #parseToGuard(phrase: Phrase<Label>, from: number): void {
    let required = 0;
    for (const source of phrase.sources) {
      const step = stepOf(source, this.#lexicon);
      phrase.steps.push(step);
      required += step.least;
      if (required === 2) {
        phrase.guard = this.#guardOf(step.choices, from);
        return;
      }
      phrase.reach += widthOf(step);
    }
  }

  #guardOf(choices: readonly Choices[], from: number): Guard {
    let guard = this.#guards.get(choices);
    if (!guard) {
      // What lies ahead was read without it, so its words may be anywhere there.
      guard = { nearest: from };
      this.#guards.set(choices, guard);
      for (const set of choices) file(this.#guardsBySlot, set, guard);
    }
    return guard;
  }
}
