import { firstFrom } from '../text/sorted.ts';
import type { Node } from './yaml.ts';

interface Line {
  start: number;
  line: number;
  /** With its continuations joined. A finding's fingerprint is made from it. */
  evidence: string;
}

/** The lines of a script as a finding shows them. */
export class ScriptLines {
  readonly #lines: Line[] = [];

  constructor(script: Node) {
    let start = 0;
    let continues = false;
    for (const [row, text] of script.text.split('\n').entries()) {
      const piece = text.replace(/\\$/, '').trim();
      const last = continues ? this.#lines.at(-1) : undefined;
      if (last) last.evidence += ` ${piece}`;
      else this.#lines.push({ start, line: script.lineOfRow(row), evidence: piece });
      continues = /[\\|]$/.test(text) && piece[0] !== '#';
      start += text.length + 1;
    }
  }

  around(offset: number): Omit<Line, 'start'> {
    const { line, evidence } = this.#lines[
      Math.max(0, firstFrom(this.#lines, offset + 1, ({ start }) => start) - 1)
    ] as Line;
    return { line, evidence };
  }
}
