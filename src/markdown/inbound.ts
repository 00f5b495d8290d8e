import type { Token } from 'markdown-it';
import { maskSecrets } from '../scan/secrets.ts';
import { fence } from '../text/fence.ts';
import { FOOTNOTE_LABEL } from './footnotes.ts';
import { Page, TooDeep } from './page.ts';
import { renderHtml } from './parser.ts';
import { MAX_INPUT_LENGTH, type TextPolicy } from './policy.ts';
import { printable } from './tidy.ts';
import { parseWithEveryTable, takeUnrendered } from './unrendered.ts';
import { cut } from './writer.ts';

export interface Inbound {
  /**
   * What a reader sees on GitHub, as text with light Markdown for headings, lists, tables and code. It also keeps what
   * a report makes no sense without: a link's target, and a tag used as a word, such as `<u8>`.
   */
  visible: string;
  /** What the source holds besides: comments, attributes, link targets, definitions, invisible characters. */
  hidden: string;
  /** False if the text was too long or tangled to tell. What was in doubt is then counted as hidden. */
  complete: boolean;
}

const INVISIBLE_RUN = /[\p{Cf}\p{Default_Ignorable_Code_Point}]+/gu;
const FOOTNOTE_REFERENCE = /\[\^[^\][\s]+\]/g;
/** Nothing before the first of these can be hidden. */
const MAY_HIDE = /[<[|&\\]|```|~~~/;

function footnoteReferences(tokens: readonly Token[]): Set<string> {
  const inlines = tokens.flatMap(({ type, children }) => (type === 'inline' ? (children ?? []) : []));
  const texts = inlines.filter(({ type }) => type === 'text');
  return new Set(texts.flatMap(({ content }) => content.toLowerCase().match(FOOTNOTE_REFERENCE) ?? []));
}

/** A footnote shows at the end of the page, if it is the first with its label and something visible refers to it. */
function readFootnotes(tokens: readonly Token[], visible: string, nested: boolean): Inbound[] {
  const footnotes = tokens.filter(({ type }) => type === 'footnote');
  if (footnotes.length === 0) return [];
  const referred = footnoteReferences(tokens);
  const shown = new Set(visible.toLowerCase().match(FOOTNOTE_REFERENCE));
  return footnotes.map(({ content }) => {
    const [opening = '', label = ''] = FOOTNOTE_LABEL.exec(content) ?? [];
    const reference = `[^${label.toLowerCase()}]`;
    if (nested || !shown.has(reference) || !referred.delete(reference)) {
      return { visible: '', hidden: content, complete: true };
    }
    const note = read(content.slice(opening.length).trimStart(), true);
    return { ...note, visible: `${opening} ${note.visible}` };
  });
}

function readCautiously(markdown: string): Inbound {
  const doubt = MAY_HIDE.exec(markdown)?.index ?? markdown.length;
  const end = Math.min(doubt, MAX_INPUT_LENGTH);
  return { visible: markdown.slice(0, end), hidden: markdown.slice(end), complete: end === markdown.length };
}

const joined = (texts: readonly string[], separator: string): string =>
  texts.filter((text) => text.trim() !== '').join(separator);

function read(markdown: string, nested: boolean): Inbound {
  const lines = markdown.split(/\r\n?|\n/);
  const tokens = markdown.length > MAX_INPUT_LENGTH ? undefined : parseWithEveryTable(lines);
  if (!tokens) return readCautiously(markdown);
  const unrendered = takeUnrendered(tokens, lines);
  try {
    const { visible, hidden } = new Page(renderHtml(tokens.filter(({ type }) => type !== 'footnote')));
    const notes = readFootnotes(tokens, visible, nested);
    return {
      visible: joined([visible, ...notes.map((note) => note.visible)], '\n\n'),
      hidden: joined([...hidden, ...unrendered, ...notes.map((note) => note.hidden)], '\n'),
      complete: notes.every((note) => note.complete),
    };
  } catch (error) {
    if (error instanceof TooDeep) return readCautiously(markdown);
    throw error;
  }
}

/** Splits a stranger's Markdown into what a reader sees and what is hidden. */
export function readInbound(markdown: string): Inbound {
  // Invisible characters go last: one inside `-->` keeps a comment open.
  const { visible, hidden, complete } = read(markdown.replace(/^\ufeff/, ''), false);
  const stripped = visible.split('\n').filter((line) => printable(line) !== line);
  const invisible = stripped.map((line) => line.match(INVISIBLE_RUN)?.join('') ?? '');
  return { visible: printable(visible).trimEnd(), hidden: [hidden, ...invisible].filter(Boolean).join('\n'), complete };
}

export interface InboundMessage {
  text: string;
  author: string;
  /** Such as `reporter` or `maintainer`. */
  role: string;
  /** What the text is; `Comment` by default. */
  kind?: string | undefined;
  date?: string | undefined;
}

export interface QuoteOptions extends Pick<TextPolicy, 'secrets'> {
  maxLength?: number | undefined;
}

const headingWords = (text: string): string =>
  printable(text)
    .replace(/[^\p{L}\p{N}#:./[\]_+-]+/gu, ' ')
    .slice(0, 100);

/** A stranger's text for a model to read: only what a reader sees, secrets masked, in a fence that it cannot close. */
export function quoteInbound(message: InboundMessage, { secrets, maxLength = 20_000 }: QuoteOptions = {}): string {
  const { text, author, role, kind = 'Comment', date } = message;
  const { visible, hidden, complete } = readInbound(text);
  const masked = maskSecrets(visible, secrets);
  const kept = cut(masked, maxLength);
  const when = date === undefined ? '' : `, ${headingWords(date)}`;
  const heading = `### ${headingWords(kind)} by ${headingWords(author)} (${headingWords(role)})${when}`;
  const removed = hidden.includes('<!--') ? '\n[hidden comments removed]' : '';
  const note = complete && kept === masked ? '' : '\n\nOnly the start of this text is shown.';
  return `${heading}\n\n${fence(kept + removed, 'text')}${note}`;
}
