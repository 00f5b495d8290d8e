import type { Span } from './view.ts';

/** Longer than the longest token. */
const LINE_REACH = 1024;
/** In minified code, a parenthesis this far away serves as a line's end: no token holds one. */
const SHORT_LINE = 160;
/** Prose has parentheses too. It has a space or a byte beyond ASCII at least this often. */
const LONG_WORD = 16;
const LINE_FEED = 0x0a;
const SPACE = 0x20;
const PARENTHESIS = 0x28;

/** How far text goes on from `from`: `context` bytes and then to the end of that line, but never into binary data. */
function reach(bytes: Buffer, from: number, step: 1 | -1, context: number): number {
  const most = Math.min(context + LINE_REACH, step > 0 ? bytes.length - from : from + 1);
  let length = 0;
  for (let at = from, signsOfProse = 0; length < most; length++, at += step) {
    const byte = bytes[at] as number;
    if (byte < 0x1b && (byte < 0x09 || byte > 0x0d || (byte === LINE_FEED && length >= context))) break;
    if (byte <= SPACE || byte > 0x7f) signsOfProse++;
    else if (byte === PARENTHESIS && length >= context + SHORT_LINE && signsOfProse * LONG_WORD < length) break;
  }
  return length;
}

/** The lines around places where a disguise may be, merged where they meet. Places come in order. */
export class Windows {
  readonly spans: Span[] = [];
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  add(start: number, end: number, context = 0): void {
    const last = this.spans.at(-1);
    if (last && end + context <= last.end) return;
    const from = last && start <= last.end ? start : start - reach(this.#bytes, start - 1, -1, context);
    // Twice the context, so that the places which follow closely need no new look.
    const to = end + reach(this.#bytes, end, 1, 2 * context);
    if (last && from <= last.end + 1) last.end = Math.max(last.end, to);
    else this.spans.push({ start: from, end: to });
  }
}
