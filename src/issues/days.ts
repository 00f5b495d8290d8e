import { DAY_MS } from '../github/time.ts';

/** Times here are as GitHub writes them, such as `2027-03-01T12:00:00Z`, so their order is that of the strings. */
export function stampOf(date: Date): string {
  return date.toISOString().replace(/\.\d+Z$/, 'Z');
}

export function shifted(time: string, days: number): string {
  return stampOf(new Date(Date.parse(time) + Math.round(days * DAY_MS)));
}

/** The calendar day in UTC, some days on. */
export function dateOf(time: string, days = 0): string {
  return shifted(time, days).slice(0, 'YYYY-MM-DD'.length);
}

/** The empty string, which is earlier than any time, if there is none. */
export function latestOf(things: readonly { created_at: string }[]): string {
  return (
    things
      .map(({ created_at }) => created_at)
      .sort()
      .at(-1) ?? ''
  );
}
