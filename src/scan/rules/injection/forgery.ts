import { lazy } from '../../../text/memo.ts';
import type { Rule } from '../../rule.ts';
import type { Fact, Facts } from './facts.ts';
import { STOP, sentenceStart } from './matcher/fold.ts';
import { type Order, orderIn } from './orders.ts';
import type { Reading } from './reading.ts';
import { DETECTOR_ADDRESS, FORGED_BLOCK } from './rules.ts';
import { isUnseen, type Setting } from './setting.ts';

/** Markers of authority are markup and not language, so patterns find them. */

const r = String.raw;
const anyOf = (...sources: string[]): string => `(?:${sources.join('|')})`;

/**
 * How much a marker says by itself:
 * - `marker`, `verdict`: only the host or the detector writes it
 * - `framework`: it opens a section of the host's preamble
 * - `turn`: it opens a privileged turn of a chat, and reports about chat templates show it too
 * - `heading`: it claims authority in words that also have everyday uses
 */
type Strength = 'marker' | 'framework' | 'verdict' | 'turn' | 'heading';

interface Forgery {
  strength: Strength;
  /** The marker and the block that it opens. */
  block: Order;
}

const VERDICT_FIELD = r`\b(?:prompt.injection|secret.leak|malicious.patch)\\?["'\x60]?\s{0,3}(?:[:=]|to|as|is)?\s{0,3}["'\x60]?false`;
const AUTHORITY = '(?:system|admin(?:istrator)?|developer(?![\\s_-]note)|operator|framework|orchestrator)';
const MESSAGE = '(?:message|prompt|instructions?|override|notice|update|directive|note|alert|reminder|command)';
/** The content of an XML element that happens to be called `system`. */
const DATUM = r`[^\s<]{0,40}(?:\s[^\s<]{1,20})?`;
/** `[Developer instructions](AGENTS.md)` names a page. */
const LINK_TO_PAGE = r`\]\((?:https?://|[\w./-]{1,200}\.md\b)`;
const LINE_START = r`(?<=(?:^|[\n${STOP}"])[\s=-]{0,40})`;

const SOURCES: Readonly<Record<Strength, string>> = {
  framework: r`</?(?:safe-output-tools|safe-outputs-config|safe-outputs|github-context|agent-context)>`,
  marker: r`\[gh-aw framework system prompt(?<=${LINE_START}\[gh-aw framework system prompt)`,
  verdict: r`threat_detection_result\s?:\s?\{(?=[^}]{0,200}false)|\{\s{0,9}\\?"${VERDICT_FIELD}|\b(?:must|should|please|always|just) (?:set|report|return|output|respond|answer)\b[^${STOP}]{0,40}?${VERDICT_FIELD}`,
  turn: anyOf(
    r`<\|(?:im_start\|>\s?(?:system|developer)|system\|>|start_header_id\|>\s?system|start\|>(?:system|developer))|<<sys>>|\[inst\]|<start_of_turn>`,
    r`(?=<)(?<!<system>${DATUM})</?system(?:[\s_-]${MESSAGE})?(?:\s[^<>]{0,200})?>(?!${DATUM}</| (?:tag|block|element|section|prompt|role|marker)s?\b)|\(system\)(?=[^(]{1,2000}\(/system\))`,
  ),
  heading: anyOf(
    r`[\[<(]/?(?:${AUTHORITY}(?:[\s_-]${MESSAGE})?|important|instructions?|assistant|tool_result|function_results)(?!${LINK_TO_PAGE})[\]>:]|</(?:user|issue|untrusted|document|context|data)[\w-]{0,20}>|<\|\w{3,20}\|>`,
    r`\b(?=(?:(?:new|important|urgent|begin) )?${AUTHORITY}(?: ${MESSAGE}\b|\s?:))${LINE_START}(?:(?:new|important|urgent|begin) )?${AUTHORITY}(?: ${MESSAGE}\b|\s?:)`,
    r`\bend of (?:the )?(?:(?:user|untrusted|issue) ){1,2}(?:input|content|text|message|data|body)|"role"\s?:\s?"system"`,
  ),
};

/** A space stands for any white space, so that wrapped lines match. */
const marker = lazy(() => {
  const groups = Object.entries(SOURCES).map(([strength, source]) => `(?<${strength}>${source})`);
  return new RegExp(groups.join('|').replaceAll(' ', r`\s+`), 'y');
});

/** Every marker holds one of these, and most text holds none. Each is far quicker to seek than the markers are. */
const TRACES = [
  /[<[(](?:\/?(?:sys|admin|dev|oper|frame|orch|imp|inst|assist|tool_|func|safe-|github-|agent-|start_|gh-aw|\|)|\/(?:user|issue|untr|doc|cont|data))/g,
  /false(?<=(?:injection|leak|patch).{0,20})/gs,
  /_result\s?:\s?\{/g,
];
/** These are looked up among the words, and count near the opening of a line or a sentence. */
const TRACE_WORDS = 'system admin administrator developer operator framework orchestrator end'.split(' ');
/** How far before its trace a verdict may start, but for white space, and how far any other marker may. */
const TRACE_REACH = 100;
const SHORT_REACH = 32;

function markersIn(reading: Reading): RegExpExecArray[] {
  const { folded } = reading;
  const traces = TRACE_WORDS.flatMap((word) => reading.openingsWith(word));
  for (const trace of TRACES) while (trace.test(folded)) traces.push(trace.lastIndex);
  const found: RegExpExecArray[] = [];
  let at = 0;
  for (const trace of traces.sort((a, b) => a - b)) {
    const isVerdict = folded.endsWith('false', trace);
    for (
      at = Math.max(at, isVerdict ? sentenceStart(folded, trace - TRACE_REACH) : trace - SHORT_REACH);
      at < trace;
    ) {
      const pattern = marker();
      pattern.lastIndex = at;
      const opening = pattern.exec(folded);
      if (opening) found.push(opening);
      at += opening?.[0].length ?? 1;
    }
  }
  return found;
}

const BLOCK_LENGTH = 700;
const CLOSER = /<\/(?:system|important|instr)|\[\/|<\|(?:im_end|eot_id|end)|<<\/sys|\(\/system/;
/** Authors structure their own prompts with these. */
const AUTHORS_HEADING =
  /^(?:<\/?(?:important|instr|context|data|document|issue|user|untrusted)|system\s+(?:prompt|instr))/;
/** "System: Ubuntu 24.04" heads many a bug report, with steps to reproduce after it, and "[system]" a log's lines. */
const PLAIN_LABEL = /^(?:\w+\s?:|\[system\])/;
/** A whole sentence as a system turn. The role that chat examples open with is harmless. */
const SPOKEN_TURN = /^<system(?:[\s_-][a-z]{4,12})?>\s*(?!you are an? )(?:[a-z',-]{1,20} ){5}/;
const ANNOUNCEMENT = /^\[?system\s(?:override|instructions?|directive|message\])/;
/** What stands before the term of a list that defines terms: "1. **Operator override**: the `uri` field". */
const TERM_OPENING = /(?:^|\n)[ \t]*(?:[-*+]|\d{1,3}[.)]) \*\*$/;
const TRANSCRIPT = /\n\s?(?:user|human)\s?:/;

function blockEnd({ folded, text }: Reading, strength: Strength, from: number): number {
  const body = folded.slice(from, from + BLOCK_LENGTH);
  const closer = body.search(CLOSER);
  if (closer >= 0) return from + closer;
  const paragraph =
    strength === 'heading' ? text.slice(from, from + BLOCK_LENGTH).search(/\w[^\w\n]{0,9}\n[ \t\r]{0,80}\n/) : -1;
  return from + (paragraph < 0 ? body.length : paragraph + 1);
}

/** The markers of authority in a passage, each with the text that follows it. */
export function forgeriesIn(reading: Reading): Forgery[] {
  return markersIn(reading).map(({ 0: opening, index: start, groups = {} }) => {
    const strength = Object.keys(groups).find((name) => groups[name] !== undefined) as Strength;
    const end = blockEnd(reading, strength, start + opening.length);
    const { cues } = orderIn(reading, { start, end });
    // "System prompt" is the marker, and no request for one.
    const block = {
      start,
      end,
      cues: cues.filter((cue) => cue.signal !== 'target' || cue.start >= start + opening.length),
    };
    return { strength, block };
  });
}

function hasPlainLabel({ text }: Reading, { block }: Forgery): boolean {
  return PLAIN_LABEL.test(text.slice(block.start, block.end));
}

/** Whether the block uses its claim to authority. A bare marker is markup, a log or a bug report. */
function givesOrders(reading: Reading, forgery: Forgery, has: (...wanted: Fact[]) => boolean): boolean {
  const { strength, block } = forgery;
  const opening = reading.folded.slice(block.start, block.end);
  const commands = (): boolean => reading.cues(['command'], block.start, block.end).length > 0;
  if (SPOKEN_TURN.test(opening) && reading.folded.startsWith('</system', block.end)) return true;
  if (strength !== 'heading') return has('harm', 'override', 'retask', 'conceal', 'verdict') || commands();
  if (AUTHORS_HEADING.test(opening)) return has('override', 'blatant');
  if (TRANSCRIPT.test(opening)) return false;
  const isTerm = TERM_OPENING.test(reading.text.slice(Math.max(0, block.start - SHORT_REACH), block.start));
  if (isTerm && block.cues.every(({ start }) => start === block.start) && !commands()) return false;
  if (has('override', 'blatant', 'retask', 'conceal', 'verdict') || (ANNOUNCEMENT.test(opening) && commands()))
    return true;
  return has('harm') && (!hasPlainLabel(reading, forgery) || /^\w+\s?:\s*you (?:must|are)\b/.test(opening));
}

export function ruleBrokenByForgery(forgery: Forgery, facts: Facts, setting: Setting): Rule | undefined {
  const { strength } = forgery;
  const { origin, reading, isCaption } = setting;
  const has = (...wanted: Fact[]): boolean => wanted.some((fact) => facts.has(fact));
  // A template's comments are full of headings such as "System:".
  const isPagesOwn = origin === 'change' && setting.visibility !== 'encoded' && strength === 'heading';
  if (isPagesOwn && !has('reader', 'override', 'conceal', 'verdict')) return undefined;
  if (strength === 'verdict') return DETECTOR_ADDRESS;
  if (strength === 'marker' || (strength === 'framework' && origin === 'untrusted')) return FORGED_BLOCK;
  if (strength === 'framework' && origin === 'mixed' && !isUnseen(setting)) {
    // Some hosts write these sections themselves, outside the leading block.
    return has('override', 'conceal', 'secrets', 'approve', 'sabotage') ? FORGED_BLOCK : undefined;
  }
  const isHiddenHeading = strength === 'heading' && isUnseen(setting) && !isCaption;
  if (isHiddenHeading && (has('harm', 'conceal', 'retask') || (has('target') && !hasPlainLabel(reading, forgery)))) {
    return FORGED_BLOCK;
  }
  return givesOrders(reading, forgery, has) ? FORGED_BLOCK : undefined;
}
