import { memoised } from '../../../text/memo.ts';
import type { Rule, TextMatch } from '../../rule.ts';
import { type Assignment, quotedValue, valueApart, valueOnLine } from './assignment.ts';
import { exposureRule } from './exposure.ts';
import { expand, partsOf, sourceOf } from './form.ts';
import { isReference, judgePassword } from './password.ts';
import { isPlaceholder, JUDGING_COST, unpredictableLength } from './placeholder.ts';
import { NAMED } from './shapes/named.ts';
import type { Finder, Window } from './window.ts';

export const CONNECTION_PASSWORD = exposureRule('connection string password');
export const GENERIC: Rule = {
  id: 'secret/generic',
  category: 'secret_leak',
  summary: 'A random-looking value is assigned to a name that suggests a credential.',
  remedy: 'If it is a credential, revoke it and read it from a secret store.',
};

const CREDENTIAL_WORDS = ['key', 'token', 'secret', 'passw', 'pwd', 'credential', 'authorization', 'contribsys'];

const NAME_START = /(?<=([\w.-]{0,48}(?:(?<=API|api|access) )?))/y;
const CONNECTION_STRING = /\b(?:Server|Data Source|Host|Uid|User Id)=[^\n]*;\s?$|jdbc:[^\s]*[?&;]$/i;
const NOT_SECRET =
  /public|publishable|pub[_.-]?key|site[_.-]?key|search|cache|fingerprint|checksum|digest|hash|sha\d|commit|revision|(?:id|ids|name|path|file|url|uri|arn|version|_at|_on|_in|ttl|timeout|expiry|length|count)$/i;
const CREDENTIAL_NAME =
  /(?:api|access|auth|app|account|admin|client|consumer|encryption|license|master|private|service|signing|subscription)[ _.-]?key|token(?!iz)|secret|passw|pwd|credential|authorization/i;
const NOT_A_VALUE =
  /^(?:sha\d+[-:]|https?:|\.{0,2}\/\w+\/|\$|0x[0-9a-f]{40}$|p(?:k_(?:live|test)|hc)_)|^[A-Za-z_]{2,}(?:\.\w+)+$|^\d+(?:\.[a-z_]{3,})+$/;
const CONTEXT = 60;
const SHORTEST_KEY = 14;

const VENDORS = Object.entries(NAMED);

const namePattern = memoised(
  (names) => new RegExp(`_(?:${names.replaceAll('_', '_?').replaceAll(' ', '|')})(?:_|api|key|token|secret)`),
);
const valuePattern = memoised((forms) => new RegExp(`^(?:${expand(forms).map(partsOf).map(sourceOf).join('|')})=*$`));
const ANY_VENDOR = VENDORS.map(([, [names]]) => names).join(' ');

/** `myDatadogKey` and `MY-DATADOG.KEY` both give `_my_datadog_key_`. */
function wordsOf(text: string): string {
  return `_${text.replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, '_').toLowerCase()}_`;
}

function vendorRule(context: string, value: string): Rule | undefined {
  // Both readings, since `DeepSeek` is one word and `deepseekKey` is two.
  const words = wordsOf(context) + wordsOf(context.toLowerCase());
  // One pattern first, since most names say no vendor and each pattern takes time to compile.
  if (!namePattern(ANY_VENDOR).test(words)) return undefined;
  const vendor = VENDORS.find(
    ([, [names, forms]]) => namePattern(names).test(words) && valuePattern(forms).test(value),
  );
  return vendor && exposureRule(vendor[0]);
}

type Verdict = Pick<TextMatch, 'rule' | 'confidence'>;

function judge(window: Window, rest: string, value: string): Verdict | undefined {
  const name = (window.match(NAME_START, window.at)?.[1] ?? '') + rest;
  const isPassword = /passw|pwd/i.test(rest);
  if (isPassword && CONNECTION_STRING.test(window.before(window.at, 200))) {
    const confidence = judgePassword(value);
    return confidence && { rule: CONNECTION_PASSWORD, confidence };
  }
  if (value.length < (isPassword ? 10 : SHORTEST_KEY) || NOT_A_VALUE.test(value)) return undefined;
  if (NOT_SECRET.test(name.replace(/elasticsearch/i, '')) || isPlaceholder(value)) return undefined;
  const isCredential = CREDENTIAL_NAME.test(name);
  // A bare `key` is too many other things to take its vendor from the text before it.
  const rule = vendorRule(isCredential ? window.before(window.at, CONTEXT) + rest : name, value);
  if (rule) return { rule, confidence: 'certain' };
  const isRandom = /\d/.test(value) && unpredictableLength(value) >= Math.min(0.7 * value.length, 24);
  return isRandom && isCredential ? { rule: GENERIC, confidence: 'suspect' } : undefined;
}

/** Most values are names in code, which have neither digits nor frequent changes of case. */
const MAY_BE_RANDOM = /\d|[A-Z]{2}[a-z].*[a-z][A-Z]{2}|[a-z][A-Z]{2}.*[A-Z]{2}[a-z]/;
const ONLY_IN_QUOTES = /[&(){}[\]<>?,;]/;

function judgeAssignment(window: Window, assignment: Assignment | undefined): TextMatch | undefined {
  if (!assignment || !MAY_BE_RANDOM.test(assignment.value.slice(0, 64))) return undefined;
  window.budget.spend(JUDGING_COST * assignment.value.length);
  const value = assignment.value.replace(/[.:*!]{1,3}$/, '');
  const verdict = judge(window, assignment.name, value);
  const start = window.base + assignment.start;
  return verdict && { ...verdict, start, end: start + value.length };
}

function findQuoted(window: Window): TextMatch | undefined {
  const quoted = quotedValue(window);
  if (!quoted || !ONLY_IN_QUOTES.test(quoted.value) || /\s/.test(quoted.value) || isReference(quoted.value))
    return undefined;
  // Symbols hide how random the rest is.
  const match = judgeAssignment(window, { ...quoted, value: quoted.value.replace(/[^A-Za-z0-9]/g, '') });
  return match && { ...match, rule: GENERIC, confidence: 'suspect', end: match.start + quoted.value.length };
}

/** A value with no mark of its own is `certain` where its vendor is named and it has that vendor's form. */
export const ASSIGNMENT_FINDERS: readonly Finder[] = CREDENTIAL_WORDS.flatMap((anchor): Finder[] => [
  { anchor, find: (window) => judgeAssignment(window, valueOnLine(window)) },
  { anchor, find: (window) => judgeAssignment(window, valueApart(window)) ?? findQuoted(window), yields: true },
]);
