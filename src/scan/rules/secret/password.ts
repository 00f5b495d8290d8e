import type { Confidence } from '../../finding.ts';
import type { TextMatch } from '../../rule.ts';
import { exposureRule } from './exposure.ts';
import { isPlaceholder, isStandIn, JUDGING_COST, unpredictableLength } from './placeholder.ts';
import type { Finder, Window } from './window.ts';

export const URL_PASSWORD = exposureRule('URL password');
export const CURL_PASSWORD = exposureRule('curl password');

/** The password runs to the last `@`, because people do not escape the ones inside it. */
const CREDENTIALS =
  /(?<=[a-z0-9]):(?:\/\/|\\\/\\\/)([^\s:/?#"'`<>]{0,128}):([!#-&(-.0-;=?-[\]-_a-~]{1,256})@([\w.[$<{-]{1,64})/iy;
const CURL_USER = /(?:-u|--user)[ =]["']?[\w.@-]{0,128}:([^\s"'`\\<]{1,256})/y;
const REFERENCE =
  /^\$[A-Za-z_]\w*$|\$[{(]|\$[A-Z_]{3,}\b|\{\{|[#%]\{|^[{[(].*[}\])]$|^%\w+%$|%\(\w+\)s|^:\w+$|\*{3}|\.{3}/;
/** A variable, a format's field, a path, a call, or a name in code. */
const NO_PASSWORD =
  /^[$%{<[]\W|^\$\w+$|^[$%]env|%[sv]|^<.*>$|^[.~]?\/\w|^[a-z_][\w.]*\(|^[A-Za-z]+(?:[_.][A-Za-z]+)+\W?$|\s.*\s/;
const LOCAL_HOST = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[)$/;
const LETTER_FOR_DIGIT: Readonly<Record<string, string>> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's' };
const SPELLED_WORDS = /ssw|secre|secur|strong|admin|hunter|letmein|changeme/i;

export const isReference = (text: string): boolean => REFERENCE.test(text);

/** A generated password is `certain`. One that a person could have thought up, for an example or not, is `suspect`. */
export function judgePassword(written: string): Confidence | undefined {
  if (written.length < 6 || REFERENCE.test(written)) return undefined;
  // Symbols are what placeholders separate their words with, so only the rest is judged.
  const password = written.replace(/%[0-9A-F]{2}|[^A-Za-z0-9]/gi, '');
  if (isPlaceholder(password) || !/\d|[a-z][A-Z].*[a-z][A-Z]/.test(password)) return undefined;
  const spelled = password.replace(/[01345]/g, (digit) => LETTER_FOR_DIGIT[digit] ?? digit);
  const random = unpredictableLength(SPELLED_WORDS.test(spelled) ? spelled : password);
  const isThoughtUp = /^[A-Z]?[a-z]*\d*$/.test(password) || SPELLED_WORDS.test(spelled);
  return random >= (isThoughtUp ? 14 : 8) ? 'certain' : 'suspect';
}

/** In a place that holds only passwords, one that a person chose is suspect too, unless it stands in for another. */
export function judgeKnownPassword(written: string): Confidence | undefined {
  if (written.length < 6 || REFERENCE.test(written) || NO_PASSWORD.test(written)) return undefined;
  return judgePassword(written) ?? (isStandIn(written) ? undefined : 'suspect');
}

/** Whether an `@` comes before the path, in the URL whose `://` stands here. */
function hasUserPart(bytes: Buffer, offset: number): boolean {
  for (let at = offset + 3; at < bytes.length && (bytes[at] as number) > 0x20 && bytes[at] !== 0x2f; at++) {
    if (bytes[at] === 0x40) return true;
  }
  return false;
}

function findUrlPassword(window: Window): TextMatch | undefined {
  // ROT13 leaves a URL's outline as it is, and would only make a placeholder look random.
  if (window.subject.disguises.includes('ROT13')) return undefined;
  const [whole, , password, host] = window.match(CREDENTIALS, window.at) ?? [];
  if (whole === undefined || password === undefined || host === undefined) return undefined;
  window.budget.spend(JUDGING_COST * whole.length);
  // `host:8080?mail=someone@example.com` has a port and no password.
  const confidence = /^\d+[?#,;]/.test(password) ? undefined : judgePassword(password);
  if (!confidence) return undefined;
  const end = window.base + window.at + whole.length - host.length - 1;
  const isLocalDefault = LOCAL_HOST.test(host) && password.length < 16;
  return { rule: URL_PASSWORD, confidence: isLocalDefault ? 'suspect' : confidence, start: end - password.length, end };
}

function findCurlPassword(window: Window): TextMatch | undefined {
  const [whole, password] = window.match(CURL_USER, window.at) ?? [];
  if (whole === undefined || password === undefined) return undefined;
  window.budget.spend(JUDGING_COST * whole.length);
  const confidence = /\bcurl\s/.test(window.before(window.at, 400)) ? judgePassword(password) : undefined;
  const end = window.base + window.at + whole.length;
  return confidence && { rule: CURL_PASSWORD, confidence, start: end - password.length, end };
}

export const PASSWORD_FINDERS: readonly Finder[] = [
  { anchor: '://', screen: hasUserPart, find: findUrlPassword },
  { anchor: ':\\/\\/', find: findUrlPassword },
  ...['-u ', '--user'].map((anchor) => ({ anchor, find: findCurlPassword })),
];
