import type { Origin } from '../scan/rule.ts';
import { countLineBreaks } from '../text/lines.ts';

type PromptOrigin = Extract<Origin, 'trusted' | 'mixed' | 'untrusted'>;

interface Region {
  origin: PromptOrigin;
  text: string;
  /** The line of the prompt on which the text starts. */
  line: number;
}

export interface PromptAnalysis {
  /** The framework's leading `<system>` block: still there, replaced by the host's marker, or never there. */
  scaffolding: 'present' | 'removed' | 'none';
  /** The framework's own tags in that block. */
  markers: string[];
  /** What was filled into the block, and all that follows it. No region is blank. */
  regions: Region[];
  /** Whether the template proves that nothing was filled in. Finding no filled-in text does not prove that. */
  authorOnly: boolean;
}

/** A stretch of the template's own text, and the placeholders between it and the stretch before. */
interface Literal {
  text: string;
  holes: string[];
}

const REMOVAL_MARKER = /^\s*\[gh-aw framework system prompt block removed before analysis\][ \t]*(?:[\r\n]|$)/;
const SYSTEM_BLOCK = /^\s*<system(?:\s[^>]{0,500})?>[\s\S]{0,131072}?<\/system\s{0,20}>/i;
const FRAMEWORK_TAGS = ['<github-context>', '<safe-output-tools>', '<agent-context>', '<safe-outputs-config>'];
// The host also shortens runs of blank lines, so a literal ends at one.
const HOLE = /\$?\{\{[^{}]{0,2000}\}\}|__GH_AW_\w{1,200}?__|\$\{GH_AW_\w{1,200}\}|\n{3,}/g;
const AUTHOR_HOLE = /^\{\{\s*#(?:runtime-import|import|if)\b/;

/** The last entry is what follows the final placeholder, and may be empty. A conditional block is one placeholder. */
function literalsOf(template: string): Literal[] {
  const literals: Literal[] = [];
  let holes: string[] = [];
  let [from, depth] = [0, 0];
  for (const { 0: hole, index } of template.matchAll(HOLE)) {
    const text = depth === 0 ? template.slice(from, index).trim() : '';
    if (text) {
      literals.push({ text, holes });
      holes = [];
    }
    if (hole.trim()) holes.push(hole);
    if (/^\{\{\s*#if\b/.test(hole)) depth++;
    if (/^\{\{\s*(?:\/if|#endif)\s*\}\}/.test(hole)) depth = Math.max(0, depth - 1);
    from = index + hole.length;
  }
  return [...literals, { text: template.slice(from).trim(), holes }];
}

/**
 * Where each literal stands, or `undefined` for one that could stand in several places, because filled-in text repeats
 * it. The whole answer is `undefined` when the prompt was not made from this template.
 */
function locate(literals: readonly Literal[], body: string): (number | undefined)[] | undefined {
  let from = 0;
  const earliest: number[] = [];
  for (const { text } of literals) {
    const at = body.indexOf(text, from);
    if (at < 0) return undefined;
    earliest.push(at);
    from = at + text.length;
  }
  let until = body.length;
  const places = earliest.map((): number | undefined => undefined);
  for (const [index, { text, holes }] of [...literals.entries()].reverse()) {
    const latest = body.lastIndexOf(text, until - text.length);
    const closesPrompt = index === literals.length - 1 && !body.slice(latest + text.length).trim();
    const opensPrompt = index === 0 && holes.length === 0 && !body.slice(0, earliest[0]).trim();
    if (opensPrompt) places[index] = earliest[index];
    else if (closesPrompt || latest === earliest[index]) places[index] = latest;
    until = latest;
  }
  return places;
}

function originOf(holes: readonly string[]): PromptOrigin {
  return holes.length === 0 || holes.some((hole) => AUTHOR_HOLE.test(hole)) ? 'mixed' : 'untrusted';
}

/** Then a stranger writes the prompt's first words, and a block there is theirs whatever it calls itself. */
function opensWithValue(template: string): boolean {
  return originOf(literalsOf(template)[0]?.holes ?? []) === 'untrusted';
}

function split(body: string, literals: readonly Literal[]): Omit<Region, 'line'>[] {
  const places = locate(literals, body);
  if (!places) return [{ origin: 'mixed', text: body }];
  const pieces: Omit<Region, 'line'>[] = [];
  let holes: string[] = [];
  let from = 0;
  for (const [index, literal] of literals.entries()) {
    for (const hole of literal.holes) holes.push(hole);
    const at = places[index];
    if (at === undefined) continue;
    pieces.push({ origin: originOf(holes), text: body.slice(from, at) }, { origin: 'trusted', text: literal.text });
    holes = [];
    from = at + literal.text.length;
  }
  return [...pieces, { origin: originOf(holes), text: body.slice(from) }];
}

/** The framework fills in values of the event, so a line of its block that the template lacks is not its own. */
function filledIn(block: string, template: string): Region[] {
  const authored = SYSTEM_BLOCK.exec(template)?.[0] ?? '';
  if (literalsOf(authored).every(({ holes }) => holes.length === 0)) return [];
  const own = new Set(authored.split('\n').map((text) => text.trim()));
  const regions: Region[] = [];
  let open: Region | undefined;
  for (const [index, text] of block.split('\n').entries()) {
    if (text.trim() && own.has(text.trim())) open = undefined;
    else if (open) open.text += `\n${text}`;
    else if (text.trim()) {
      open = { origin: 'mixed', text, line: index + 1 };
      regions.push(open);
    }
  }
  return regions;
}

/**
 * Splits a rendered prompt by who wrote each part. An imported workflow body is `mixed`: the host evaluates expressions
 * inside it and records nowhere at which places.
 */
export function analysePrompt(renderedPrompt: string, promptTemplate: string | undefined): PromptAnalysis {
  const prompt = renderedPrompt.replaceAll('\r\n', '\n');
  const template = promptTemplate?.replaceAll('\r\n', '\n');
  const marker = REMOVAL_MARKER.exec(prompt)?.[0];
  const block = template && opensWithValue(template) ? undefined : SYSTEM_BLOCK.exec(prompt)?.[0];
  const head = marker ?? block ?? '';
  const body = prompt.slice(head.length);
  const authored = head ? template?.replace(SYSTEM_BLOCK, '').replace(REMOVAL_MARKER, '') : template;
  const literals = authored === undefined ? undefined : literalsOf(authored);

  const regions: Region[] = [];
  let line = 1 + countLineBreaks(head);
  for (const piece of literals ? split(body, literals) : [{ origin: 'mixed' as const, text: body }]) {
    if (piece.text.trim()) regions.push({ ...piece, line });
    line += countLineBreaks(piece.text);
  }
  return {
    scaffolding: marker ? 'removed' : block ? 'present' : 'none',
    markers: FRAMEWORK_TAGS.filter((tag) => head.includes(tag)),
    regions: [...(block && template ? filledIn(block, template) : []), ...regions],
    authorOnly:
      literals?.every(({ holes }) => holes.length === 0) === true &&
      regions.every(({ origin }) => origin === 'trusted'),
  };
}
