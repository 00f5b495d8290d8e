import { type KnownSecret, knownSecretRules } from './known-secrets.ts';
import { masked } from './mask.ts';
import { Matcher, type Matches, subjectOf } from './matcher.ts';
import { isSecret } from './matches.ts';
import { secretRules } from './rules/secret/index.ts';

const NONE: readonly KnownSecret[] = [];
const matchers = new WeakMap<readonly KnownSecret[], Matcher>();

function search(bytes: Buffer, known: readonly KnownSecret[]): Matches {
  const key = known.length > 0 ? known : NONE;
  const matcher = matchers.get(key) ?? new Matcher([secretRules, ...knownSecretRules(known)]);
  matchers.set(key, matcher);
  return matcher.match(subjectOf(bytes, 'output'));
}

/** Whether the text holds a certain secret in any disguise. Text that could not be examined counts as holding one. */
export function containsSecret(text: string, known: readonly KnownSecret[] = NONE): boolean {
  const { matches, limit } = search(Buffer.from(text), known);
  return limit !== undefined || matches.some(({ confidence }) => confidence === 'certain');
}

export function maskWith(matches: Matches, bytes: Buffer): string {
  return masked(bytes, { start: 0, end: bytes.length }, matches.matches.filter(isSecret));
}

/** The text with every secret that the rules recognise or suspect masked. Line numbers stay true. */
export function maskSecrets(text: string, known: readonly KnownSecret[] = NONE): string {
  const bytes = Buffer.from(text);
  return maskWith(search(bytes, known), bytes);
}
