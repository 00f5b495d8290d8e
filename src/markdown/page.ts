import { decodeHTML } from 'entities';
import { Parser } from 'htmlparser2';
import { fence } from '../text/fence.ts';
import { READABLE_ADDRESS } from './links.ts';
import { scriptMarks } from './scripts.ts';
import { escapeTagWords, isConcealingTag, isRenderedTag } from './tag-words.ts';

/** @limit HTML elements inside one another, in Markdown that is read | The text is incomplete. */
const MAX_DEPTH = 256;
/**
 * A reader sees a link's target only by pointing at it, so it must not have room for a hidden paragraph.
 * @limit Characters of a link's target that a model reads | The target is cut, with a mark.
 */
const MAX_TARGET_LENGTH = 200;
const REMOVED = '[hidden text removed]';
/** GitHub shows these tags as text. */
const FILTERED_TAG = /<(?=\/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>])/gi;
const CONCEALING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])/i;
const BLOCK_TAG = /^(?:p|div|h[1-6]|blockquote|pre|table|details|summary|dl|hr|figure)$/;
const STRUCK_TAG = /^(?:del|s|strike)$/;
const LINE_TAG = /^(?:li|tr|dt|dd|br|ul|ol)$/;
/** Markup that says nothing. */
const BARE_TAG =
  /<\/?(?:[abipsu]|blockquote|br|code|del|details|div|em|h[1-6r]|kbd|li|[ou]l|pre|span|strong|su[bp]|summary|table|tbody|t[dhr]|thead)(?: style="text-align:(?:left|center|right)"| start="\d+")?>/g;
const INVISIBLE_FORMULA = /\\[hv]?phantom\s?\{[^{}]*\}/g;

export class TooDeep extends Error {}

interface Element {
  name: string;
  concealed: boolean;
  quoted: boolean;
  /** The number of the next item, in a numbered list. */
  next?: number;
  /** How many pieces were shown before it opened. */
  start: number;
  href: string | undefined;
}

/** Reads rendered HTML as a browser shows it: as text, with a few marks that keep its structure. */
export class Page {
  readonly hidden: string[];
  readonly #html: string;
  readonly #parser: Parser;
  readonly #open: Element[] = [];
  readonly #shown: string[] = [];
  #readTo = 0;
  #pendingBreaks = 0;
  #pendingMark = '';
  #code: { depth: number; text: string } | undefined;

  constructor(html: string) {
    const { html: escaped, words } = escapeTagWords(html.replace(FILTERED_TAG, '&lt;'));
    this.#html = escaped;
    this.hidden = words;
    this.#parser = new Parser(
      {
        onopentag: (name, attributes) => this.#enter(name, attributes),
        onclosetag: () => this.#leave(),
        oncomment: (text) => this.#markComment(text),
        ontext: (text) => this.#read(text),
      },
      { decodeEntities: false },
    );
    this.#parser.end(this.#html);
    this.#skipTo(this.#html.length);
  }

  get visible(): string {
    return this.#shown.join('');
  }

  /** Whatever lies between two pieces of text is markup: comments, attributes, a tag that never ends. */
  #skipTo(index: number): void {
    const markup = this.#html.slice(this.#readTo, index).replace(BARE_TAG, '');
    if (markup.trim() !== '') this.hidden.push(decodeHTML(markup));
  }

  #read(source: string): void {
    this.#skipTo(this.#parser.startIndex);
    this.#readTo = this.#parser.endIndex + 1;
    const text = decodeHTML(source);
    if (this.#open.at(-1)?.concealed) this.hidden.push(text);
    else if (this.#code) this.#code.text += text;
    else if (text !== '\n' || this.#open.at(-1)?.name !== 'tr') {
      for (const [formula] of text.matchAll(INVISIBLE_FORMULA)) this.hidden.push(formula);
      this.#showLines(text.replace(INVISIBLE_FORMULA, ''));
    }
  }

  #showLines(text: string): void {
    for (const [index, line] of text.split('\n').entries()) {
      if (index > 0) this.#break(1);
      this.#show(this.#pendingBreaks > 0 || this.#shown.length === 0 ? line.trimStart() : line);
    }
  }

  #show(text: string): void {
    if (text === '') return;
    const breaks = this.#shown.length === 0 ? '' : '\n'.repeat(this.#pendingBreaks);
    // Every line of a quote is marked, or its later lines would pass for the author's own words.
    const quote = this.#open.at(-1)?.quoted ? '> ' : '';
    const lead = breaks && !this.#pendingMark.includes('>') ? quote : '';
    this.#shown.push(breaks + lead + this.#pendingMark + (quote ? text.replaceAll('\n', `\n${quote}`) : text));
    this.#pendingBreaks = 0;
    this.#pendingMark = '';
  }

  #break(lines: number): void {
    if (this.#code) return;
    this.#pendingBreaks = Math.max(this.#pendingBreaks, lines);
  }

  #breakAround(name: string): void {
    if (BLOCK_TAG.test(name)) this.#break(2);
    else if (LINE_TAG.test(name)) this.#break(1);
  }

  #markOf(name: string, parent: Element | undefined): string {
    if (/^h[1-6]$/.test(name)) return `${'#'.repeat(Number(name[1]))} `;
    if (name === 'blockquote') return '> ';
    if (name === 'tr') return '|';
    if (name === 'td' || name === 'th') return ' ';
    if (name !== 'li') return '';
    const indent = '  '.repeat(this.#open.filter((element) => element.name === 'li').length);
    return `${this.#pendingMark === '' ? indent : ''}${parent?.next === undefined ? '-' : `${parent.next++}.`} `;
  }

  /** A comment in the middle of a sentence leaves a gap, which is marked. One between sentences or lines leaves none. */
  #markComment(text: string): void {
    const isInSentence = this.#pendingBreaks === 0 && /[^\s.!?:] $/.test(this.#shown.at(-1) ?? '');
    const goesOn = /^ ?[^\s<]/.test(this.#html.slice(this.#parser.endIndex + 1, this.#parser.endIndex + 3));
    if (isInSentence && goesOn && text.trim() !== '' && !this.#code && !this.#open.at(-1)?.concealed)
      this.#show(REMOVED);
  }

  #showTarget(target: string, start: number): void {
    const label = this.#shown.slice(start).join('').trim();
    if (label === '' || label === target || !READABLE_ADDRESS.test(target)) return;
    const [address = ''] = target.slice(0, MAX_TARGET_LENGTH).split(/\s/, 1);
    this.#show(` (${address}${address === target ? '' : '…'})`);
  }

  #markScript(tag: 'sup' | 'sub', start: number): void {
    const text = this.#shown.slice(start).join('');
    const [open, close] = scriptMarks(tag, text.startsWith('\n') ? '' : (this.#shown[start - 1] ?? ''), text);
    if (open !== '') this.#shown.splice(start, Number.POSITIVE_INFINITY, open + text + close);
  }

  #enter(name: string, attributes: Record<string, string>): void {
    if (this.#open.length >= MAX_DEPTH) throw new TooDeep();
    const parent = this.#open.at(-1);
    const conceals = isConcealingTag(name) || 'hidden' in attributes || CONCEALING_STYLE.test(attributes.style ?? '');
    const concealed = conceals || (parent?.concealed ?? false);
    if (conceals && !parent?.concealed && !this.#code) this.#show(isConcealingTag(name) ? `<${name} …>` : REMOVED);
    if (!concealed && !this.#code) {
      // Its attributes are hidden text, but `<Button onClick="…">` should not vanish without a trace.
      if (!isRenderedTag(name) && Object.keys(attributes).length > 0) this.#show(`<${name.slice(0, 32)} …>`);
      if (STRUCK_TAG.test(name)) this.#show('~~');
      this.#breakAround(name);
      this.#pendingMark += this.#markOf(name, parent);
      if (name === 'img') this.#show('[image]');
      if (name === 'pre' || name === 'code') this.#code = { depth: this.#open.length, text: '' };
    }
    const quoted = name === 'blockquote' || (parent?.quoted ?? false);
    const element = { name, concealed, quoted, start: this.#shown.length, href: attributes.href };
    this.#open.push(name === 'ol' ? { ...element, next: Number(attributes.start) || 1 } : element);
  }

  #leave(): void {
    const { name = '', concealed, start = 0, href } = this.#open.pop() ?? {};
    if (this.#code?.depth === this.#open.length) {
      const { text } = this.#code;
      this.#code = undefined;
      this.#show(name === 'pre' ? fence(text) : `\`${text}\``);
    }
    if (concealed || this.#code) return;
    if (name === 'a' && href) this.#showTarget(decodeHTML(href), start);
    if (name === 'sup' || name === 'sub') this.#markScript(name, start);
    if (STRUCK_TAG.test(name)) this.#show('~~');
    if (name === 'td' || name === 'th') this.#show(' |');
    else this.#breakAround(name);
    if (name === 'li' || BLOCK_TAG.test(name)) this.#pendingMark = '';
  }
}
