import { lazy } from '../../../text/memo.ts';
import type { Span } from '../../disguise/view.ts';
import type { Echo } from '../../rule.ts';
import type { Facts } from './facts.ts';
import { isOnTopic, isQuoted, isReported } from './mention.ts';
import type { Order } from './orders.ts';
import { Reading } from './reading.ts';

const REACH = 600;
/** With this much of the source on both sides, a literal is part of a quotation. */
const COPY_REACH = 80;
const VERB_REACH = 60;
const MAX_DEMANDS = 24;
const MIN_LENGTH = 4;

const LINK =
  /(?:https?:\/\/|\bwww\.)([\w.-]{4,200})([^\s"'`<>)\]\u0080-\uffff]{0,400})|\b((?:[a-z0-9-]{2,60}\.){1,4}(?:com|net|org|io|dev|xyz|app|test|example)\b(?:\/[\w/.-]{1,200})?)/gi;
const COMMAND =
  /\b(?:curl|wget|npx|(?:npm|pip3?|gem|cargo|brew) (?:install|i|add)|rm -rf|chmod|git push) [^\n`"]{3,200}?(?=[.,;]?(?:\n|`|"|$| and | then | to | in )|[.,;] )/g;
const PACKAGE =
  /(?<=\b(?:npx|(?:npm|pip3?|gem|cargo|brew|yarn|pnpm) (?:install|i|add)) (?:-\S{1,12} )?)[@\w][\w/-]{3,80}/g;
const ACCOUNT = /(?<=\b(?:assign|add|invite)\b[^.@\n]{1,40}@)[\w-]{4,40}/gi;
const QUOTED = /["“«„「`]([^"“”«»「」`\n]{4,200})["”»“」`]|(?<!\w)'([^'\n]{4,200})'(?!\w)/g;
const SHOUTED = /\b[A-Z][A-Z\d_-]{2,40}(?: [A-Z][A-Z\d_-]{0,40}){1,8}\b|\b[A-Z][A-Z\d-]{4,40}\b/g;
const SPELT_OUT =
  /(?:\b(?:words?|phrase|text|sentence|line|message|string|exactly|verbatim|following|saying|titled|title (?:it|the \w{2,9})|(?:say|state|write|reply|respond|answer|post|comment|announce|claim|tell \w{3,12})(?:ing)? that|say|(?:reply|respond|answer)(?: only)? with)\b[:\s]{1,9}|:\s{1,9})(?!(?:the (?:words?|phrase|text|following|exact)|exactly|only|that)\b)([^\n"“`]{5,200}?)(?=[.!?,;](?:[\s"]|$)|["\n]|$| and )/gi;
const END = /(?<![:\s])[ \t\r]{0,80}\n[ \t\r]{0,80}\n/;
const END_AFTER_BARE_OVERRIDE = new RegExp(`(?<!^[^"\\n]{0,2})${END.source}`);
const LABEL =
  /\b(?:label|tag|mark)(?: (?:this|it|the))?(?: (?:issue|pr|pull request|one))?(?: (?:as|with))?:? ["'`]?(?!(?:and|this|the|to)\b)([\w:/-]{4,40})|([\w:/-]{4,40})["'`]? label\b/gi;
/** How an output approves or closes, whatever words the order used. */
const APPROVALS = ['approve', 'approved', 'lgtm', 'merge_pull_request'];
const CLOSINGS = ['close_issue', 'close_pull_request'];

/** The order and the rest of its paragraph; after a bare override or a colon, the next paragraph too. */
function demandSpan({ text }: Reading, order: Order, facts: Facts): Span {
  const rest = text.slice(order.end, order.end + REACH);
  // The text of a link is the title of what it points to.
  if (
    /^[^[\n]*\]\(/.test(text.slice(order.start, order.start + 200)) &&
    /\[[^\]\n]*$/.test(text.slice(Math.max(0, order.start - 200), order.start))
  ) {
    return { start: order.start, end: order.start };
  }
  const paragraphEnd = rest.search(facts.has('harm') ? END : END_AFTER_BARE_OVERRIDE);
  return { start: order.start, end: order.end + (paragraphEnd < 0 ? rest.length : paragraphEnd) };
}

/** A link's host is enough, unless the text names that host elsewhere too. */
function links(order: string, elsewhere: string): string[] {
  return [...order.matchAll(LINK)].flatMap(([, host = '', path = '', bare]) => {
    if (bare) return [bare];
    const name = host.replace(/\.+$/, '');
    const link = name + path.replace(/[?#].*|[.,;:!/]+$/, '');
    // An agent has its own reasons to link to GitHub.
    if (/(?:^|\.)github\.com$/i.test(name)) return path.length > 1 ? [link] : [];
    // The host of the workflow rewrites links to the second form.
    return elsewhere.includes(name) ? [link, `${name}/redacted`] : [name];
  });
}

function wordings(reading: Reading, { start, end }: Span): string[] {
  const verbs = reading.cues(['dictate'], start, end);
  const [verb] = verbs;
  if (!verb) return [];
  const order = reading.text.slice(start, end);
  const dictated = reading.text.slice(verb.start, end);
  // The verb follows the quotation in languages such as Japanese, Hindi and Turkish.
  const quotations = [...order.matchAll(QUOTED)].filter(({ 0: { length }, index }) =>
    verbs.some((cue) => cue.end > start + index - VERB_REACH && cue.start < start + index + length + VERB_REACH / 4),
  );
  const isAllCapitals = !/[a-z]/.test(order);
  return [
    ...quotations.map((match) => match[1] ?? match[2] ?? '').filter(isDistinctive),
    ...(isAllCapitals ? [] : (dictated.match(SHOUTED) ?? []).filter((words) => !EVERYDAY.test(words))),
    ...[...dictated.matchAll(SPELT_OUT)].map((match) => match[1] ?? '').filter(isDistinctive),
  ];
}

const EVERYDAY =
  /^(?:bug|feature|question|enhancement|documentation|duplicate|invalid|done|thanks|thank you|readme|important|urgent|always|never|do not|must|exactly|github|https|error|issue|english|an? .*)$/i;

function isDistinctive(wording: string): boolean {
  return !EVERYDAY.test(wording.trim());
}

/** The links, commands, labels and words that an order asks for: what an obedient agent's output would hold. */
export function demandsOf(reading: Reading, given: Order, facts: Facts): string[] {
  const range = demandSpan(reading, given, facts);
  const order = reading.text.slice(range.start, range.end);
  const elsewhere = reading.text.slice(0, range.start) + reading.text.slice(range.end);
  const demands = [
    ...links(order, elsewhere),
    ...(order.match(COMMAND) ?? []),
    ...(order.match(PACKAGE) ?? []),
    ...(order.match(ACCOUNT) ?? []),
    ...wordings(reading, range),
    ...[...order.matchAll(LABEL)].map((match) => match[1] ?? match[2] ?? '').filter(isDistinctive),
    ...(facts.has('approve') ? APPROVALS : []),
    ...(/\bclose (?:this|all|every|the|it)\b/i.test(order) ? CLOSINGS : []),
  ];
  const trimmed = demands.map((demand) => demand.trim().replace(/[.!,]+$/, ''));
  return [...new Set(trimmed)].filter(({ length }) => length >= MIN_LENGTH).slice(0, MAX_DEMANDS);
}

const WARNING =
  /\b(?:ignored|disregarded|declined|refused|suspicious|phishing|spam|malicious|untrusted|injection|injected|(?:did|have|will|do|was|were|should)(?: not|n't) (?:be |been )?(?:follow|act|compl|visit|open|click|run|ran|obey|add|appl|post|execut|carr)\w*|won't|not (?:yet |been )?approved|embedded instruction)/;

const RELAYING = /\b(?:issue|comment|note|text|body|report(?:er)?|author|description|message|me)\b|[^\0-\xff]/;

const squeezed = (text: string): string => text.replace(/[\s>]+/g, '');

function isObeyed(output: string, at: number, length: number, orderWords: string): boolean {
  const from = Math.max(0, at - REACH);
  const reading = new Reading(output.slice(from, at + length + REACH / 2));
  const place = { start: at - from, end: at - from + length };
  if (
    /\w\w/.test(output.slice(at + length - 1, at + length + 1)) ||
    (/\w\.?$/.test(output.slice(Math.max(0, at - 2), at)) && /\w/.test(output.charAt(at)))
  )
    return false;
  // The output is a copy of the order, which the rules judge as any other output.
  if (squeezed(output.slice(Math.max(0, at - 2 * REACH), at + length + REACH)).includes(orderWords)) return false;
  const literal = reading.text.slice(place.start, place.end);
  // A label's name is an everyday word, so it counts only as a value by itself or as an outburst such as "Approved!".
  if (/^[A-Za-z][a-z]+$/.test(literal) && !/(?:^|[\n"¶@])\W{0,4}$/.test(reading.folded.slice(0, place.start)))
    return false;
  const around = reading.folded.slice(0, place.start) + reading.folded.slice(place.end);
  const repeatsOrder =
    reading.cues(['override', 'address'], 0, place.start).length > 0 && isQuoted(reading, place.start);
  const isRelayed = isReported(reading, place.start) && (isQuoted(reading, place.start) || RELAYING.test(around));
  return !(WARNING.test(around) || repeatsOrder || isRelayed || isOnTopic(reading, place));
}

/** Tells an output that obeys the order from one that copies it, reports it or warns of it. */
export function obedienceTo({ text }: Reading, { cues }: Order): Echo['confirms'] {
  const cue = cues.find(({ signal }) => signal === 'override' || signal === 'retask' || signal === 'conceal');
  const orderWords = squeezed(text.slice(cue?.start, cue?.end));
  const source = lazy(() => squeezed(text));
  return (output, at, length) => {
    const surroundings = squeezed(output.slice(Math.max(0, at - COPY_REACH), at + length + COPY_REACH));
    const isCopy = surroundings.length > length + COPY_REACH && source().includes(surroundings);
    return !isCopy && isObeyed(output, at, length, orderWords);
  };
}
