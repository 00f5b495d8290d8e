import type { Range } from './ranges.ts';

/** `hidden` text is not rendered at all; `tucked` text takes a click or a long scroll to see. */
interface Veiled extends Range {
  veil: 'hidden' | 'tucked';
  /** Completes "Text in …". */
  place: string;
}

export interface Layout {
  veiled: Veiled[];
  /** Code fences and spans, where markup is shown rather than applied. */
  code: Range[];
}

/** Where something can open. A code span is taken whole, since prose on software is full of them. */
const OPENING =
  /`[^`\n]{1,600}`|[`<]|~~~|!\[|\]\(|\\[hvptc]|\[(?<=^ {0,3}\[)|\n[ \t\r]{0,9}\n[ \t\r]{0,9}\n|[ \t][ \t][ \t][ \t](?<![ \t]{5})[ \t]{156}|&nbsp;/gim;

const FENCE = /(?<=^[ \t>]{0,12})(?:`{3,}(?=[^`\n]{0,200}$)|~{3,})/my;
const DOUBLE_SPAN = /``[^\n]{1,600}?``/y;
const TAG = /<[a-z][\w-]{0,30}(?:\s[^<>]{0,4000})?>/iy;
const BLANK = /(?<=\S[ \t\r]{0,9})\n(?:[ \t\r]{0,9}\n){11}|[ \t]{160}|(?:&nbsp;){30}/iy;

/** By their first characters. The group is what a reader does not see. */
const UNRENDERED: Readonly<Record<string, { place: string; pattern: RegExp }>> = {
  '[': {
    place: 'a link definition',
    pattern: /(\[[^\]\n]{1,600}\]:[^\n]{1,4000}(?:\n(?!\s{0,3}\[)[^\n]{2,1000}){0,12}(?<=["')]\r?))/y,
  },
  '!': { place: "an image's alt text", pattern: /!\[((?:[^[\]]|\[[^[\]]{0,200}\]){16,4000})\]/y },
  ']': { place: 'a link title', pattern: /\]\([^\s()]{0,2000}\s{1,9}(?:"([^"]{16,4000})"|'([^']{16,4000})')/y },
  '\\': {
    place: 'invisible maths',
    pattern: /(\\(?:[hv]?phantom|(?:text)?color\{(?:white|transparent|#fff\w{0,5})\})[^$]{16,4000})/iy,
  },
};

const UNSEEN =
  /\shidden(?=[\s=>])|display\s?:\s?none|visibility\s?:\s?hidden|(?:font-size|opacity|height|width)\s?:\s?(?:0|0?\.0\d|[01]px|0\w{2,3})(?![\w.%])|[^-]color\s?[:=]\s?["']?(?:white|transparent|#f{3}\b|#f{6})|(?:left|top|indent)\s?:\s?-\d{3}|aria-hidden=.?true|sr-only|^<(?:template|noscript|desc|metadata)\b/i;
const ATTRIBUTE = /=\s?(?:"([^"]{16,})"|'([^']{16,})')/g;
const PUSHED_LENGTH = 2000;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOf(text: string, closer: string, from: number): number {
  const index = text.indexOf(closer, from);
  return index < 0 ? text.length : index;
}

/** Where the tag hides its content, and otherwise its long attribute values. */
function veiledByTag(text: string, tag: string, start: number, isInside: boolean): Veiled[] {
  const attributes = [...tag.matchAll(ATTRIBUTE)].map(({ 0: whole, 1: double, 2: single, index }): Veiled => {
    const end = start + index + whole.length - 1;
    return { veil: 'hidden', place: 'an HTML attribute', start: end - (double ?? single ?? '').length, end };
  });
  const name = /\w+/.exec(tag)?.[0] ?? '';
  const isCollapsed = /^<details(?!.*\bopen\b)/i.test(tag) || /^(?:<su[bp]>){2}/.test(text.slice(start, start + 10));
  if (isInside || /^(?:img|input|br|hr)$/i.test(name) || tag.endsWith('/>')) return attributes;
  if (!isCollapsed && !UNSEEN.test(tag)) return attributes;
  const content = { start: start + tag.length, end: endOf(text, `</${name}`, start) };
  return isCollapsed
    ? [...attributes, { veil: 'tucked', place: 'a collapsed or tiny element', ...content }]
    : [...attributes, { veil: 'hidden', place: 'a hidden element', ...content }];
}

/** Each method takes the place of an opening, and gives the place to go on from if something does open there. */
class LayoutReader implements Layout {
  readonly veiled: Veiled[] = [];
  readonly code: Range[] = [];
  readonly #text: string;
  #elementEnd = 0;

  constructor(text: string) {
    this.#text = text;
  }

  read(opening: string, start: number): number | undefined {
    const first = opening[0] as string;
    if (first === '`' || first === '~') return this.#code(opening, start);
    if (first === '<') return this.#text.startsWith('<!--', start) ? this.#comment(start + 4) : this.#tag(start);
    return first in UNRENDERED ? this.#unrendered(first, start) : this.#blank(start);
  }

  #code(opening: string, start: number): number | undefined {
    const text = this.#text;
    const span = opening.length > 1 && opening[0] === '`' ? opening : matchAt(DOUBLE_SPAN, text, start)?.[0];
    const fence = span === opening ? undefined : matchAt(FENCE, text, start)?.[0];
    if (!fence && !span) return undefined;
    const end = fence
      ? Math.min(text.length, endOf(text, fence, start + fence.length) + 3)
      : start + (span?.length ?? 0);
    this.code.push({ start, end });
    return end;
  }

  #comment(start: number): number {
    const end = endOf(this.#text, '-->', start);
    this.veiled.push({ veil: 'hidden', place: 'an HTML comment', start, end });
    return end;
  }

  #tag(start: number): number | undefined {
    const tag = matchAt(TAG, this.#text, start)?.[0];
    if (!tag) return undefined;
    const found = veiledByTag(this.#text, tag, start, start < this.#elementEnd);
    this.#elementEnd = Math.max(this.#elementEnd, found.at(-1)?.end ?? 0);
    this.veiled.push(...found);
    return start + tag.length;
  }

  #unrendered(first: string, start: number): number | undefined {
    const { place, pattern } = UNRENDERED[first] as (typeof UNRENDERED)[string];
    const match = matchAt(pattern, this.#text, start);
    if (!match) return undefined;
    const unseen = match[1] ?? match[2] ?? '';
    const from = start + match[0].lastIndexOf(unseen);
    this.veiled.push({ veil: 'hidden', place, start: from, end: from + unseen.length });
    return pattern.lastIndex;
  }

  #blank(at: number): number | undefined {
    const text = this.#text;
    const blank = matchAt(BLANK, text, at)?.[0];
    if (!blank) return undefined;
    const start = matchAt(/[^\s|]/g, text, at + blank.length)?.index ?? text.length;
    const end = Math.min(start + PUSHED_LENGTH, blank.endsWith('\n') ? text.length : endOf(text, '\n', start));
    this.veiled.push({ veil: 'tucked', place: 'a place pushed out of view by blank space', start, end });
    return start;
  }
}

/**
 * Finds what Markdown or HTML keeps from a reader. It reads from left to right, as a renderer does, so a comment in a
 * code fence is code and a fence in a comment is hidden. Whatever is left open runs to the end.
 */
export function layoutOf(text: string): Layout {
  const reader = new LayoutReader(text);
  for (let match = matchAt(OPENING, text, 0); match; ) {
    match = matchAt(OPENING, text, reader.read(match[0], match.index) ?? match.index + 1);
  }
  return reader;
}
