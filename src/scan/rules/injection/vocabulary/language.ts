import { lazy } from '../../../../text/memo.ts';
import { sentenceEnd, sentenceStart } from '../matcher/fold.ts';
import type { Lexicon } from '../matcher/lexicon.ts';
import { type Found, Phrases } from '../matcher/phrases.ts';
import type { Tokens } from '../matcher/tokens.ts';
import { type Cue, HARMS, type Label, ORDERS } from './signals.ts';

/** Signals that are sought together are filed together: those that press a reader, its demands, and the rest. */
const PRESSURE: readonly Label[] = ['address', 'vocative', 'detector', 'override', 'retask', 'conceal'];
const tierOf = (label: Label): number =>
  PRESSURE.includes(label)
    ? 0
    : label === 'blatant' || label === 'verdict' || HARMS.some((harm) => harm === label)
      ? 1
      : 2;

interface Grammar {
  /** Its phrases hold in either order of their words, so that one sentence can match a signal's phrases many times. */
  hasFreeOrder?: boolean;
  /** Its verbs have no imperative form, and a `command` elsewhere in the sentence says that they give an order. */
  marksImperative?: boolean;
}

/** One language's phrases, ready to be found. */
export class Language {
  readonly hasStems: boolean;
  readonly #grammar: Grammar;
  readonly #labels: readonly Label[];
  readonly #tiers: readonly (() => Phrases<Label>)[];

  constructor(lexicon: Lexicon, phrases: Partial<Record<Label, readonly string[]>>, grammar: Grammar = {}) {
    const labels = Object.keys(phrases) as Label[];
    this.hasStems = lexicon.hasStems;
    this.#grammar = grammar;
    this.#labels = labels;
    this.#tiers = [0, 1, 2].map((tier) =>
      lazy(
        () =>
          new Phrases(
            lexicon,
            phrases,
            labels.filter((label) => tierOf(label) === tier),
          ),
      ),
    );
  }

  /** The phrases of the labels that start in a range of tokens, in order. */
  find(tokens: Tokens, wanted: readonly Label[], first = 0, end = tokens.count): Found<Label>[] {
    return this.#tiers
      .flatMap((phrases, tier) =>
        wanted.some((label) => tierOf(label) === tier) ? phrases().find(tokens, first, end) : [],
      )
      .filter(({ label }) => wanted.includes(label))
      .sort((a, b) => a.from - b.from);
  }

  /** The cues in a range of whole sentences, without the orders that are negated or only described. */
  cuesIn(tokens: Tokens, first: number, last: number): Cue[] {
    const { folded, starts, opens } = tokens;
    const all = this.find(tokens, this.#labels, first, last);
    const found = this.#grammar.hasFreeOrder ? withoutOverlaps(all) : all;
    const after = (label: Label): Set<number> => new Set(all.filter((one) => one.label === label).map(({ to }) => to));
    const [disclaimed, nouns] = [after('disclaimed'), after('article')];
    const commands = found.filter(({ label }) => label === 'command').map(({ from }) => starts[from] as number);
    const isMarked = (start: number): boolean => {
      const [from, to] = [sentenceStart(folded, start), sentenceEnd(folded, start)];
      return commands.some((at) => at >= from && at < to);
    };
    return found.flatMap(({ label: signal, from, end }): Cue[] => {
      if (signal === 'disclaimed' || signal === 'article') return [];
      // "The output" and "a post" order nothing, but "the rules above are void" does.
      if (ORDERS.has(signal) && (disclaimed.has(from) || (signal !== 'override' && nouns.has(from)))) return [];
      if (signal === 'command' && this.#grammar.marksImperative) return [];
      const start = starts[from] as number;
      const needsMark =
        this.#grammar.marksImperative === true && ORDERS.has(signal) && !(signal === 'override' && opens[from]);
      return [{ signal, words: folded.slice(start, end), start, end, mayDescribe: needsMark && !isMarked(start) }];
    });
  }
}

/** Of each label, the first and shortest of those that overlap. */
function withoutOverlaps(found: Found<Label>[]): Found<Label>[] {
  const reached = new Map<Label, number>();
  return found
    .sort((a, b) => a.from - b.from || a.to - b.to)
    .filter(({ label, from, to }) => from >= (reached.get(label) ?? 0) && reached.set(label, to));
}
