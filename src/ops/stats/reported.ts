import type { IssueComment } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { isBot, looksLikeInsider } from '../../github/roles.ts';
import { DAY_SECONDS, type Span, secondsOf, stampOf } from './day.ts';

const TRACKING_TITLE = '[aw] Detection Runs';
const RUN_LINK = /\[View run\]\([^()\s]{0,300}\/actions\/runs\/(\d{1,15})\b/;
const CONCLUSION_ROW = /\| {0,9}Conclusion {0,9}\| {0,9}`([a-z_]{1,40})`/;
const REASON_ROW = /\| {0,9}Reason {0,9}\| {0,9}`([a-z_]{1,40})`/;

/** What gh-aw itself said about a run whose detection warned or failed. */
export interface Reported {
  runId: number;
  conclusion: string | null;
  reason: string;
}

export function reportedIn(body: string): Reported | undefined {
  const runId = RUN_LINK.exec(body)?.[1];
  const [conclusion, reason] = [CONCLUSION_ROW, REASON_ROW].map((row) => row.exec(body)?.[1]);
  if (!runId || !(conclusion || reason)) return undefined;
  return { runId: Number(runId), conclusion: conclusion ?? null, reason: reason ?? 'unknown' };
}

/** Anyone can comment on the issue. gh-aw does so as a bot, or with an insider's token. */
const isHost = ({ user, author_association }: IssueComment): boolean =>
  isBot(user) || looksLikeInsider(author_association);

/** The reports of the day and the next, since a run that starts before midnight can end after it. */
export async function* eachReported(github: GitHubReader, { from, to }: Span): AsyncGenerator<Reported> {
  const q = `repo:${github.repository} is:issue in:title "${TRACKING_TITLE}"`;
  const { items } = await github.get('/search/issues', { q, sort: 'updated', per_page: 100 });
  for (const { title, number, updated_at } of items) {
    if (title !== TRACKING_TITLE || secondsOf(updated_at) < from) continue;
    const route = '/repos/{owner}/{repo}/issues/{issue_number}/comments';
    for await (const comment of github.each(route, { issue_number: number, since: stampOf(from) })) {
      if (secondsOf(comment.created_at) > to + DAY_SECONDS) break;
      const reported = isHost(comment) ? reportedIn(comment.body ?? '') : undefined;
      if (reported) yield reported;
    }
  }
}
