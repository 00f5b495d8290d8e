import type { Token } from 'markdown-it';
import { scriptMarks } from './scripts.ts';
import { isRenderedTag, pairTags, type Tag } from './tag-words.ts';
import { codeNode, type Inline, plainText, textNode } from './tree.ts';

const TAG = /^<(\/?)([a-z][a-z0-9-]*)/i;
const BLOCK_TAG =
  /^(?:blockquote|caption|center|d[dlt]|details|div|figcaption|figure|h[1-6r]|li|[ou]l|p|pre|summary|table|t[dhr]|tbody|tfoot|thead|video)$/;
/** Without these tags, the text between them would say something else. */
const MEANINGFUL_TAG = /^(?:su[bp]|del|s|strike|q|code)$/;

function tagOf({ type, content }: Token): Tag | undefined {
  const [, slash, name] = (type === 'html_inline' && TAG.exec(content)) || [];
  return name === undefined ? undefined : { name: name.toLowerCase(), closes: slash === '/' };
}

/** For each tag of a run that has a partner, the partner's index. */
export function partnersOf(tokens: readonly Token[]): Map<number, number> {
  return pairTags(tokens.map(tagOf).entries());
}

/** Whether a tag with no partner is named in a sentence, as in "wrap it in a <table> element" or `List<B>`. */
function isNamedInProse(tokens: readonly Token[], index: number): boolean {
  const textAt = (at: number): string => (tokens[at]?.type === 'text' ? tokens[at].content : '');
  const [before, tag, after] = [textAt(index - 1), tokens[index]?.content ?? '', textAt(index + 1)];
  if (!/^<\/?\w+>$/.test(tag)) return false;
  if (/\w$/.test(before)) return /[A-Z]/.test(tag);
  return /\S.$/.test(before) ? !tag.startsWith('</') || /\S/.test(after) : /^ \p{Ll}/u.test(after);
}

/** Formatting tags and comments go. Any other tag stays as text, since it is mostly meant so, as in `List<String>`. */
export function readTag(tokens: readonly Token[], index: number, isPaired: boolean): Inline {
  const token = tokens[index] as Token;
  const name = tagOf(token)?.name;
  if (name === undefined) return textNode('');
  if (name === 'br') return { type: 'break', hard: true };
  if (!isPaired && isNamedInProse(tokens, index)) return textNode(token.content);
  if (BLOCK_TAG.test(name)) return textNode(' ');
  return textNode(isRenderedTag(name) ? '' : token.content);
}

/** The tag's name, if it opens an element whose meaning must be kept. */
export function meaningfulTag(token: Token): string | undefined {
  const tag = tagOf(token);
  return tag && !tag.closes && MEANINGFUL_TAG.test(tag.name) ? tag.name : undefined;
}

/** What such an element says, without HTML. `before` is the text that it follows. */
export function withMeaning(name: string, before: string, children: Inline[]): Inline[] {
  const text = plainText(children);
  if (name === 'q') return [textNode('"'), ...children, textNode('"')];
  if (name === 'code') return children.every(({ type }) => type === 'text') ? [codeNode(text)] : children;
  if (name !== 'sup' && name !== 'sub') return [{ type: 'styled', delimiter: '~~', children }];
  const [open, close] = scriptMarks(name, before, text);
  return [textNode(open), ...children, textNode(close)];
}
