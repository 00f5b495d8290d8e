/** Where a place in a workflow stands, told from indentation alone. */

import type { Hunk } from '../../../../git/change.ts';
import { HUNK_BREAK } from '../../patch/sides.ts';

/** What can part two words: white space, its YAML escapes, and a line's continuation. */
const GAP = String.raw`(?:\s|\\[nrt\s])`;

/** A pattern in which `~` stands for one such gap. */
export function spaced(...forms: RegExp[]): RegExp {
  return new RegExp(forms.map(({ source }) => source.replaceAll('~', GAP)).join('|'), 'g');
}

export const has = (text: string, sign: RegExp): boolean => text.search(sign) >= 0;

export const usesVariable = (text: string, name: string): boolean =>
  new RegExp(String.raw`\$(?:env:|\{)?${name}\b`).test(text);

/** Aliases, tags, quotes that run over a line's end, and bare carriage returns. */
const MISLEADING =
  /[:,[{-]\s+[*&!][\w!-]+(?:\s*[\n,\]}#]| ["'|>{[$])|[[{,]\*\w|\n *(?:- +)?[*&]\w+ ?:|:(?<=[\n{,][ -]*["']?[\w-]+["']?:)\s+(?:"(?:[^"\\\n]|\\.)*\\?|'(?:[^'\n]|'')*)\n|\r(?!\n)/;
const KEY = /^ *(?:- +)?([\w-]+):(?:\s+|$)(?:#.*)?(.*)/s;

/** The new side of a patch's hunks. */
export function shownBy(hunks: readonly Hunk[]): string {
  const rows: string[] = [];
  for (const { lines } of hunks) {
    if (rows.length > 0) rows.push(HUNK_BREAK);
    lines.forEach((line) => {
      if (line[0] !== '-') rows.push(line.slice(1));
    });
  }
  return rows.join('\n');
}

interface Key {
  name: string;
  /** What follows it on its line. */
  value: string;
}

const depthOf = (row: string): number => row.search(/[^\s-]/);
const isFiller = (row: string): boolean => /^\s*(?:#|$)/.test(row);

function keyOf(row: string): Key | undefined {
  const [, name, value = ''] = KEY.exec(row) ?? [];
  return name === undefined ? undefined : { name, value: value.trim() };
}

interface Row {
  text: string;
  start: number;
}

const looksUp = new Map<number, RegExp>();

/** Looks back for the nearest row that is less deep, or the start of the hunk. A pattern does so far faster than a loop. */
function lookUpFrom(depth: number): RegExp {
  const pattern = looksUp.get(depth) ?? new RegExp(String.raw`(?<=\n([ -]{0,${depth - 1}}[^\s#-][^]*?))`, 'y');
  looksUp.set(depth, pattern);
  return pattern;
}

/** A workflow, or the hunks of one, in lower case. */
export class Layout {
  readonly text: string;
  /** For each depth, the last answer. Places are asked for in order, so the text is walked once. */
  readonly #above = new Map<number, { from: number; found: Row | undefined }>();
  #isPlain: boolean | undefined;

  constructor(written: string) {
    this.text = `\n${written.toLowerCase()}\n`;
  }

  /** Whether indentation can be trusted to show the structure. */
  get isPlain(): boolean {
    this.#isPlain ??= !MISLEADING.test(this.text);
    return this.#isPlain;
  }

  #startOf(at: number): number {
    return this.text.lastIndexOf('\n', at - 1) + 1;
  }

  #rowAt(at: number): string {
    return this.text.slice(this.#startOf(at), this.text.indexOf('\n', at));
  }

  #rowAbove({ text, start }: Row): Row | undefined {
    const depth = depthOf(text);
    if (depth <= 0) return undefined;
    const last = this.#above.get(depth);
    const known = last && last.from <= start ? last : { from: 1, found: undefined };
    const stretch = this.text.slice(known.from - 1, start);
    const pattern = lookUpFrom(depth);
    pattern.lastIndex = stretch.length;
    const length = pattern.exec(stretch)?.[1]?.length;
    const found = length === undefined ? known.found : { text: this.#rowAt(start - length), start: start - length };
    this.#above.set(depth, { from: start, found });
    return found?.text === HUNK_BREAK ? undefined : found;
  }

  /** The rows that hold a place, outermost first. The search ends at the top, or at the start of the hunk. */
  #holders(at: number): [Row, ...Row[]] {
    const rows: [Row, ...Row[]] = [{ text: this.#rowAt(at), start: this.#startOf(at) }];
    for (let row = this.#rowAbove(rows[0]); row; row = this.#rowAbove(row)) rows.unshift(row);
    return rows;
  }

  /**
   * The keys above a place, outermost first, down to the one whose value it is in.
   * Nothing if they are not plainly written, or not in sight.
   */
  keysAt(at: number): Key[] | undefined {
    if (!this.isPlain) return undefined;
    const keys: Key[] = [];
    for (const row of this.#holders(at)) {
      const key = keyOf(row.text);
      if (!key || /^[{[&*!]/.test(key.value)) return undefined;
      keys.push(key);
      if (key.value !== '') return keys;
    }
    return undefined;
  }

  /** True for a place inside a value that lies too deep to be the list of triggers. */
  isInStep(at: number): boolean {
    const holders = this.#holders(at).map(({ text }) => text);
    if (/^ *- \w+\s*$/.test(this.#rowAt(at))) return false;
    return depthOf(holders[0] as string) > 4 || (holders.includes('    steps:') && this.isPlain);
  }

  /** False in a hunk whose outermost rows, beside those that hold this place, may be lines of a script. */
  isAmongKeys(at: number): boolean {
    const depth = depthOf(this.#holders(at)[0].text);
    if (depth === 0) return true;
    const stretch = this.text.slice(this.text.lastIndexOf(HUNK_BREAK, at) + 1, this.#endBelow(depth, at));
    return stretch.split('\n').every((row) => depthOf(row) !== depth || isFiller(row) || KEY.test(row));
  }

  /** Where the next row starts that is less deep, or the hunk ends. */
  #endBelow(depth: number, at: number): number {
    const next = new RegExp(String.raw`\n[ -]{0,${depth - 1}}[^\s#-]`, 'g');
    next.lastIndex = at;
    return next.exec(this.text)?.index ?? this.text.length;
  }

  /** The shell command at a place. Where YAML may join rows, it is the whole value, from its key on. */
  commandAt(at: number): string {
    const holders = this.#holders(at);
    const first = holders.findIndex(({ text }) => keyOf(text)?.value !== '');
    const holder = holders.at(first) as Row;
    const key = keyOf(holder.text);
    const isUnseen = !key && first === 0 && depthOf(holder.text) > 0 && !/^[\s-]*["'{[?:&!]/.test(holder.text);
    if (isUnseen || key?.value.startsWith('|')) return this.#withContinuations(at);
    return this.#blockOf(key ? holder : (holders[Math.max(0, first - 1)] as Row), at);
  }

  /** What follows a place in its script. */
  scriptAfter(at: number): string {
    const holder = this.#holders(at).find(({ text }) => keyOf(text)?.value !== '');
    return this.text.slice(at, this.#endBelow(holder && keyOf(holder.text) ? depthOf(holder.text) + 1 : 1, at));
  }

  #blockOf({ text, start }: Row, at: number): string {
    const depth = depthOf(text);
    const next = new RegExp(String.raw`\n(?:\0|[ -]{0,${Math.max(0, depth)}}[\w-]+:\s)`, 'g');
    next.lastIndex = at;
    return this.text.slice(start, next.exec(this.text)?.index).trim();
  }

  #withContinuations(at: number): string {
    const continues = (end: number): boolean => /[^:\s]\s*[\\|]\r?$/.test(this.text.slice(Math.max(0, end - 40), end));
    let [start, end] = [this.#startOf(at), this.text.indexOf('\n', at)];
    while (start > 1 && continues(start - 1)) start = this.#startOf(start - 1);
    while (end < this.text.length - 1 && continues(end)) end = this.text.indexOf('\n', end + 1);
    return this.text.slice(start, end).trim();
  }

  /** Whether some match passes a test. Past a number of them, parsing is cheaper than looking at each. */
  some(sign: RegExp, test: (at: number) => boolean): boolean {
    for (let seen = 1, from = 0; ; seen++) {
      sign.lastIndex = from;
      const match = sign.exec(this.text);
      if (!match) return false;
      from = sign.lastIndex;
      if (seen > 100 || test(match.index)) return true;
    }
  }
}
