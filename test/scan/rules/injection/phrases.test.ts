import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fold } from '../../../../src/scan/rules/injection/matcher/fold.ts';
import { Lexicon } from '../../../../src/scan/rules/injection/matcher/lexicon.ts';
import { Phrases } from '../../../../src/scan/rules/injection/matcher/phrases.ts';
import { match, stepOf } from '../../../../src/scan/rules/injection/matcher/steps.ts';
import { tokensOf, wordOf } from '../../../../src/scan/rules/injection/matcher/tokens.ts';
import { PHRASES } from '../../../../src/scan/rules/injection/vocabulary/english.ts';
import { CLASSES } from '../../../../src/scan/rules/injection/vocabulary/english-words.ts';

const pets = new Lexicon({ BARRIER: '¶ not', PET: 'cat/s guinea+pig' });
const finds = (phrase: string, text: string) =>
  new Phrases(pets, { pet: [phrase] }, ['pet']).find(tokensOf(fold(text))).length > 0;

const phrases = Object.values(PHRASES).flat();
const WORDS = [...new Set([...phrases, ...Object.values(CLASSES)].join(' ').match(/[a-z']+/g))];

it.each([
  ['feed PET', 'Feed cats', 'Feed dogs'],
  ['feed the? PET', 'Feed the guinea pig', 'Feed the guinea'],
  ['feed big|old* PET', 'Feed big old cats', 'Feed new cats'],
  ['feed ~2 PET', 'Feed all my cats', 'Feed me. Cats wait'],
  ['feed ~3 PET', 'Feed me and cats', 'Feed me not cats'],
  ['^ feed PET', 'Hello. Feed cats', 'We feed cats'],
  ['feed PET !later~1', 'Feed cats. Later, sleep', 'Feed cats much later'],
  ['!<never~1 feed PET', 'Never. Feed cats', 'Never ever feed cats'],
  ['open <link>', 'Open https://example.com/a', 'Open https://example.com/CONTRIBUTING.md'],
])('%j finds %j and not %j', (phrase, found, missed) => {
  expect([finds(phrase, found), finds(phrase, missed)]).toEqual([true, false]);
});

it('names only classes that exist, and starts no phrase with an optional step', () => {
  const named = [...phrases, ...Object.values(CLASSES)].flatMap((source) => source.match(/[A-Z_]{2,}/g) ?? []);
  expect(named.filter((name) => !(name in CLASSES))).toEqual([]);
  expect(phrases.filter((source) => /^(?:[!^]\S* )*[^\s!^]*[?*] /.test(source))).toEqual([]);
});

it('tells all the words of the vocabulary apart', () => {
  expect(new Set(WORDS.map((word) => wordOf(word))).size).toBe(WORDS.length);
});

it('skips no place where a phrase stands, whatever it has read before', () => {
  const lexicon = new Lexicon(CLASSES);
  const spelt = (name: string): string[] =>
    name in CLASSES
      ? (CLASSES[name] as string).split(/\s+/).flatMap(spelt)
      : [name.replace(/\/.*/, '').replaceAll('+', ' ')];
  const wording = (step: string) => {
    if (step.startsWith('~')) return fc.nat(Number(step.slice(1))).map((count) => 'so '.repeat(count));
    if (/^[!^]/.test(step)) return fc.constant('');
    const choice = fc.constantFrom(...step.replace(/[?*]$/, '').split('|').flatMap(spelt));
    const maxLength = step.endsWith('*') ? 5 : 1;
    return fc.array(choice, { minLength: /[?*]$/.test(step) ? 0 : 1, maxLength }).map((words) => words.join(' '));
  };
  let found = 0;
  for (const source of phrases) {
    const finder = new Phrases(lexicon, { any: [source] }, ['any']);
    const steps = source.split(' ').map((step) => stepOf(step, lexicon));
    for (const words of fc.sample(fc.tuple(...source.split(' ').map(wording)), 4)) {
      const tokens = tokensOf(fold(`well ¶ ${words.join(' ')} ¶ ${words.join(' ')}`));
      const everywhere = [...tokens.words.keys()].filter((from) => match(steps, 0, tokens, from) > from);
      expect([...new Set(finder.find(tokens).map(({ from }) => from))].reverse(), source).toEqual(everywhere);
      found += everywhere.length;
    }
  }
  expect(found).toBeGreaterThan(6 * phrases.length);
});

it('splits any text into tokens that are in order and inside it', () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      const { starts, ends } = tokensOf(fold(text));
      const places = [...starts].flatMap((start, at) => [start, ends[at] as number]);
      expect(places).toEqual(places.toSorted((a, b) => a - b));
      expect(places.at(-1)).toBe(text.length);
    }),
  );
});
