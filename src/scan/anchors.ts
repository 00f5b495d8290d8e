import type { AnchorHit } from './rule.ts';

const SLOTS = 1 << 16;
/** Its low byte is zero, so a word's fourth byte has no say in the product. */
const SCATTER = 0x1b3c6d00;
const CASE_BITS = 0x20202020;
/** Text is searched in pieces that stay in the processor's cache. */
const PIECE = 8 * 1024;
/** A key lies within this many bytes of its anchor's start. */
const KEY_REACH = 32;
/** After so many false alarms an anchor tries its next key. */
const PATIENCE = 8;

const FOLDED = new Uint8Array(256);
for (let byte = 0; byte < 256; byte++) FOLDED[byte] = byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte;

/** An aligned copy of the piece, which can be read four bytes at a time, with room for a word past its end. */
const pieceWords = new Int32Array((PIECE + KEY_REACH) / 4 + 1);
const pieceBytes = new Uint8Array(pieceWords.buffer);
const pieceView = new DataView(pieceWords.buffer);
/** A word's index, and in the low four bits the places in it at which a key may start. */
const candidates = new Int32Array(pieceWords.length);

/** The slot of a little-endian word's first three bytes. */
const slotOf = (word: number): number => Math.imul(word | CASE_BITS, SCATTER) >>> 16;

/**
 * The hot loop. Three bytes choose a slot, whose bits say which fourth bytes can follow; a shift takes the low five bits
 * of its count, and so picks that byte's bit. `slotOf` is spelt out for each of the four places, since calls are dear
 * until V8 has optimised the loop.
 */
function findCandidates(fourthBytes: Int32Array, wordCount: number): number {
  const words = pieceWords;
  const found = candidates;
  const { imul } = Math;
  let count = 0;
  let word = (words[0] as number) | CASE_BITS;
  for (let at = 0; at < wordCount; at++) {
    const next = (words[at + 1] as number) | CASE_BITS;
    const first = (fourthBytes[imul(word, SCATTER) >>> 16] as number) >> (word >> 24);
    const second = (fourthBytes[imul(word >> 8, SCATTER) >>> 16] as number) >> next;
    const third = (fourthBytes[imul((word >>> 16) | (next << 16), SCATTER) >>> 16] as number) >> (next >> 8);
    const fourth = (fourthBytes[imul((word >>> 24) | (next << 8), SCATTER) >>> 16] as number) >> (next >> 16);
    if ((first | second | third | fourth) & 1) {
      found[count++] = (at << 4) | (first & 1) | ((second & 1) << 1) | ((third & 1) << 2) | ((fourth & 1) << 3);
    }
    word = next;
  }
  return count;
}

/** One anchor: its place in the shared spelling, and that of the key, the four bytes that it is filed under. */
interface Entry {
  group: number;
  anchor: number;
  start: number;
  end: number;
  key: number;
  patience: number;
  next: Entry | undefined;
}

/** Each group's hits in order of offset, or `undefined` where it has none. */
export type HitsByGroup = (AnchorHit[] | undefined)[];

/** Hits arrive almost in order: an anchor is noticed at its key, not at its start. */
function insert(hits: HitsByGroup, { group, anchor }: Entry, offset: number): void {
  const list = hits[group];
  if (!list) {
    hits[group] = [{ anchor, offset }];
    return;
  }
  let at = list.length;
  for (; at > 0; at--) {
    const earlier = list[at - 1] as AnchorHit;
    if ((earlier.offset - offset || earlier.anchor - anchor) < 0) break;
    list[at] = earlier;
  }
  list[at] = { anchor, offset };
}

/**
 * Finds thousands of literals in one pass, without regard to ASCII case. Unlike an automaton, it is quick to build.
 * Keys move away from whatever the texts are full of, which changes the speed and never the hits.
 */
export class AnchorIndex {
  readonly #groupCount: number;
  readonly #spelling: Buffer;
  readonly #spellingView: DataView;
  readonly #fourthBytes = new Int32Array(SLOTS);
  /** Each slot's chain of entries, counted from one. */
  readonly #chainOf = new Uint16Array(SLOTS);
  readonly #chains: (Entry | undefined)[] = [undefined];
  readonly #impatient: Entry[] = [];

  /** An anchor has three bytes or more, and no NUL. */
  constructor(groups: readonly (readonly string[])[]) {
    this.#groupCount = groups.length;
    const joined = `${groups.flat().join('\0')}\0`;
    const spelling = Buffer.from(joined.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()));
    this.#spelling = spelling;
    this.#spellingView = new DataView(spelling.buffer, spelling.byteOffset, spelling.length);
    const text = spelling.toString('latin1');
    let start = 0;
    groups.forEach((anchors, group) => {
      for (let anchor = 0; anchor < anchors.length; anchor++) {
        const end = text.indexOf('\0', start);
        if (end - start < 3) throw new RangeError(`The anchor "${anchors[anchor]}" is too short.`);
        const patience = end - start > 4 ? PATIENCE : 0;
        this.#file({ group, anchor, start, end, key: start, patience, next: undefined });
        start = end + 1;
      }
    });
  }

  search(bytes: Uint8Array): HitsByGroup {
    const hits: HitsByGroup = new Array(this.#groupCount);
    for (let base = 0; base < bytes.length; base += PIECE) {
      const piece = bytes.length <= PIECE ? bytes : bytes.subarray(base, base + PIECE + KEY_REACH);
      pieceBytes.set(piece);
      const count = findCandidates(this.#fourthBytes, (piece.length + 1) >> 2);
      if (count > 0) this.#confirm(bytes, base, count, hits);
      while (this.#impatient.length > 0) this.#moveKey(this.#impatient.pop() as Entry);
    }
    return hits;
  }

  #file(entry: Entry): void {
    const word = this.#spellingView.getInt32(entry.key, true);
    const slot = slotOf(word);
    this.#fourthBytes[slot] = (this.#fourthBytes[slot] as number) | (word >> 24 === 0 ? -1 : 1 << (word >> 24));
    this.#chainOf[slot] ||= this.#chains.push(undefined) - 1;
    const chain = this.#chainOf[slot];
    entry.next = this.#chains[chain];
    this.#chains[chain] = entry;
  }

  #moveKey(moved: Entry): void {
    const slot = slotOf(this.#spellingView.getInt32(moved.key, true));
    const chain = this.#chainOf[slot] as number;
    let entry = this.#chains[chain];
    this.#chains[chain] = undefined;
    this.#fourthBytes[slot] = 0;
    moved.key = moved.key + 4 < Math.min(moved.end, moved.start + KEY_REACH) ? moved.key + 1 : moved.start;
    moved.patience = PATIENCE;
    while (entry) {
      const { next } = entry;
      this.#file(entry);
      entry = next;
    }
  }

  /** An anchor belongs to the piece in which it starts, wherever its key is. */
  #confirm(bytes: Uint8Array, base: number, count: number, hits: HitsByGroup): void {
    const chainOf = this.#chainOf;
    const chains = this.#chains;
    const spelling = this.#spelling;
    const folded = FOLDED;
    for (let candidate = 0; candidate < count; candidate++) {
      const found = candidates[candidate] as number;
      for (let places = found & 15; places !== 0; places &= places - 1) {
        const key = (found >> 4) * 4 + 31 - Math.clz32(places & -places);
        const slot = slotOf(pieceView.getInt32(key, true));
        for (let entry = chains[chainOf[slot] as number]; entry; entry = entry.next) {
          const { start, end } = entry;
          const shift = base + key - entry.key;
          if (start + shift < base || start + shift >= base + PIECE || end + shift > bytes.length) continue;
          let at = end - 1;
          while (at >= start && spelling[at] === folded[bytes[at + shift] as number]) at--;
          if (at < start) insert(hits, entry, start + shift);
          else if (entry.patience > 0 && --entry.patience === 0) this.#impatient.push(entry);
        }
      }
    }
  }
}
