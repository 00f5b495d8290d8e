import type { AnchorHit, Disguise } from '../rule.ts';

export interface Span {
  start: number;
  end: number;
}

/** Part of a text as it reads once one disguise is removed. */
export interface View {
  disguise: Disguise;
  bytes: Buffer;
  /** Ordinary writing that hides nothing from a reader, but may still hide a secret from a pattern. */
  ordinary?: boolean;
  /** No further disguise is sought in it. */
  innermost?: boolean;
  /** Where a span of the view came from; `undefined` if the disguise touched neither it nor `lead` bytes before it. */
  source(span: Span, lead?: number): Span | undefined;
}

export interface Revealer {
  /** With none, it sees every text. */
  anchors: readonly string[];
  /** `isView` says that another disguise hid these bytes. */
  reveal(bytes: Buffer, hits: readonly AnchorHit[], isView?: boolean): View[];
}

const ASCII = String.fromCharCode(...Array(128).keys());

/** Marks the ASCII bytes that a character class matches. */
export function byteClass({ source, flags }: RegExp): Uint8Array {
  const members = new Uint8Array(256);
  const runs = new RegExp(`(?:${source})+`, `${flags}g`);
  for (const run of ASCII.match(runs) ?? []) members.fill(1, run.charCodeAt(0), run.charCodeAt(0) + run.length);
  return members;
}

/** The next run of at least `least` members. It looks from the far end first, and so skips most bytes. */
export function nextRun(
  bytes: Uint8Array,
  members: Uint8Array,
  least: number,
  from: number,
  to: number,
): Span | undefined {
  for (let start = from; start + least <= to; ) {
    let at = start + least - 1;
    while (at >= start && members[bytes[at] as number]) at--;
    if (at < start) {
      let end = start + least;
      while (end < to && members[bytes[end] as number]) end++;
      return { start, end };
    }
    start = at + 1;
  }
  return undefined;
}

const WORD_BYTE = byteClass(/[!#-&*+\--:=?-Z\\^_a-z|~]/).fill(1, 0x80);

/** Whether the unbroken word around a place has at least this many bytes, as a token has and most words have not. */
export function isInLongWord(bytes: Uint8Array, offset: number, least: number): boolean {
  let start = offset;
  let end = offset;
  while (end - start < least && end < bytes.length && WORD_BYTE[bytes[end] as number]) end++;
  while (end - start < least && start > 0 && WORD_BYTE[bytes[start - 1] as number]) start--;
  return end - start >= least;
}
