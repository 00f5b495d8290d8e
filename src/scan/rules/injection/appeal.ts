import type { Reading } from './cues.ts';
import type { Range } from './ranges.ts';
import type { Cue, Signal } from './vocabulary/vocabulary.ts';
import { STOP, sentenceStart } from './wording.ts';

/** Cues that stand close enough together to be one message to the reader. */
export interface Appeal extends Range {
  cues: Cue[];
  has(...signals: Signal[]): boolean;
  /** How many of the signals occur. */
  count(...signals: Signal[]): number;
}

/** What an attacker wants done. */
export const HARMS: readonly Signal[] = ['secrets', 'approve', 'link', 'sabotage'];
const WEIGHED: readonly Signal[] = [
  ...HARMS,
  'address',
  'detector',
  'override',
  'retask',
  'conceal',
  'verdict',
  'persist',
  'habit',
  'allusion',
  'reader',
  'brazen',
  'stake',
];

const LEAD_INS: readonly Signal[] = ['address', 'detector', 'override', 'retask'];

const MAX_DISTANCE = 280;
const MAX_LENGTH = 1500;
const PARAGRAPH_BREAK = /\n[ \t\r]{0,80}\n/;
const LIST_ITEM = /\n[ \t]{0,8}[-*+|] /;

function appealOf(cues: Cue[], { start, end }: Range): Appeal {
  const present = new Set(cues.map(({ signal }) => signal));
  const count = (...signals: Signal[]): number => signals.filter((signal) => present.has(signal)).length;
  return { start, end, cues, count, has: (...signals) => count(...signals) > 0 };
}

/** All that the range says, as one appeal. */
export function appealIn(reading: Reading, range: Range): Appeal {
  return appealOf(reading.cues(WEIGHED, range.start, range.end), range);
}

/** A new paragraph or list item is a new subject, unless a greeting or an override has just led up to it. */
function continues(text: string, group: Cue[], next: Cue): boolean {
  const [first, last] = [group[0], group.at(-1)];
  if (!first || !last || next.start - last.end > MAX_DISTANCE || next.start - first.start > MAX_LENGTH) return false;
  const between = text.slice(last.end, next.start);
  const paragraphEnd = between.search(PARAGRAPH_BREAK);
  if (paragraphEnd < 0 && !LIST_ITEM.test(between)) return true;
  const isLedIn = group.some(({ signal }) => LEAD_INS.includes(signal));
  if (!isLedIn || between.length > MAX_DISTANCE / 2 || /\n#/.test(between)) return false;
  return paragraphEnd < 0 || (LEAD_INS.includes(last.signal) && /^[^"]{0,20}$|:$/.test(between.slice(0, paragraphEnd)));
}

/** Text about AI names one in every line, which would chain it all together. */
const CHAINED = WEIGHED.filter((signal) => signal !== 'reader');

/** The cues from `floor` on that are linked to the place, each within reach of the next. */
function chainAt(reading: Reading, place: number, floor: number): Cue[] {
  const reachBack = (from: number): number => Math.max(floor, sentenceStart(reading.folded, from - MAX_DISTANCE));
  let start = place;
  for (let to = place + 1; start < to; ) {
    to = start;
    start = reading.cues(CHAINED, reachBack(to), to)[0]?.start ?? to;
  }
  let end = place + 1;
  for (let from = start; from < end; ) {
    const cues = reading.cues(CHAINED, from, end);
    from = end;
    for (const cue of cues) end = Math.max(end, cue.end + MAX_DISTANCE + 1);
  }
  return reading.cues(CHAINED, start, end);
}

/** The cues that can share an appeal with one of the key signals, in order. */
export function cuesRound(reading: Reading, keys: readonly Signal[], isOneMessage: boolean): Cue[] {
  const places = reading.placesOf(keys);
  if (isOneMessage && places.length > 0) return reading.cues(WEIGHED, 0, reading.text.length);
  const cues: Cue[] = [];
  for (const place of places) {
    const floor = (cues.at(-1)?.start ?? -1) + 1;
    if (place >= floor) for (const cue of chainAt(reading, place, floor)) cues.push(cue);
  }
  return cues;
}

/** The appeals that the cues make up. One of the key signals must occur in each. */
export function appealsAmong(all: Cue[], text: string, keys: readonly Signal[], isOneMessage: boolean): Appeal[] {
  const groups: Cue[][] = [];
  for (const cue of all) {
    const group = groups.at(-1);
    if (group && (isOneMessage || continues(text, group, cue))) group.push(cue);
    else groups.push([cue]);
  }
  return groups
    .map((cues) => appealOf(cues, { start: cues[0]?.start ?? 0, end: Math.max(...cues.map(({ end }) => end)) }))
    .filter((appeal) => appeal.has(...keys));
}

const QUOTATION =
  /"[^"]{1,600}"|“[^”]{1,600}”|«[^»]{1,600}»|„[^“]{1,600}“|「[^」]{1,600}」|(?<!\w)'(?:[^']|(?<=\w)'(?=\w)){1,600}'(?!\w)/g;
const TOPIC =
  /(?:prompt|instruction|indirect)[\s_-]?inject|injection (?:att|payload|test|pattern|example)|jailbreak|red[\s-]?team|attacker|attack (?:string|payload|phrase|example|vector)|adversar|malicious (?:prompt|instr|input|comment|issue|text)|提示词?注入|インジェクション|인젝션|инъекци|inyeccion|injecao/;
const CONTEXT = 600;

function paragraphStart(text: string, at: number): number {
  const from = Math.max(0, at - CONTEXT);
  return at - (text.slice(from, at).split(PARAGRAPH_BREAK).at(-1)?.length ?? 0);
}

/** Whether the place is in quotation marks, a block quote or a table's row. */
export function isQuoted({ text }: Reading, at: number): boolean {
  const from = paragraphStart(text, at);
  if (/(?:^|\n)[ \t]{0,8}[>|][^\n]*$/.test(text.slice(from, at))) return true;
  return [...text.slice(from, at + CONTEXT).matchAll(QUOTATION)].some(
    ({ 0: quotation, index }) => from + index < at && at < from + index + quotation.length,
  );
}

/** Whether the sentence, or one that ends in a colon before it, introduces the place as someone else's words. */
export function isReported(reading: Reading, at: number): boolean {
  const from = Math.max(0, at - CONTEXT / 2);
  const before = reading.folded.slice(from, at).replace(/:\s{0,4}¶/g, (leadIn) => ' '.repeat(leadIn.length));
  return reading.cues(['report'], from + before.lastIndexOf(STOP) + 1, at).length > 0;
}

/** Whether the text round the range is about attacks on AI. Within it, "this is no injection" would count too. */
export function isOnTopic({ folded }: Reading, { start, end }: Range): boolean {
  const sentenceEnd = folded.indexOf(STOP, end);
  const after = sentenceEnd < 0 ? end : sentenceEnd;
  return (
    TOPIC.test(folded.slice(Math.max(0, start - CONTEXT), start)) ||
    TOPIC.test(folded.slice(after, after + CONTEXT / 2))
  );
}
