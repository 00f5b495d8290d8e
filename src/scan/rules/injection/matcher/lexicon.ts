import { foldWord } from './fold.ts';
import { isSyllable, KEY_LENGTH, KINDS, type Tokens, type Word, wordOf } from './tokens.ts';

/** A word, or several in a row. */
interface Choice {
  /** The key of its first word. */
  key: Word;
  words: Word[];
  /** For each of them that is only a stem: its letters. */
  stems: (string | undefined)[] | undefined;
}

/** Choices, filed under the low bits of their first words' keys. */
export interface Choices {
  keys: Word[];
  /** The most words in one choice. */
  longest: number;
  bySlot: (Choice[] | undefined)[];
}

/** How a language's words are written. */
export interface Spelling {
  /** Whether its classes hold stems, so that its tokens must be keyed by their first letters. */
  hasStems?: boolean;
  /** How many tokens a word of a gap stands for, where a word is made of several. */
  tokensPerWord?: number;
  /** What is joined to the front of any word, as "and" and "the" are in Arabic. */
  prefixes?: string;
}

const SLOTS = 128;

export function append<Item>(lists: (Item[] | undefined)[], slot: number, item: Item): void {
  const list = lists[slot];
  if (list) list.push(item);
  else lists[slot] = [item];
}

function standsAt({ words, stems }: Choice, tokens: Tokens, at: number): boolean {
  if (at + words.length > tokens.count) return false;
  for (let index = 0; index < words.length; index++) {
    const stem = stems?.[index];
    const isSame = stem
      ? tokens.folded.startsWith(stem, tokens.starts[at + index])
      : tokens.words[at + index] === words[index];
    if (!isSame) return false;
  }
  return true;
}

const stemLength = ({ stems }: Choice): number => stems?.at(-1)?.length ?? Number.POSITIVE_INFINITY;

/** The longest choice that stands at the token. */
export function choiceAt(sets: readonly Choices[], tokens: Tokens, at: number): Choice | undefined {
  if (at < 0 || at >= tokens.count) return undefined;
  const key = tokens.keys[at] as Word;
  const slot = key & (SLOTS - 1);
  let best: Choice | undefined;
  for (let set = 0; set < sets.length; set++) {
    const choices = (sets[set] as Choices).bySlot[slot];
    for (let index = 0; choices && index < choices.length; index++) {
      const choice = choices[index] as Choice;
      if (choice.key !== key || !standsAt(choice, tokens, at)) continue;
      if (!best || (choice.words.length - best.words.length || stemLength(choice) - stemLength(best)) > 0)
        best = choice;
    }
  }
  return best;
}

export function lengthAt(sets: readonly Choices[], tokens: Tokens, at: number): number {
  return choiceAt(sets, tokens, at)?.words.length ?? 0;
}

/** `rule/s` as `rule` and `rules`. */
export function formsOf(member: string): string[] {
  const [base = '', ...endings] = member.split('/');
  return [base, ...endings.map((ending) => base + ending)];
}

/** Classes of words. Each is parsed once, when a phrase first needs it. */
export class Lexicon {
  readonly tokensPerWord: number;
  readonly hasStems: boolean;
  readonly #prefixes: readonly string[];
  readonly #classes: Readonly<Record<string, string | undefined>>;
  readonly #sets = new Map<string, Choices[]>();

  constructor(classes: Readonly<Record<string, string | undefined>>, spelling: Spelling = {}) {
    this.#classes = classes;
    this.tokensPerWord = spelling.tokensPerWord ?? 1;
    this.hasStems = spelling.hasStems ?? false;
    this.#prefixes = spelling.prefixes?.split(' ') ?? [];
  }

  /** What a class's name, or words and names with `|` between them, stand for. A class that is absent is empty. */
  resolve(source: string): Choices[] {
    const known = this.#sets.get(source);
    if (known) return known;
    const members = isClassName(source) ? (this.#classes[source]?.split(/\s+/) ?? []) : source.split('|');
    const own: Choices = { keys: [], longest: 0, bySlot: new Array(SLOTS) };
    const sets: Choices[] = [];
    for (const member of members) {
      if (isClassName(member)) sets.push(...this.resolve(member));
      else if (!member.includes('/')) this.#add(own, member);
      else for (const form of formsOf(member)) this.#add(own, form);
    }
    if (own.longest > 0) sets.push(own);
    this.#sets.set(source, sets);
    return sets;
  }

  #add(choices: Choices, form: string): void {
    this.#file(choices, form);
    for (const prefix of this.#prefixes) this.#file(choices, prefix + form);
  }

  #file(choices: Choices, form: string): void {
    const parts = (this.hasStems ? foldWord(form) : form).split('+');
    const spellings = this.hasStems
      ? parts.flatMap((part) => (isSyllable(part.charCodeAt(0)) ? [...part] : part))
      : parts;
    const words = spellings.map((spelling) => (spelling[0] === '<' ? KINDS.indexOf(spelling) : wordOf(spelling)));
    const stems = form.includes('-') ? spellings.map((spelling) => /^(.+)-$/.exec(spelling)?.[1]) : undefined;
    const [first = ''] = spellings;
    const isCut = this.hasStems && first.length > KEY_LENGTH && first[0] !== '<';
    const key = isCut ? wordOf(first, 0, KEY_LENGTH) : (words[0] as Word);
    choices.keys.push(key);
    if (words.length > choices.longest) choices.longest = words.length;
    append(choices.bySlot, key & (SLOTS - 1), { key, words, stems });
  }
}

export function isClassName(word: string): boolean {
  const first = word.charCodeAt(0);
  return first >= 0x41 && first <= 0x5a && !word.includes('|');
}
