import { DAY_MS } from '../github/time.ts';

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * Starts a list at a place that moves on with each day and each hour. Steps of the golden ratio fall into the widest
 * gaps that earlier ones left, so sweeps that are all cut off still reach every item, and need no memory for it.
 */
export function rotated<T>(items: readonly T[], now: string): T[] {
  const step = Math.floor(Date.parse(now) / DAY_MS) + new Date(now).getUTCHours();
  const start = Math.floor(((step * GOLDEN_RATIO) % 1) * items.length);
  return [...items.slice(start), ...items.slice(0, start)];
}

/** One of each list in turn, so that a long list holds up no other. */
export function interleaved<T>(lists: readonly (readonly T[])[]): T[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}
