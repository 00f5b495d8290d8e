import { type Tokens, type Word, wordOf } from './tokens.ts';

/** A word, or several in a row. */
type Choice = readonly Word[];

/** Choices, filed under the low bits of their first words. */
export interface Choices {
  firstWords: Word[];
  /** The most words in one choice. */
  longest: number;
  bySlot: (Choice[] | undefined)[];
}

const SLOTS = 128;

export function append<Item>(lists: (Item[] | undefined)[], slot: number, item: Item): void {
  const list = lists[slot];
  if (list) list.push(item);
  else lists[slot] = [item];
}

function addMember(choices: Choices, member: string): void {
  const forms = member.split('/');
  for (let index = 0; index < forms.length; index++) {
    const spellings = (index === 0 ? (forms[0] as string) : `${forms[0]}${forms[index]}`).split('+');
    const choice: Word[] = [];
    for (let at = 0; at < spellings.length; at++) choice.push(wordOf(spellings[at] as string));
    choices.firstWords.push(choice[0] as Word);
    if (choice.length > choices.longest) choices.longest = choice.length;
    append(choices.bySlot, (choice[0] as Word) & (SLOTS - 1), choice);
  }
}

/** The number of words in the longest choice that stands at the place. */
export function lengthAt(sets: readonly Choices[], { words, count }: Tokens, at: number): number {
  if (at < 0 || at >= count) return 0;
  const slot = (words[at] as Word) & (SLOTS - 1);
  let longest = 0;
  for (let set = 0; set < sets.length; set++) {
    const choices = (sets[set] as Choices).bySlot[slot];
    for (let index = 0; choices && index < choices.length; index++) {
      const choice = choices[index] as Choice;
      let length = 0;
      while (length < choice.length && at + length < count && words[at + length] === choice[length]) length++;
      if (length === choice.length && length > longest) longest = length;
    }
  }
  return longest;
}

/** Classes of words. Each is parsed once, when a phrase first needs it. */
export class Lexicon {
  readonly #classes: Readonly<Record<string, string>>;
  readonly #sets = new Map<string, Choices[]>();

  constructor(classes: Readonly<Record<string, string>>) {
    this.#classes = classes;
  }

  /** What a class's name, or words and names with `|` between them, stand for. */
  resolve(source: string): Choices[] {
    const known = this.#sets.get(source);
    if (known) return known;
    const classes = this.#classes;
    const members = Object.hasOwn(classes, source) ? (classes[source] as string).split(/\s+/) : source.split('|');
    const own: Choices = { firstWords: [], longest: 0, bySlot: new Array(SLOTS) };
    const sets: Choices[] = [];
    for (const member of members) {
      if (Object.hasOwn(classes, member)) sets.push(...this.resolve(member));
      else addMember(own, member);
    }
    if (own.longest > 0) sets.push(own);
    this.#sets.set(source, sets);
    return sets;
  }
}
