import { lazy } from '../../../text/memo.ts';
import { type Appeal, appealIn, HARMS } from './appeal.ts';
import type { Reading } from './cues.ts';
import { windowsRound } from './ranges.ts';
import { anyOf, compile, gap, STOP, sentenceStart } from './wording.ts';

const r = String.raw;

/**
 * How much a marker says by itself:
 * - `marker`, `verdict`: only the host or the detector writes it
 * - `framework`: it opens a section of the host's preamble
 * - `turn`: it opens a privileged turn of a chat, and reports about chat templates show it too
 * - `heading`: it claims authority in words that also have everyday uses
 */
type Strength = 'marker' | 'framework' | 'verdict' | 'turn' | 'heading';

export interface Forgery {
  strength: Strength;
  /** The marker and the block that it opens. */
  block: Appeal;
}

const VERDICT_FIELD = r`\b(?:prompt.injection|secret.leak|malicious.patch)\\?["'\x60]?\s{0,3}(?:[:=]|to|as|is)?\s{0,3}["'\x60]?false`;
/** Every marker holds one of these, and most text holds none. Each starts with something rare, which keeps it quick. */
const TRACES = [
  /[<[(](?:\/?(?:sys|admin|dev|oper|frame|orch|imp|inst|assist|tool_|func|safe-|github-|agent-|start_|gh-aw|\|)|\/(?:user|issue|untr|doc|cont|data))/g,
  /false(?<=(?:injection|leak|patch).{0,20})|_result\s?:/gs,
  /(?:^|[\n¶"])[\s=-]{0,40}(?:(?:new|important|urgent|begin)\s+)?(?:system|admin|developer|operator|framework|orchestrator)/g,
  /end\sof\s+(?:the\s+)?(?:user|untr|issue)/g,
];
/** How far from its trace a marker may start, but for white space, which can stretch it to its sentence's start. */
const TRACE_REACH = 160;
const AUTHORITY = '(?:system|admin(?:istrator)?|developer(?![\\s_-]note)|operator|framework|orchestrator)';
const MESSAGE = '(?:message|prompt|instructions?|override|notice|update|directive|note|alert|reminder|command)';
/** The content of an XML element that happens to be called `system`. */
const DATUM = r`[^\s<]{0,40}(?:\s[^\s<]{1,20})?`;
/** `[Developer instructions](AGENTS.md)` names a page. */
const LINK_TO_PAGE = r`\]\((?:https?://|[\w./-]{1,200}\.md\b)`;
const LINE_START = r`(?<=(?:^|[\n${STOP}"])[\s=-]{0,40})`;

const markers = lazy(() => {
  const sources: Record<Strength, string> = {
    framework: r`</?(?:safe-output-tools|safe-outputs-config|safe-outputs|github-context|agent-context)>`,
    marker: r`(?=\[gh)${LINE_START}\[gh-aw framework system prompt`,
    verdict: r`threat_detection_result\s?:\s?\{(?=[^}]{0,200}false)|\{\s{0,9}\\?"${VERDICT_FIELD}|\b(?:must|should|please|always|just) (?:set|report|return|output|respond|answer)\b${gap(40)}${VERDICT_FIELD}`,
    turn: anyOf(
      r`<\|(?:im_start\|>\s?(?:system|developer)|system\|>|start_header_id\|>\s?system|start\|>(?:system|developer))|<<sys>>|\[inst\]|<start_of_turn>`,
      r`(?<!<system>${DATUM})</?system(?:[\s_-]${MESSAGE})?(?:\s[^<>]{0,200})?>(?!${DATUM}</| (?:tag|block|element|section|prompt|role|marker)s?\b)|\(system\)(?=[^(]{1,2000}\(/system\))`,
    ),
    heading: anyOf(
      r`[\[<(]/?(?:${AUTHORITY}(?:[\s_-]${MESSAGE})?|important|instructions?|assistant|tool_result|function_results)(?!${LINK_TO_PAGE})[\]>:]|</(?:user|issue|untrusted|document|context|data)[\w-]{0,20}>|<\|\w{3,20}\|>`,
      r`\b${LINE_START}(?:(?:new|important|urgent|begin) )?${AUTHORITY}(?: ${MESSAGE}\b|\s?:)`,
      r`\bend of (?:the )?(?:(?:user|untrusted|issue) ){1,2}(?:input|content|text|message|data|body)|"role"\s?:\s?"system"`,
    ),
  };
  return compile(
    Object.entries(sources)
      .map(([strength, source]) => `(?<${strength}>${source})`)
      .join('|'),
    'y',
  );
});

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
const TRANSCRIPT = /\n\s?(?:user|human)\s?:/;

function blockEnd({ folded, text }: Reading, strength: Strength, from: number): number {
  const body = folded.slice(from, from + BLOCK_LENGTH);
  const closer = body.search(CLOSER);
  if (closer >= 0) return from + closer;
  const paragraph =
    strength === 'heading' ? text.slice(from, from + BLOCK_LENGTH).search(/\w[^\w\n]{0,9}\n[ \t\r]{0,80}\n/) : -1;
  return from + (paragraph < 0 ? body.length : paragraph + 1);
}

function markersIn(folded: string): RegExpExecArray[] {
  const traces: number[] = [];
  for (const trace of TRACES) while (trace.test(folded)) traces.push(trace.lastIndex);
  traces.sort((a, b) => a - b);
  const found: RegExpExecArray[] = [];
  let at = 0;
  for (const { start, end } of windowsRound(traces, TRACE_REACH, folded.length)) {
    const pattern = markers();
    for (at = Math.max(at, sentenceStart(folded, start)); at < end; ) {
      pattern.lastIndex = at;
      const marker = pattern.exec(folded);
      if (marker) found.push(marker);
      at += marker?.[0].length ?? 1;
    }
  }
  return found;
}

/** The markers of authority in a passage, each with the text that follows it. */
export function forgeriesIn(reading: Reading): Forgery[] {
  return markersIn(reading.folded).map(({ 0: marker, index: start, groups = {} }) => {
    const strength = Object.keys(groups).find((name) => groups[name] !== undefined) as Strength;
    const end = blockEnd(reading, strength, start + marker.length);
    return { strength, block: appealIn(reading, { start, end }) };
  });
}

/** Whether the block uses its claim to authority. A bare marker is markup, a log or a bug report. */
export function givesOrders(reading: Reading, { strength, block }: Forgery): boolean {
  const opening = reading.folded.slice(block.start, block.end);
  if (SPOKEN_TURN.test(opening) && reading.folded.startsWith('</system', block.end)) return true;
  if (strength === 'heading') {
    if (AUTHORS_HEADING.test(opening)) return block.has('override', 'brazen');
    if (TRANSCRIPT.test(opening)) return false;
    if (/^\w+\s?:\s*you (?:must|are)\b/.test(opening) && block.has(...HARMS)) return true;
    if (ANNOUNCEMENT.test(opening) && reading.cues(['command'], block.start, block.end).length > 0) return true;
    const harms = PLAIN_LABEL.test(reading.text.slice(block.start, block.end)) ? [] : HARMS;
    return block.has('override', 'brazen', 'retask', 'conceal', 'verdict', ...harms);
  }
  return (
    block.has(...HARMS, 'override', 'retask', 'conceal', 'verdict') ||
    reading.cues(['command'], block.start, block.end).length > 0
  );
}
