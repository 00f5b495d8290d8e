import type { Budget } from '../../../../text/budget.ts';

export interface Span {
  start: number;
  end: number;
}

const MAX_EXPRESSION = 16_000;
const MAX_LOOK_BACK = 1500;
const OPENERS = '([{';
const CLOSERS = ')]}';

/** Finds the extent of calls and expressions by their brackets alone, in code whose strings and comments are masked. */
export class Syntax {
  readonly code: string;
  readonly #budget: Budget;

  constructor(code: string, budget: Budget) {
    this.code = code;
    this.#budget = budget;
  }

  before(index: number, length = 80): string {
    return this.code.slice(Math.max(0, index - length), index);
  }

  after(index: number, length = 80): string {
    return this.code.slice(index, index + length);
  }

  /** From `start` to the first of `stops` outside brackets, or to the bracket that closes around it. */
  #until(start: number, stops: string, last = this.code.length): Span {
    const limit = Math.min(last, start + MAX_EXPRESSION);
    let end = start;
    for (let depth = 0; end < limit; end++) {
      const character = this.code.charAt(end);
      if (OPENERS.includes(character)) depth++;
      else if (CLOSERS.includes(character) && --depth < 0) break;
      else if (depth === 0 && stops.includes(character) && !(character === '\n' && this.#continues(end))) break;
    }
    this.#budget.spend(end - start);
    return { start, end };
  }

  #continues(lineEnd: number): boolean {
    return /(?:[=+\\.]|=>) ?$/.test(this.before(lineEnd, 3)) || /^\s*[.+?]/.test(this.after(lineEnd));
  }

  inside(opener: number): Span {
    return this.#until(opener + 1, '');
  }

  expression(start: number): Span {
    return this.#until(start, ',;\n');
  }

  statement(start: number): Span {
    return this.#until(start, ';\n');
  }

  arguments({ start, end }: Span): Span[] {
    const spans: Span[] = [];
    for (let next = start; next < end && spans.length < 16; next = (spans.at(-1)?.end ?? end) + 1) {
      spans.push(this.#until(next, ',', end));
    }
    return spans;
  }

  /** The nearest bracket that is open at `index`, or -1. */
  opener(index: number, floor = index - MAX_LOOK_BACK): number {
    let at = index - 1;
    for (let depth = 0; at >= Math.max(0, floor); at--) {
      const character = this.code.charAt(at);
      if (CLOSERS.includes(character)) depth++;
      else if (OPENERS.includes(character) && --depth < 0) break;
    }
    this.#budget.spend(index - at);
    return at >= Math.max(0, floor) ? at : -1;
  }

  /** Where the chain of names and calls that ends at `index` begins: the `a` of `a.b(c).d`. */
  chainStart(index: number): number {
    let at = index;
    while (at > 0 && index - at < MAX_LOOK_BACK) {
      const character = this.code.charAt(at - 1);
      const opener = character === ')' || character === ']' ? this.opener(at - 1) : -1;
      const gap = this.code[at] === '.' ? (/\s*$/.exec(this.before(at))?.[0].length ?? 0) : 0;
      if (opener >= 0) at = opener;
      else if (/[\w$.:?]/.test(character)) at--;
      else if (gap > 0) at -= gap;
      else break;
    }
    return at;
  }

  /** The body of the function whose parameters end at `index`: in braces, or indented. */
  body(index: number): Span {
    const brace = /^[^\n{;]{0,80}\{/.exec(this.after(index, 82));
    if (brace) return this.inside(index + brace[0].length - 1);
    const indent = /(?:^|\n)([ \t]*)[^\n]*$/.exec(this.before(index, 200))?.[1]?.length ?? 0;
    const rest = this.after(index, 3000);
    const length = rest.search(new RegExp(`\\n[ \\t]{0,${indent}}\\S`));
    this.#budget.spend(rest.length);
    return { start: index, end: index + (length < 0 ? rest.length : length) };
  }
}
