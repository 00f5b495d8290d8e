/** Thrown when a rule cannot finish. The scanner keeps the other rules' findings and reports the text as unexamined. */
export class LimitReached extends Error {}

/** @limit Work of one family of rules on one text, beyond 128 times its size | The text is unexamined, and withheld from a model; findings made until then still count. */
const FREE_WORK_BYTES = 32 * 1024 * 1024;
const WORK_PER_BYTE = 128;
const SURPLUS_COST = 64 * 1024;

/** Keeps the work on one text proportional to its size. It counts bytes, not time, so a verdict is repeatable. */
export class Budget {
  #left: number;

  constructor(textBytes: number) {
    this.#left = FREE_WORK_BYTES + WORK_PER_BYTE * textBytes;
  }

  /** Call it with the size of each window before patterns run over that window. */
  spend(bytes: number): void {
    this.#left -= bytes;
    if (this.#left < 0) throw new LimitReached('the work budget for this text was spent before the rules finished');
  }

  /** Charges dearly for finds beyond what real text of that size holds, so that repetition is refused early. */
  spendOnCrowding(finds: number, usualAtMost: number): void {
    this.spend(SURPLUS_COST * Math.max(0, finds - usualAtMost));
  }
}
