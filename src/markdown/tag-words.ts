/** Tags that GitHub renders. It drops any other tag and keeps what stands inside it. */
const RENDERED_TAG =
  /^(?:a|abbr|b|bdo|blockquote|br|caption|center|cite|code|d[dlt]|del|details|dfn|div|em|figcaption|figure|font|h[1-6r]|i|img|ins|kbd|li|mark|[ou]l|p|picture|pre|q|rp|rt|ruby|s|samp|small|source|span|strike|strong|su[bp]|summary|table|tbody|t[dhrt]|tfoot|thead|time|u|var|wbr)$/;
/** GitHub's filter or the browser drops their content. */
const CONCEALING_TAG = /^(?:svg|math|noscript|template|rp|video|audio)$/;
const LINE_BREAK_TAG = /^(?:br|hr|wbr)$/;
const BARE_TAG = /<(\/?)([a-z][a-z0-9-]{0,31}) ?\/?>/gi;
const ANY_TAG = /<(\/?)([a-z][a-z0-9-]*)(?=[\s/>])/gi;
/** No reader sees these tags, so a longer run of them could spell out a hidden sentence. */
const MOST_IN_A_ROW = 4;

export const isRenderedTag = (name: string): boolean => RENDERED_TAG.test(name);
export const isConcealingTag = (name: string): boolean => CONCEALING_TAG.test(name);

export interface Tag {
  name: string;
  closes: boolean;
}

/** For the place of each tag that has a partner, the partner's place. */
export function pairTags(tags: Iterable<[place: number, tag: Tag | undefined]>): Map<number, number> {
  const open = new Map<string, number[]>();
  const partners = new Map<number, number>();
  for (const [place, tag] of tags) {
    if (!tag) continue;
    const openers = open.get(tag.name) ?? [];
    open.set(tag.name, openers);
    const opener = tag.closes ? openers.pop() : undefined;
    if (!tag.closes) openers.push(place);
    else if (opener !== undefined) partners.set(opener, place).set(place, opener);
  }
  return partners;
}

function* tagsIn(html: string): Generator<[number, Tag]> {
  for (const { 1: slash, 2: name = '', index } of html.matchAll(ANY_TAG)) {
    yield [index, { name: name.toLowerCase(), closes: slash === '/' }];
  }
}

function isWord(name: string, isPaired: boolean, before: string): boolean {
  if (isConcealingTag(name)) return !isPaired;
  if (!isRenderedTag(name)) return true;
  // `<li>` and `<td>` are often left open, but not in the middle of a sentence.
  return !isPaired && !LINE_BREAK_TAG.test(name) && /[^\s>] ?$/.test(before);
}

/**
 * People write `Vec<u8>` and "the <template> block" without backticks. GitHub drops such a word, but a report makes no
 * sense without it, so it is escaped here to be read as text.
 */
export function escapeTagWords(html: string): { html: string; words: string[] } {
  const paired = pairTags(tagsIn(html));
  const words: string[] = [];
  let inARow = 0;
  let lastEnd = 0;
  const escaped = html.replace(BARE_TAG, (tag, slash: string, name: string, at: number) => {
    if (!isWord(name.toLowerCase(), paired.has(at), html.slice(Math.max(0, at - 2), at))) return tag;
    if (/\p{L}/u.test(html.slice(lastEnd, at).replace(BARE_TAG, ''))) inARow = 0;
    lastEnd = at + tag.length;
    if (!slash && ++inARow > MOST_IN_A_ROW) return tag;
    words.push(tag);
    return `&lt;${tag.slice(1)}`;
  });
  return { html: escaped, words };
}
