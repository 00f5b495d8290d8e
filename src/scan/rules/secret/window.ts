import type { Budget } from '../../../text/budget.ts';
import type { Subject, TextMatch } from '../../rule.ts';

const BEHIND = 2048;
/** Holds an armoured 8,192-bit PGP key, the longest credential known. */
const AHEAD = 20 * 1024;

/** Looks for one kind of secret at each place where its anchor stands. */
export interface Finder {
  anchor: string;
  /** A cheap look at the bytes, for an anchor that ordinary code is full of. */
  screen?(bytes: Buffer, offset: number): boolean;
  find(window: Window): TextMatch | TextMatch[] | undefined;
  /** Its anchor is not also sought reversed and in ROT13. */
  plainOnly?: boolean;
  /** Where another finder is as sure of the same secret, that one names it. */
  yields?: boolean;
}

/** The text around the current anchor, one character a byte. Neighbouring anchors share one conversion. */
export class Window {
  text = '';
  /** The offset in the subject at which `text` starts. */
  base = 0;
  /** The anchor's index in `text`. */
  at = 0;
  readonly subject: Subject;
  readonly budget: Budget;

  constructor(subject: Subject, budget: Budget) {
    this.subject = subject;
    this.budget = budget;
  }

  /** Offsets must not decrease from call to call. */
  moveTo(offset: number): void {
    const { bytes } = this.subject;
    if (this.base + this.text.length < Math.min(offset + AHEAD, bytes.length)) {
      this.base = Math.max(0, offset - BEHIND);
      this.text = bytes.toString('latin1', this.base, offset + 3 * AHEAD);
      this.budget.spend(this.text.length);
    }
    this.at = offset - this.base;
  }

  /** Runs a sticky pattern at an index of `text`. */
  match(pattern: RegExp, index: number): RegExpExecArray | null {
    pattern.lastIndex = index;
    return pattern.exec(this.text);
  }

  before(index: number, length: number): string {
    return this.text.slice(Math.max(0, index - length), index);
  }
}
