import type { Span } from './disguise/view.ts';
import type { LocatedMatch } from './matches.ts';

export const MASK = '[masked]';
const MOST_REPEATED_SECRETS = 200;

/** A token shows its public prefix and four characters; a password, which has none to spare, shows nothing. */
function maskOf({ text, prefixLength = 0, disguises }: LocatedMatch): string {
  if (prefixLength === 0 || disguises.length > 0) return MASK;
  const shown = text.length - prefixLength >= 16 ? 4 : 0;
  return `${text.slice(0, prefixLength + shown).split(/[\r\n]/)[0]}${MASK}`;
}

/** The text of a span with the secrets in it masked, and every line break kept. Secrets come in order. */
export function masked(bytes: Buffer, span: Span, secrets: readonly LocatedMatch[]): string {
  let text = '';
  let at = span.start;
  for (const secret of secrets) {
    if (secret.start >= span.end) break;
    if (secret.end <= at) continue;
    const start = Math.max(at, secret.start);
    const end = Math.min(span.end, secret.end);
    const lineBreaks = bytes.toString('latin1', start, end).replace(/[^\n]+/g, '');
    text += bytes.toString('utf8', at, start) + maskOf(secret) + lineBreaks;
    at = end;
  }
  return text + bytes.toString('utf8', at, span.end);
}

/**
 * A rule knows a password only by what stands round it, and the same password may stand elsewhere with nothing round it.
 * Short values and plain words are left, since masking them everywhere would garble the text and give them away.
 */
export function withoutRepeatsOf(secrets: Iterable<string>): (text: string) => string {
  const distinctive = [...new Set(secrets)]
    .filter((secret) => secret.length >= 6 && /[^a-z]/.test(secret) && !secret.includes('\n'))
    .sort((one, other) => one.length - other.length)
    .slice(0, MOST_REPEATED_SECRETS)
    .reverse();
  return (text) => distinctive.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
