import type { Span } from './disguise/view.ts';
import { MASK, masked } from './mask.ts';
import { isSecret, type LocatedMatch } from './matches.ts';

const LEAD_IN = 60;
const LONGEST = 200;

/** A secret of a shape that no rule knows often stands beside one that was found, or is cut by a quotation. */
const RANDOM_LOOKING = /(?<![a-z\d+/])(?=[a-z+/]{0,64}\d)(?=[\d+/]{0,64}[a-z])[a-z\d+/]{20,}/gi;

export function withoutRandomRuns(text: string): string {
  return text.replace(RANDOM_LOOKING, (run) =>
    /^(?:[a-z]*\d{0,2}(?:\/|$))+$/.test(run) ? run : `${run.slice(0, 4)}…`,
  );
}

/** Values that their place shows to be credentials, whether or not they look random enough to be a finding. */
const CREDENTIAL_VALUES = [
  /((?:pass(?:word|wd|phrase)?|pwd|secret|token|api[_-]?key)["']? ?(?::=|=>?|:) ?["']?)[^\s"'$%{[(,;]{4,}(?=[\s"',;]|$)/gi,
  /((?:curl|wget)\b.{0,200}? (?:-u|--user)[ =]["']?[^\s:]{1,100}:)[^\s"'$[]{3,}/gi,
  /(:\/\/[^\s:/@]{1,100}:)[^\s"'$@/[]{3,}(?=@)/g,
  /((?:sshpass -p|--password|Bearer|Basic) ["']?)(?![a-z]+\b)[^\s"'$[]{6,}/g,
];
/** Where a credential is kept, which a finding about its theft must show. */
const REFERENCE = /^(?:process\.env|os\.environ|secrets\.|env\.)|\[masked]/;
/** The name that a secret is assigned to, which is all of its line that a reader needs. */
const NAME_BEFORE =
  /(?<![\w.-])["']?[a-z_.-]{0,40}(?:key|token|secret|pass|pwd|auth|credential)[a-z_.-]{0,20}["']? ?(?::=|=>?|:) ?["'`]?$/i;

function withoutCredentials(text: string): string {
  const hide = (found: string, lead: string): string =>
    REFERENCE.test(found.slice(lead.length)) ? found : lead + MASK;
  return CREDENTIAL_VALUES.reduce((rest, pattern) => rest.replace(pattern, hide), text);
}

/** One short line of text that is already masked. */
export function shorten(text: string): string {
  const line = withoutRandomRuns(
    withoutCredentials(
      text
        .trim()
        .replace(/\s+/g, ' ')
        .slice(0, 8 * LONGEST),
    ),
  );
  return line.length > LONGEST ? `${line.slice(0, LONGEST).replace(/\p{Surrogate}$/u, '')}…` : line;
}

function lineAround(bytes: Buffer, { start, end }: Span): Span {
  const earliest = Math.max(0, start - LEAD_IN);
  const lineStart = earliest + bytes.subarray(earliest, start).lastIndexOf('\n') + 1;
  const tail = bytes.subarray(end, end + LEAD_IN);
  const lineBreak = tail.indexOf('\n');
  return { start: lineStart, end: Math.min(start + 4 * LONGEST, end + (lineBreak < 0 ? tail.length : lineBreak)) };
}

/** The line that holds a match, with its secrets masked; for a hidden order, what it says; for a secret, only its name. */
export function excerptOf(
  bytes: Buffer,
  match: LocatedMatch,
  secrets: readonly LocatedMatch[],
  mask: (text: string) => string,
): string {
  const line = lineAround(bytes, match);
  if (isSecret(match)) {
    // A user's password often stands beside a token, in a form that no rule knows.
    const name = NAME_BEFORE.exec(masked(bytes, { start: line.start, end: match.start }, secrets))?.[0] ?? '';
    const quote = /["'`]$/.exec(name)?.[0] ?? '';
    return name + masked(bytes, match, [match]).trimEnd() + quote;
  }
  return shorten(match.disguises.length > 0 ? mask(match.text) : masked(bytes, line, secrets));
}
