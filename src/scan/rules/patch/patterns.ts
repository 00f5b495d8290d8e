// In a short scan, compiling a pattern costs more than running it. These keep compiling to what a text calls for.

function holdsAny(text: string, words: readonly string[]): boolean {
  for (let at = 0; at < words.length; at++) if (text.includes(words[at] as string)) return true;
  return false;
}

/** A pattern that is tried, and so compiled, only on text that holds one of its words in any case. */
export class Screened {
  readonly #words: readonly string[];
  readonly pattern: RegExp;

  /** The words are in lower case with `|` between them, and every match must hold one. */
  constructor(words: string, pattern: RegExp) {
    this.#words = words.split('|');
    this.pattern = pattern;
  }

  admits(text: string): boolean {
    return holdsAny(text.toLowerCase(), this.#words);
  }

  search(text: string): number {
    return this.admits(text) ? text.search(this.pattern) : -1;
  }

  exec(text: string): RegExpExecArray | null {
    return this.admits(text) ? this.pattern.exec(text) : null;
  }

  test(text: string): boolean {
    return this.search(text) >= 0;
  }
}

export type Pattern = RegExp | Screened;

/** As `matchAll`, which makes a copy of the pattern at every call. The pattern must be global. */
export function matchesOf(pattern: Pattern, text: string): RegExpExecArray[] {
  if (pattern instanceof Screened) return pattern.admits(text) ? matchesOf(pattern.pattern, text) : [];
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match);
    if (pattern.lastIndex === match.index) pattern.lastIndex++;
  }
  return matches;
}

/** Gives a text one byte for each character, since a pattern is compiled anew for the first text with wider ones. */
export function narrowed(text: string): string {
  const narrow = text.replace(/[\u0100-\uffff]/g, (wide) => (wide.trim() ? '¿' : /./.test(wide) ? '\xa0' : '\r'));
  return Buffer.from(narrow, 'latin1').toString('latin1');
}
