import { isErrorLine, isFrame } from './logs.ts';

/** A line that this many issues have, and at least one in a hundred, comes from a template. */
const FEWEST_REPEATS = 4;
const SMALLEST_SHARE = 0.01;

const HEADING = /^(?:#{1,6} .*|\*\*[^*]{1,120}\*\*:?)$/;
/** A form's pledges are in the first person; a list of things to do is not. */
const PLEDGE =
  /^[-*] \[[ x]\] +(?:yes\b|i\b|i'|my\b|this (?:is|issue|bug)\b|(?:check|search|read|follow|make sure|agree)\w*\b)/i;
const EMPTY_FIELD = /^_?(?:no response|n\/a|none)_?$/i;
/** Headings of the fields that say where a problem was seen, or what the reporter has agreed to, and not what it is. */
const SIDE_FIELD =
  /^(?!.*(?:describ|happen|reproduc|expect))(?=.{0,80}$).*(?:\bversions?\b|environment|system ?info|operating system|\bos\b|platform|\bbrowsers?\b|check ?list|prerequisites|preflight|validations?|code of conduct|existing issue|contribut|willing|^\W*terms\W*$)/i;

export interface Line {
  text: string;
  kind: 'prose' | 'code' | 'error' | 'frame';
  /** It stands in a field such as "Version". */
  isAside: boolean;
}

/** The same for a line's Markdown and for how it reads, ticked or not. */
const keyOf = (line: string): string =>
  line
    .toLowerCase()
    .replace(/\[[ x]\]|https?:\/\/\S+/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, '');

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/** The lines that a repository's forms and templates put into its issues, learned from those issues. */
export class Boilerplate {
  readonly #lines = new Set<string>();

  constructor(bodies: readonly string[]) {
    const counts = new Map<string, number>();
    const fewest = Math.max(FEWEST_REPEATS, bodies.length * SMALLEST_SHARE);
    for (const body of bodies) {
      for (const key of new Set(linesOf(body).map(keyOf))) counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    for (const [key, count] of counts) if (count >= fewest) this.#lines.add(key);
  }

  /** What the reporter wrote or pasted. Many issues can share an error or a frame, and it is substance all the same. */
  substanceOf(body: string): Line[] {
    const lines: Line[] = [];
    let [isFenced, isAside] = [false, false];
    for (const line of linesOf(body)) {
      const text = line.trim();
      const isFence = /^(?:`{3,}[^`]*|~{3,}.*)$/.test(text);
      if (isFence) isFenced = !isFenced;
      if (isFence || text === '') continue;
      const isCode = isFenced || /^(?: {4}|\t)/.test(line);
      const kind = isFrame(line) ? 'frame' : isErrorLine(line, isCode) ? 'error' : isCode ? 'code' : 'prose';
      if (!isCode && HEADING.test(text)) isAside = SIDE_FIELD.test(text);
      else if (kind === 'error' || kind === 'frame') lines.push({ text, kind, isAside: false });
      else if (!this.#isTemplate(text, isCode)) lines.push({ text, kind, isAside });
    }
    return lines;
  }

  #isTemplate(text: string, isCode: boolean): boolean {
    return !isCode && (this.#lines.has(keyOf(text)) || PLEDGE.test(text) || EMPTY_FIELD.test(text));
  }
}
