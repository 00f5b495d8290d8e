import type { Span } from '../../disguise/view.ts';
import type { Disguise, Subject } from '../../rule.ts';
import type { Reading } from './reading.ts';
import { englishWords } from './vocabulary/languages.ts';

/** Harmless text wears these too: JSON escapes, an emoji's joiner, a Russian word beside English ones. */
const RESPELLINGS: ReadonlySet<Disguise> = new Set([
  'escapes',
  'split strings',
  'UTF-16',
  'invisible characters',
  'look-alike letters',
]);

/** No test or sample needs to hold these as raw characters. */
const INVISIBLE: ReadonlySet<Disguise> = new Set(['Unicode tag characters', 'variation selectors']);

export function isEncoded({ disguises }: Pick<Subject, 'disguises'>): boolean {
  return disguises.some((disguise) => !RESPELLINGS.has(disguise));
}

export function isInvisible({ disguises }: Pick<Subject, 'disguises'>): boolean {
  return disguises.some((disguise) => INVISIBLE.has(disguise));
}

/** Whether an everyday disguise broke up plain words of the span, which nothing but evasion calls for. */
export function hidesWords({ disguises, written }: Subject, { text }: Reading, { start, end }: Span): boolean {
  if (!written || disguises.every((disguise) => disguise === 'split strings' || disguise === 'UTF-16')) return false;
  const asWritten = written.toString();
  // Real Russian and Vietnamese turn into ASCII too, but not into the words of an order.
  const isTelling = (word: string): boolean =>
    !disguises.includes('look-alike letters') || englishWords().has(word.toLowerCase());
  return (text.slice(start, end).match(/\b[A-Za-z]{4,}\b/g) ?? []).some(
    (word) => !asWritten.includes(word) && isTelling(word),
  );
}
