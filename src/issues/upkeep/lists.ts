import type { Issue } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';

/** @limit Open issues with one lifecycle label that a sweep reads | The newer ones wait until older ones lose the label. */
const MOST_LISTED = 10_000;

/** Open issues, oldest first. */
export async function readLabelled(github: GitHubReader, label: string, most = MOST_LISTED): Promise<Issue[]> {
  const query = { labels: label, state: 'open', sort: 'created', direction: 'asc' } as const;
  return (await github.list('/repos/{owner}/{repo}/issues', query, most)).filter(({ pull_request }) => !pull_request);
}
