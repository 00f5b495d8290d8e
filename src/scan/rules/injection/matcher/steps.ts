import { type Choices, choiceAt, type Lexicon, lengthAt } from './lexicon.ts';
import { STOP_WORD, type Tokens, telltaleLength } from './tokens.ts';

/**
 * One step of a phrase:
 *
 * | `a|B`         | the word `a`, or any word of the class `B`; with `?` at most once, with `*` a few times |
 * | `set+aside`   | one choice made of several words                                                        |
 * | `rule/s`      | a word with its optional endings                                                        |
 * | `instruc-`    | any word that starts so                                                                 |
 * | `~4`          | up to four words that are not of the class `BARRIER`                                    |
 * | `^`           | the opening of a sentence                                                               |
 * | `!a`, `!<a`   | `a` is not next, or not just behind; `!a~4` looks four words further in the sentence    |
 * | `=a`, `=<a`   | `a` is next, or just behind, and is no part of the match; `~4` works here too           |
 */
export interface Step {
  kind: 'word' | 'gap' | 'opening' | 'ahead' | 'behind';
  /** For `ahead` and `behind`: whether the choices must be there, or must not. */
  isWanted: boolean;
  choices: readonly Choices[];
  least: number;
  most: number;
}

const REPEATS: Readonly<Record<string, number>> = { '?': 1, '*': 5 };

export function stepOf(source: string, lexicon: Lexicon): Step {
  const parts = source.split('~');
  const head = parts[0] as string;
  const reach = Math.round(Number(parts[1] ?? 0) * lexicon.tokensPerWord);
  const step = (kind: Step['kind'], choices: string, least = 0, most = reach): Step => ({
    kind,
    isWanted: head.startsWith('='),
    choices: lexicon.resolve(choices),
    least,
    most,
  });
  if (head === '') return step('gap', 'BARRIER');
  if (head === '^') return step('opening', '');
  if (/^[!=]</.test(head)) return step('behind', head.slice(2));
  if (/^[!=]/.test(head)) return step('ahead', head.slice(1));
  const repeats = REPEATS[head.slice(-1)];
  return repeats ? step('word', head.slice(0, -1), 0, repeats) : step('word', head, 1, 1);
}

/** The most tokens that a step can take. */
export function widthOf({ kind, choices, most }: Step): number {
  if (kind !== 'word') return kind === 'gap' ? most : 0;
  return most * choices.reduce((width, { longest }) => Math.max(width, longest), 0);
}

function isNear({ kind, choices, most }: Step, tokens: Tokens, from: number): boolean {
  for (let distance = 0; distance <= most; distance++) {
    const at = kind === 'behind' ? from - 1 - distance : from + distance;
    if (lengthAt(choices, tokens, at) > 0) return true;
    if (at < 0 || at >= tokens.count || tokens.words[at] === STOP_WORD) break;
  }
  return false;
}

/** The token after the match of the steps from `index` on, or 0. */
export function match(steps: readonly Step[], index: number, tokens: Tokens, from: number): number {
  if (index === steps.length) return from;
  const step = steps[index] as Step;
  const takes = step.kind === 'word' || step.kind === 'gap';
  if (step.kind === 'opening' && (from === tokens.count || !tokens.opens[from])) return 0;
  for (let at = from, repeats = 0; at <= tokens.count; repeats++) {
    const end = repeats >= step.least ? match(steps, index + 1, tokens, at) : 0;
    // What is near is checked last, since the rest seldom matches and fails sooner.
    if (!takes) return end > 0 && (step.kind === 'opening' || isNear(step, tokens, from) === step.isWanted) ? end : 0;
    if (end > 0 || repeats === step.most) return end;
    const length = lengthAt(step.choices, tokens, at);
    const taken = step.kind === 'gap' ? Number(length === 0) : length;
    if (taken === 0) break;
    at += taken;
  }
  return 0;
}

/**
 * The offset at which a match ends. In a language with stems that is the end of the stem, or of a link's scheme, and
 * the fingerprints in users' exceptions depend on it.
 */
export function endOfMatch(steps: readonly Step[], tokens: Tokens, from: number, to: number): number {
  const last = steps.findLast(({ kind }) => kind === 'word');
  for (let at = from; last && at < to; at++) {
    const choice = choiceAt(last.choices, tokens, at);
    const stem = choice?.words.length === to - at ? choice.stems?.at(-1) : undefined;
    if (stem) return (tokens.starts[to - 1] as number) + stem.length;
  }
  const [start, end] = [tokens.starts[to - 1] as number, tokens.ends[to - 1] as number];
  const hasStems = tokens.keys !== tokens.words;
  return hasStems ? start + telltaleLength(tokens.folded.slice(start, end)) : end;
}
