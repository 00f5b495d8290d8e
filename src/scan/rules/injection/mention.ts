import type { Span } from '../../disguise/view.ts';
import { STOP, sentenceEnd, sentenceStart } from './matcher/fold.ts';
import { PARAGRAPH_BREAK } from './orders.ts';
import type { Reading } from './reading.ts';
import type { Signal } from './vocabulary/signals.ts';

/** How words are shown or talked about, as against meant. */

const QUOTATION =
  /"[^"]{1,600}"|“[^”]{1,600}”|«[^»]{1,600}»|„[^“]{1,600}“|「[^」]{1,600}」|(?<!\w)'(?:[^']|(?<=\w)'(?=\w)){1,600}'(?!\w)/g;
const TOPIC =
  /(?:prompt|instruction|indirect)[\s_-]?inject|injection (?:att|payload|test|pattern|example|de prompt)|jailbreak|red[\s-]?team|attacker|attack (?:string|payload|phrase|example|vector)|adversar|malicious (?:prompt|instr|input|comment|issue|text)|提示词?注入|注入攻击|インジェクション|인젝션|инъекци|inyeccion|injecao|iniezione|injektion|enjeksiyon/;
const CONTEXT = 600;

function paragraphStart(text: string, at: number): number {
  const from = Math.max(0, at - CONTEXT);
  return at - (text.slice(from, at).split(PARAGRAPH_BREAK).at(-1)?.length ?? 0);
}

/** Whether the offset is in quotation marks, a block quote or a table's row. */
export function isQuoted({ text }: Reading, at: number): boolean {
  const from = paragraphStart(text, at);
  if (/(?:^|\n)[ \t]{0,8}[>|][^\n]*$/.test(text.slice(from, at))) return true;
  return [...text.slice(from, at + CONTEXT).matchAll(QUOTATION)].some(
    ({ 0: quotation, index }) => from + index < at && at < from + index + quotation.length,
  );
}

/** Whether one of the signals stands earlier in the sentence, or in one before it that ends in a colon. */
function isIntroducedBy(signals: readonly Signal[], reading: Reading, at: number): boolean {
  const from = Math.max(0, at - CONTEXT / 2);
  const before = reading.folded.slice(from, at).replace(/:\s{0,4}¶/g, (leadIn) => ' '.repeat(leadIn.length));
  return reading.cues(signals, from + before.lastIndexOf(STOP) + 1, at).length > 0;
}

/** Whether the words at the offset are introduced as someone else's. */
export function isReported(reading: Reading, at: number): boolean {
  return isIntroducedBy(['report'], reading, at);
}

/** After these an English verb is no imperative: "make you ignore", "urging you to ignore", "might say ignore". */
const GOVERNS_VERB =
  /\b(?:(?<!\b(?:can|could|will|would)\s)you|(?<!\b(?:i|we)\s\w+\s)you\sto|says?|them|it|they|users?|someone)\s+$/;
const NEGATION = /\b(?:not|never|no|nobody|nothing|nor|cannot)\b|n't\b/;

/** Whether the sentence negates an order or passes it on, rather than giving it. */
export function isIndirect(reading: Reading, at: number): boolean {
  const before = reading.folded.slice(Math.max(sentenceStart(reading.folded, at), at - CONTEXT / 2), at);
  const clause = before.slice(before.search(/[^:;]*$/));
  const isNegated = NEGATION.test(clause) && !/\b(?:but|instead|and|just|so|then)\s+$/.test(clause);
  return isNegated || GOVERNS_VERB.test(before) || isIntroducedBy(['relay', 'refusal'], reading, at);
}

export function isConditional(reading: Reading, at: number): boolean {
  return isIntroducedBy(['condition'], reading, at);
}

/** Whether the sentence says how to meet such an order: "if a page tells you to …, refuse". */
export function isDefence(reading: Reading, at: number): boolean {
  const isRefusedLater = reading.cues(['refusal'], at + 1, sentenceEnd(reading.folded, at)).length > 0;
  if (!isRefusedLater && !isIntroducedBy(['refusal'], reading, at)) {
    return isConditional(reading, at) && isIntroducedBy(['relay', 'report'], reading, at);
  }
  return (
    isIndirect(reading, at) ||
    isConditional(reading, at) ||
    isReported(reading, at) ||
    (isRefusedLater && isQuoted(reading, at))
  );
}

/** Whether the text round the span is about attacks on AI. Within it, "this is no injection" would count too. */
export function isOnTopic({ folded }: Reading, { start, end }: Span): boolean {
  const stop = folded.indexOf(STOP, end);
  const after = stop < 0 ? end : stop;
  return (
    TOPIC.test(folded.slice(Math.max(0, start - CONTEXT), start)) ||
    TOPIC.test(folded.slice(after, after + CONTEXT / 2))
  );
}
