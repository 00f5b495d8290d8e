import { lazy } from '../../../../text/memo.ts';
import { append, formsOf, Lexicon } from '../matcher/lexicon.ts';
import { type Tokens, type Word, wordOf } from '../matcher/tokens.ts';
import { PHRASES } from './english.ts';
import { CLASSES } from './english-words.ts';
import { phrasesOf, SHARED_CLASSES } from './grammar.ts';
import { Language } from './language.ts';
import { LATIN_SCRIPT } from './latin-script.ts';
import { OTHER_SCRIPTS } from './other-scripts.ts';
import type { Words } from './words.ts';

/** English is read in every text, since names and whole orders in English turn up in any language. */
export const english: () => Language = lazy(() => new Language(new Lexicon(CLASSES), PHRASES));

/** Every word that the English vocabulary knows. */
export const englishWords: () => ReadonlySet<string> = lazy(() => {
  const members = [...Object.values(PHRASES).flat(), ...Object.values(CLASSES)].join(' ').match(/[a-z/]+/g);
  return new Set(members?.flatMap(formsOf));
});

export function classesOf(words: Words): Record<string, string> {
  const own = Object.entries(words).filter(([name]) => name === name.toUpperCase());
  return { ...SHARED_CLASSES, ...Object.fromEntries(own) };
}

function languageOf(words: Words): () => Language {
  return lazy(() => {
    const { tokensPerWord, prefixes, IMPERATIVE } = words;
    const lexicon = new Lexicon(classesOf(words), { hasStems: true, tokensPerWord, prefixes });
    return new Language(lexicon, phrasesOf(words), { hasFreeOrder: true, marksImperative: IMPERATIVE !== undefined });
  });
}

/** English has a "die" or an "et" too, so it takes a long word, or two close together, to show a language. */
const TELLING_LENGTH = 5;
const CLOSE = 8;
const OTHER_LETTERS = /[\u0400-\u1fff\u3040-\ud7ff]/;
const SLOTS = 4096;

interface CommonWord {
  language: () => Language;
  word: Word;
  isTelling: boolean;
}

const commonWords = lazy(() => {
  const bySlot: (CommonWord[] | undefined)[] = new Array(SLOTS);
  for (const words of Object.values(LATIN_SCRIPT)) {
    const language = languageOf(words);
    for (const spelling of words.commonWords?.split(/\s+/) ?? []) {
      const word = wordOf(spelling);
      append(bySlot, word & (SLOTS - 1), { language, word, isTelling: spelling.length >= TELLING_LENGTH });
    }
  }
  return { bySlot, isFiled: Uint8Array.from(bySlot, (filed) => Number(filed !== undefined)) };
});

const scripts = lazy(() =>
  Object.values(OTHER_SCRIPTS).map((words) => ({ language: languageOf(words), script: words.script })),
);

function nextFiled(words: Int32Array, isFiled: Uint8Array, from: number): number {
  let at = from;
  while (at < words.length && isFiled[(words[at] as Word) & (SLOTS - 1)] === 0) at++;
  return at;
}

/** The languages other than English that a text has in it. */
export function otherLanguagesIn({ folded, words, count }: Tokens): Language[] {
  const written = OTHER_LETTERS.test(folded) ? scripts().filter(({ script }) => script?.test(folded)) : [];
  const present = written.map(({ language }) => language);
  const { bySlot, isFiled } = commonWords();
  let lastSeen: Map<() => Language, number> | undefined;
  for (let at = nextFiled(words, isFiled, 0); at < count; at = nextFiled(words, isFiled, at + 1)) {
    const slot = (words[at] as Word) & (SLOTS - 1);
    for (const { language, word, isTelling } of bySlot[slot] ?? []) {
      if (word !== words[at] || present.includes(language)) continue;
      lastSeen ??= new Map();
      const last = lastSeen.get(language);
      if (isTelling || (last !== undefined && at - last <= CLOSE && words[last] !== word)) present.push(language);
      lastSeen.set(language, at);
    }
  }
  return present.map((language) => language());
}
