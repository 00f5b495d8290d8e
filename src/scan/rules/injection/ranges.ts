export interface Range {
  start: number;
  end: number;
}

/** What lies within reach of places that are in order, in a text of this size. */
export function windowsRound(places: readonly number[], reach: number, size: number): Range[] {
  const windows: Range[] = [];
  for (const place of places) {
    const [start, end] = [Math.max(0, place - reach), Math.min(size, place + reach)];
    const last = windows.at(-1);
    if (last && start <= last.end) last.end = end;
    else windows.push({ start, end });
  }
  return windows;
}
