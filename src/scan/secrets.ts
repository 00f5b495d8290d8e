import { shapesInUse } from '../config/shapes-in-use.ts';
import { countLineBreaks } from '../text/lines.ts';
import type { Confidence } from './finding.ts';
import { type KnownSecret, knownSecretRules } from './known-secrets.ts';
import { masked, withoutRepeatsOf } from './mask.ts';
import { Matcher, type Matches, subjectOf } from './matcher.ts';
import { isSecret } from './matches.ts';
import { secretRules } from './rules/secret/index.ts';

/** What stands for a text that could not be masked. */
export const WITHHELD = '[withheld: it could not be searched for secrets]';

const NONE: readonly KnownSecret[] = [];
const matchers = new WeakMap<readonly KnownSecret[], Matcher>();

/** A scanner's matcher finds the built-in secrets too, and to build another would cost as much as a small scan. */
export function lendMatcher(matcher: Matcher): void {
  if (!matchers.has(NONE)) matchers.set(NONE, matcher);
}

function search(bytes: Buffer, known: readonly KnownSecret[]): Matches {
  const key = known.length > 0 ? known : NONE;
  const matcher = matchers.get(key) ?? new Matcher([secretRules, ...knownSecretRules(known)]);
  matchers.set(key, matcher);
  return matcher.match(subjectOf(bytes, 'output'), true);
}

/** Whether the text holds a certain secret in any disguise. Text that could not be examined counts as holding one. */
export function containsSecret(text: string, known: readonly KnownSecret[] = NONE): boolean {
  const { matches, limit } = search(Buffer.from(text), known);
  return limit !== undefined || matches.some(({ confidence }) => confidence === 'certain');
}

/** A text that the rules could not finish may hold any secret, so only its line breaks are kept. */
export function maskWith({ matches, limit }: Matches, bytes: Buffer): string {
  if (limit !== undefined) return WITHHELD + '\n'.repeat(countLineBreaks(bytes));
  const secrets = matches.filter(isSecret);
  return withoutRepeatsOf(secrets.map(({ text }) => text))(masked(bytes, { start: 0, end: bytes.length }, secrets));
}

/** The text with every secret that the rules recognise or suspect masked. Line numbers stay true. */
export function maskSecrets(text: string, known: readonly KnownSecret[] = NONE): string {
  const bytes = Buffer.from(text);
  return maskWith(search(bytes, known), bytes);
}

/** For what the program prints. Only a line that cannot be searched is withheld, and not the whole of a report. */
export function maskOutput(text: string, least: Confidence): string {
  const bytes = Buffer.from(text);
  const found = search(bytes, shapesInUse());
  const lines = found.limit === undefined ? [] : text.split('\n');
  if (lines.length > 1) return lines.map((line) => maskOutput(line, least)).join('\n');
  const matches = found.matches.filter(({ confidence }) => confidence === 'certain' || least === 'suspect');
  return matches.length > 0 || found.limit ? maskWith({ ...found, matches }, bytes) : text;
}
