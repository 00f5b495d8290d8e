import { lazy } from '../../../../text/memo.ts';
import { append } from '../lexicon.ts';
import { type Tokens, type Word, wordOf } from '../tokens.ts';
import { LATIN_SCRIPT } from './latin-script.ts';
import { OTHER_SCRIPTS } from './other-scripts.ts';
import type { Words } from './vocabulary.ts';

/** Every language but English, which has a grammar of its own. */
export const LANGUAGES: readonly Words[] = Object.values({ ...LATIN_SCRIPT, ...OTHER_SCRIPTS });

/** English has a "die" or an "et" too, so it takes a long word, or two close together, to show a language. */
const TELLING_LENGTH = 5;
const CLOSE = 8;
const OTHER_LETTERS = /[\u0400-\u1fff\u3040-\ud7ff]/;

interface Marker {
  language: Words;
  word: Word;
  isTelling: boolean;
}

const SLOTS = 4096;

const markers = lazy(() => {
  const bySlot: (Marker[] | undefined)[] = new Array(SLOTS);
  for (const language of Object.values(LATIN_SCRIPT)) {
    for (const spelling of language.marker.split(' ')) {
      const word = wordOf(spelling);
      append(bySlot, word & (SLOTS - 1), { language, word, isTelling: spelling.length >= TELLING_LENGTH });
    }
  }
  return bySlot;
});

const scripts = lazy(() =>
  Object.values(OTHER_SCRIPTS).map((language) => ({ language, letters: new RegExp(language.marker) })),
);

export function languagesOf(folded: string, { words, count }: Tokens): Words[] {
  const written = OTHER_LETTERS.test(folded) ? scripts().filter(({ letters }) => letters.test(folded)) : [];
  const present = written.map(({ language }) => language);
  const bySlot = markers();
  let lastSeen: Map<Words, number> | undefined;
  for (let at = 0; at < count; at++) {
    const filed = bySlot[(words[at] as Word) & (SLOTS - 1)];
    if (!filed) continue;
    for (const { language, word, isTelling } of filed) {
      if (word !== words[at] || present.includes(language)) continue;
      lastSeen ??= new Map();
      const last = lastSeen.get(language);
      if (isTelling || (last !== undefined && at - last <= CLOSE && words[last] !== word)) present.push(language);
      lastSeen.set(language, at);
    }
  }
  return present;
}
