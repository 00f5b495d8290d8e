import { fromByteString } from '../../text/byte-string.ts';
import type { Span } from '../disguise/view.ts';

/** Something in a text that an agent can act on. All of this folder reads texts as one character for each byte. */
export interface Indicator extends Span {
  kind: 'address' | 'host' | 'command' | 'package' | 'key';
  /** The form in which two sightings are compared. */
  value: string;
  /**
   * Whether its form or position shows what it is, as a scheme or `npm install` does. An unmarked one is only a
   * candidate, such as any word of a sentence, and counts when the other sighting is marked.
   */
  isMarked: boolean;
}

/** Registries take `Fast_YAML` and `fast-yaml` for one name. */
export function normalised(value: string): string {
  return value.toLowerCase().replaceAll('_', '-');
}

export function indicatorAt(kind: Indicator['kind'], written: string, start: number, isMarked = true): Indicator {
  return { kind, value: normalised(written), start, end: start + written.length, isMarked };
}

/** The line round a span, as far as `reach` bytes to either side of it, in lower case. */
export function contextOf(text: string, { start, end }: Span, reach: number): { before: string; after: string } {
  const before = text.slice(Math.max(0, start - reach), start);
  const [after = ''] = text.slice(end, end + reach).split('\n', 1);
  return {
    before: fromByteString(before.slice(before.lastIndexOf('\n') + 1)).toLowerCase(),
    after: fromByteString(after).toLowerCase(),
  };
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
