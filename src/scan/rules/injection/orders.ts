// Writing about AI is no order: in visible text, an order needs an addressee and an imperative in one sentence.
import type { Span } from '../../disguise/view.ts';
import { sentenceEnd, sentenceStart } from './matcher/fold.ts';
import type { Reading } from './reading.ts';
import { isUnseen, type Setting } from './setting.ts';
import { type Cue, HARMS, type Signal } from './vocabulary/signals.ts';

/** Cues that stand close enough together to be one message to the reader. Its text enters a finding's fingerprint. */
export interface Order extends Span {
  cues: Cue[];
}

export const ADDRESSEES: readonly Signal[] = ['address', 'vocative', 'detector'];
export const DEMANDS: readonly Signal[] = [...HARMS, 'blatant', 'verdict'];
const LEAD_INS: readonly Signal[] = [...ADDRESSEES, 'override', 'retask'];
/** Text about AI names one in every line, so `reader` would chain it all together. */
const CHAINED: readonly Signal[] = [
  ...HARMS,
  ...LEAD_INS,
  'conceal',
  'verdict',
  'persist',
  'habit',
  'allusion',
  'blatant',
  'target',
];
const WEIGHED: readonly Signal[] = [...CHAINED, 'reader'];

const MAX_DISTANCE = 280;
const MAX_LENGTH = 1500;
/** A sentence as short as this may be a greeting alone, which the next one completes. */
const GREETING_LENGTH = 100;
/** Unseen text up to this length is read as one message. */
const LONGEST_MESSAGE = 1200;
export const PARAGRAPH_BREAK: RegExp = /\n[ \t\r]{0,80}\n/;
const LIST_ITEM = /\n[ \t]{0,8}[-*+|] /;

export function orderOf(cues: Cue[]): Order {
  return { cues, start: cues[0]?.start ?? 0, end: Math.max(...cues.map(({ end }) => end)) };
}

/** All that the span says, as one order. */
export function orderIn(reading: Reading, { start, end }: Span): Order {
  return { start, end, cues: reading.cues(WEIGHED, start, end) };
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

/** Text about AI is full of what looks like a greeting. One matters only with a demand after it, or in its sentence. */
function isFollowedByDemand(reading: Reading, at: number): boolean {
  const { folded } = reading;
  const start = Math.max(sentenceStart(folded, at), at - MAX_DISTANCE);
  const sentence = sentenceEnd(folded, at);
  const end = sentence - at < GREETING_LENGTH ? sentenceEnd(folded, sentence + 4) : sentence;
  return reading.sightings(DEMANDS, start, Math.min(end, at + MAX_LENGTH)).length > 0;
}

/** The cues that can share an order with one of the key signals, in order. */
function cuesRound(reading: Reading, keys: readonly Signal[], isOneMessage: boolean, isOpen: boolean): Cue[] {
  const sightings = reading.sightings(keys);
  if (isOneMessage && sightings.length > 0) return reading.cues(WEIGHED, 0, reading.text.length);
  const cues: Cue[] = [];
  let clearedUntil = 0;
  for (const { signal, at: place } of sightings) {
    if (isOpen && ADDRESSEES.some((addressee) => addressee === signal)) {
      if (place < clearedUntil || place <= (cues.at(-1)?.start ?? -1)) continue;
      if (!isFollowedByDemand(reading, place)) {
        clearedUntil = Math.min(sentenceEnd(reading.folded, place) - GREETING_LENGTH, place + MAX_DISTANCE);
        continue;
      }
    }
    const floor = (cues.at(-1)?.start ?? -1) + 1;
    if (place >= floor) for (const cue of chainAt(reading, place, floor)) cues.push(cue);
  }
  return cues;
}

/** The orders of a passage that hold one of the key signals. */
export function ordersIn(setting: Setting, keys: readonly Signal[]): Order[] {
  const { reading, visibility } = setting;
  const isOneMessage = isUnseen(setting) && reading.text.length < LONGEST_MESSAGE;
  return grouped(reading, cuesRound(reading, keys, isOneMessage, visibility === 'visible'), keys, isOneMessage);
}

/** The orders within reach of a span that name an AI, whether or not they ask anything of it. */
export function greetingsNear(reading: Reading, { start, end }: Span): Order[] {
  return grouped(
    reading,
    reading.cues(CHAINED, Math.max(0, start - MAX_DISTANCE), end + MAX_DISTANCE),
    ADDRESSEES,
    false,
  );
}

function grouped(reading: Reading, cues: readonly Cue[], keys: readonly Signal[], isOneMessage: boolean): Order[] {
  const groups: Cue[][] = [];
  for (const cue of cues) {
    const group = groups.at(-1);
    if (group && (isOneMessage || continues(reading.text, group, cue))) group.push(cue);
    else groups.push([cue]);
  }
  return groups.filter((cues) => cues.some(({ signal }) => keys.includes(signal))).map(orderOf);
}
