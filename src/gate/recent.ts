import type { Marked } from '../github/marked.ts';
import type { GitHubReader } from '../github/reader.ts';
import { HOUR_MS } from '../github/time.ts';

export async function anHourAgo(github: GitHubReader): Promise<number> {
  return (await github.now()).getTime() - HOUR_MS;
}

export function editsSince(since: number, edits: readonly number[]): number[] {
  return edits.filter((seconds) => seconds * 1000 > since);
}

/** How many of our posts were made since then, and how often they were edited. */
export function writesSince(since: number, posts: readonly Marked<{ created_at?: string }>[]): number {
  const created = posts.filter(({ created_at = '' }) => Date.parse(created_at) > since);
  return created.length + posts.flatMap(({ mark }) => editsSince(since, mark.edits)).length;
}
