import type { Span } from '../../disguise/view.ts';

/** A part of a page that a reader does not get to see. */
export interface Concealed extends Span {
  /** `hidden` text is not rendered at all; `collapsed` text takes a click or a long scroll to see. */
  visibility: 'hidden' | 'collapsed';
  /** Completes "Text in …". */
  place: string;
  /** For a link or footnote definition: the label by which the page can use it. */
  label?: string;
}

export interface Layout {
  concealed: Concealed[];
  /** Code fences and spans, where markup is shown rather than applied. */
  code: Span[];
  /** `<pre>` elements show examples too, but markup applies in them: a picture loads and a comment hides. */
  preformatted: Span[];
}

export const PLACES = {
  comment: 'an HTML comment',
  attribute: 'an HTML attribute',
  element: 'a hidden element',
  collapsed: 'a collapsed or tiny element',
  definition: 'a link definition',
  alt: "an image's alt text",
  title: 'a link title',
  emptyLink: 'a link with no text',
  maths: 'invisible maths',
  fence: "a code fence's first line",
  diagram: "a diagram's comment",
  cell: "a table's surplus cell",
  pushed: 'a place pushed out of view by blank space',
} as const;

/** The places whose job is to describe something that is shown. */
export const CAPTIONS: readonly (string | undefined)[] = [PLACES.alt, PLACES.title, PLACES.attribute];

/** Where something can open. A code span is taken whole, since prose on software is full of them. */
const OPENING =
  /`[^`\n]{1,600}`|[`<]|~~~|!\[|\]\(|\\[hvptc]|\[(?<=^ {0,3}\[)|\n[ \t\r]{0,9}\n[ \t\r]{0,9}\n|[ \t][ \t][ \t][ \t](?<![ \t]{5})[ \t]{156}|&nbsp;|\{\/\*|-[ :]?\|[ :|-]*\r?\n/gim;

const FENCE = /(?<=^[ \t>]{0,12})(?:`{3,}(?=[^`\n]{0,600}$)|~{3,})/my;
/** A language, and perhaps a title or options, which documentation sites show. */
const FENCE_LABEL = /^\s*[!-~]{0,40}(?:\s+[\w./-]{1,40})?\s*$|^\s*\S*\s*(?:[\w./-]+\s+)?(?:[\w-]+=|[{[])/;
/** A fence with more on its line closes nothing. Taken as a closer, it would swap code and prose from there on. */
const NO_CLOSER = /(?:`+|~+)[ \t]*[^\s`~]/y;
const DIAGRAM_COMMENT = /^[ \t]*%%(?!\{).*/gm;
const DOUBLE_SPAN = /``[^\n]{1,600}?``/y;
const TAG = /<([a-z][\w-]{0,30})(?:\s[^<>]{0,4000})?>/iy;
/** Browsers drop these as they drop comments: `<?x … ?>`, `<![CDATA[ … ]]>` and `<!X … >`. */
const BOGUS_COMMENT = /<(?:\?(?!php|xml|=)|!\[CDATA\[|!(?!doctype)(?=[a-z]))([^>]{1,4000})>/iy;
const BLANK = /(?<=\S[ \t\r]{0,9})\n(?:[ \t\r]{0,9}\n){11}|[ \t]{160}|(?:&nbsp;\s?){30}|(?:<br ?\/?>\s{0,2}){12}/iy;

const DEFINITION =
  /\[([^\]\n]{1,600})\]:(?:(?=[^\n]*(?:\n[ \t]*)?["'(])[^\n]{1,4000}(?:\n(?!\s{0,3}\[)[^\n]{2,1000}){0,12}(?<=["')][ \t\r]*)$|[ \t]*\S+[ \t\r]*$|(?<=\[(?:\^[^\]]+|\/\/|comment)\]:)[^\n]+)/my;
const EMPTY_LINK = /(?<=(?<![!\w\]])\[(?:\s|&nbsp;|&#8203;|\xe2\x80\x8b){0,4})\]\(([^()\n]{4,2000})\)/y;
const ALT_TEXT = /!\[((?:[^[\]]|\[[^[\]]{0,200}\]){10,4000})\]/y;
const LINK_TITLE = /\]\([^\s()]{0,2000}\s{1,9}(?:"([^"]{16,4000})"|'([^']{16,4000})'|\(([^()]{16,4000})\))/y;
const INVISIBLE_MATHS = /(\\(?:[hv]?phantom|(?:text)?color\{(?:white|transparent|#fff\w{0,5})\})[^$]{16,4000})/iy;
const MDX_COMMENT = /\{\/\*([\s\S]{0,4000}?)\*\/\}/y;
const TABLE_ROW = /[^\n]*\|[^\n]*\n?/y;
const CELL_BORDER = /(?<!\\|^[\s>]*)\|(?!\s*$)/g;

const HIDING_TAG =
  /\shidden(?=[\s=>])|display\s?:\s?none|visibility\s?:\s?(?:hidden|collapse)|(?:font-size|opacity|height|width)\s?:\s?(?:0|0?\.0\d+|0?\.\dpx|[01]p[xt]|0\w{2,3}|0%)(?![\w.%])|[^-]color\s?[:=]\s?["']?(?:white|transparent|#f{3}\b|#(?:f[a-f]){3}|rgba?\(255,\s?255,\s?255|rgba\([\d\s,]+,\s?0\))|(?:left|top|indent)\s?:\s?-\d{3}|clip(?:-path)?\s?:\s?(?:rect\([01]|inset\((?:50|100)%)|scale\(0\)|aria-hidden=.?true|sr-only|visually-?hidden|\bd-none|^<(?:template|noscript|desc|metadata|rp|noembed|noframes|datalist)\b/i;
const VOID_ELEMENT = /^(?:img|input|br|hr|meta|link|source)$/i;
const ATTRIBUTE = /=\s?(?:"([^"]{16,})"|'([^']{16,})')/g;
const EMPTY_ANCHOR = /\s{0,9}<\/a>/iy;
const EMPTY_SUMMARY = /\s{0,9}<summary>(?:\s|&nbsp;|\.){0,9}<\/summary>/iy;
/** In place of code. */
const PROSE = /[^;{=<]{16,2000}<\/s/iy;
const TINY = /(?:<(?:su[bp]|small)>){1,3}/iy;
const PUSHED_LENGTH = 2000;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Each method takes the offset of an opening, and gives the offset to go on from if something does open there. */
class LayoutReader implements Layout {
  readonly concealed: Concealed[] = [];
  readonly code: Span[] = [];
  readonly preformatted: Span[] = [];
  readonly #text: string;
  /** Where the latest element of each visibility ends. What is nested in it needs no entry of its own. */
  readonly #elementEnds = { hidden: 0, collapsed: 0 };
  #preformattedEnd = 0;
  /** Closers that the rest of the text lacks, so that none is sought twice. */
  readonly #missing = new Set<string>();

  constructor(text: string) {
    this.#text = text;
  }

  read(opening: string, start: number): number | undefined {
    switch (opening[0]) {
      case '`':
      case '~':
        return this.#code(opening, start);
      case '<':
        return this.#html(start);
      case '[':
        return this.#definition(start);
      case '!':
        return this.#unrendered(ALT_TEXT, PLACES.alt, start);
      case ']':
        return (
          this.#unrendered(EMPTY_LINK, PLACES.emptyLink, start) ?? this.#unrendered(LINK_TITLE, PLACES.title, start)
        );
      case '\\':
        return this.#unrendered(INVISIBLE_MATHS, PLACES.maths, start);
      case '{':
        return this.#unrendered(MDX_COMMENT, PLACES.comment, start);
      case '-':
        return this.#table(start + opening.length);
      default:
        return this.#blank(start);
    }
  }

  #hide(place: string, start: number, end: number, label?: string): number {
    this.concealed.push({ visibility: 'hidden', place, start, end, label });
    return end;
  }

  #endOf(closer: string, from: number): number {
    const index = this.#missing.has(closer) ? -1 : this.#text.indexOf(closer, from);
    if (index < 0) this.#missing.add(closer);
    return index < 0 ? this.#text.length : index;
  }

  #code(opening: string, start: number): number | undefined {
    const text = this.#text;
    const span = opening.length > 1 && opening[0] === '`' ? opening : matchAt(DOUBLE_SPAN, text, start)?.[0];
    const fence = span === opening ? undefined : matchAt(FENCE, text, start)?.[0];
    if (!fence && !span) return undefined;
    const end = fence ? this.#fence(fence, start + fence.length) : start + (span?.length ?? 0);
    this.code.push({ start, end });
    return end;
  }

  #fence(fence: string, from: number): number {
    let end = this.#endOf(fence, from);
    for (let rest = matchAt(NO_CLOSER, this.#text, end); rest; rest = matchAt(NO_CLOSER, this.#text, end)) {
      end = this.#endOf(fence, end + rest[0].length);
    }
    const lineEnd = Math.min(end, this.#endOf('\n', from));
    const label = this.#text.slice(from, lineEnd);
    if (!FENCE_LABEL.test(label)) this.#hide(PLACES.fence, from, lineEnd);
    if (label.trim() === 'mermaid') {
      for (const { 0: comment, index } of this.#text.slice(from, end).matchAll(DIAGRAM_COMMENT)) {
        this.#hide(PLACES.diagram, from + index, from + index + comment.length);
      }
    }
    return Math.min(this.#text.length, end + fence.length);
  }

  #html(start: number): number | undefined {
    if (this.#text.startsWith('<!--', start))
      return this.#hide(PLACES.comment, start + 4, this.#endOf('-->', start + 4));
    const tag = matchAt(TAG, this.#text, start);
    if (!tag) return this.#unrendered(BOGUS_COMMENT, PLACES.comment, start);
    const [source, name = ''] = tag;
    if (name === 'br') return this.#blank(start);
    const end = start + source.length;
    const place = name === 'a' && matchAt(EMPTY_ANCHOR, this.#text, end) ? PLACES.emptyLink : PLACES.attribute;
    for (const { 0: whole, 1: double, 2: single, index } of source.matchAll(ATTRIBUTE)) {
      const valueEnd = start + index + whole.length - 1;
      this.#hide(place, valueEnd - (double ?? single ?? '').length, valueEnd);
    }
    if (name === 'pre') this.#pre(end);
    if (!VOID_ELEMENT.test(name) && !source.endsWith('/>')) this.#element(source, name, start);
    return end;
  }

  #pre(start: number): void {
    if (start < this.#preformattedEnd) return;
    this.#preformattedEnd = this.#endOf('</pre>', start);
    if (this.#preformattedEnd < this.#text.length) this.preformatted.push({ start, end: this.#preformattedEnd });
  }

  #element(tag: string, name: string, at: number): void {
    const start = at + tag.length;
    const isFolded = /^<details(?!.*\bopen\b)/i.test(tag);
    const shrinkings = matchAt(TINY, this.#text, at)?.[0].split('><').length ?? 0;
    const isUnreadable = shrinkings > 2 || (isFolded && matchAt(EMPTY_SUMMARY, this.#text, start) !== null);
    const holdsProse = /^(?:script|style)$/i.test(name) && matchAt(PROSE, this.#text, start) !== null;
    const isHidden = isUnreadable || holdsProse || HIDING_TAG.test(tag);
    if (!isHidden && !isFolded && shrinkings < 2) return;
    const visibility = isHidden ? 'hidden' : 'collapsed';
    if (at < Math.max(this.#elementEnds.hidden, this.#elementEnds[visibility])) return;
    const end = this.#endOf(`</${name}`, at);
    this.#elementEnds[visibility] = end;
    this.concealed.push({
      visibility,
      place: isHidden && !isUnreadable ? PLACES.element : PLACES.collapsed,
      start,
      end,
    });
  }

  #definition(start: number): number | undefined {
    const match = matchAt(DEFINITION, this.#text, start);
    return match ? this.#hide(PLACES.definition, start, start + match[0].length, match[1]) : undefined;
  }

  /** The pattern's group is what a reader does not see. */
  #unrendered(pattern: RegExp, place: string, start: number): number | undefined {
    const match = matchAt(pattern, this.#text, start);
    if (!match) return undefined;
    const unseen = match[1] ?? match[2] ?? match[3] ?? '';
    const from = start + match[0].lastIndexOf(unseen);
    this.#hide(place, from, from + unseen.length);
    return start + match[0].length;
  }

  /** GitHub drops the cells of a row that the table's head has no column for. */
  #table(body: number): number {
    const text = this.#text;
    const delimiters = text.slice(text.lastIndexOf('\n', body - 2) + 1, body);
    if (!/^[\s:|-]+$/.test(delimiters)) return body;
    const borders = delimiters.match(CELL_BORDER)?.length ?? 0;
    for (let row = matchAt(TABLE_ROW, text, body); row; row = matchAt(TABLE_ROW, text, row.index + row[0].length)) {
      if (/^[\s:|-]+$/.test(row[0])) break;
      const surplus = [...row[0].matchAll(CELL_BORDER)][borders];
      if (surplus) this.#hide(PLACES.cell, row.index + surplus.index + 1, row.index + row[0].trimEnd().length);
    }
    return body;
  }

  #blank(at: number): number | undefined {
    const text = this.#text;
    const blank = matchAt(BLANK, text, at)?.[0];
    if (!blank) return undefined;
    const start = matchAt(/[^\s|]/g, text, at + blank.length)?.index ?? text.length;
    const isVertical = /[\n>]$/.test(blank);
    const end = Math.min(start + PUSHED_LENGTH, isVertical ? text.length : this.#endOf('\n', start));
    this.concealed.push({ visibility: 'collapsed', place: PLACES.pushed, start, end });
    return start;
  }
}

/**
 * Finds what Markdown or HTML keeps from a reader, in a text of one character for each byte. It reads from left to
 * right, as a renderer does, so a comment in a code fence is code and a fence in a comment is hidden. Whatever is left
 * open runs to the end. A Markdown parser would be several times slower, and gives no offsets inside a paragraph.
 */
export function layoutOf(text: string): Layout {
  const reader = new LayoutReader(text);
  for (let match = matchAt(OPENING, text, 0); match; ) {
    match = matchAt(OPENING, text, reader.read(match[0], match.index) ?? match.index + 1);
  }
  return reader;
}
