import type { Settings } from '../../config/schema.ts';
import { hasName, type Issue, type IssueComment, issueNumberOf, sameName } from '../../github/issues.ts';
import { ours } from '../../github/marked.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { isBot, looksLikeInsider } from '../../github/roles.ts';
import { DAY_MS } from '../../github/time.ts';
import { UserError } from '../../text/errors.ts';
import { isOptedOut } from '../form.ts';
import { hasLabel } from '../labels.ts';
import { dataOf, ofKind } from '../markers.ts';
import { type DiscussionOutline, readDiscussionOutlines } from '../recent.ts';
import { mayWrite } from '../thread.ts';
import { readLastEdit } from '../vouching.ts';
import { authorOf, type Tally } from './limits.ts';

/** @limit New issues and pull requests, changed comments, or new discussions in a day | Model runs are deferred, since they cannot be counted. */
const MOST_COUNTED = 5000;
/** Each costs a request. Further ones count as if they had run. */
const MOST_OPT_OUTS_CHECKED = 10;

/** Up to this age a discussion can still get its answer. */
export const LATE_DISCUSSION_MS = 4 * DAY_MS;

interface Post {
  number: number;
  user: { login: string; type?: string } | null;
  author_association?: string;
}

function whole<Item>(items: Item[]): Item[] {
  if (items.length > MOST_COUNTED) throw new UserError(`There are over ${MOST_COUNTED} new posts, too many to count.`);
  return items;
}

/** Issues opened since then, newest first. */
async function readNewIssues(github: GitHubReader, since: number): Promise<Issue[]> {
  const posts: Issue[] = [];
  for await (const post of github.each('/repos/{owner}/{repo}/issues', {
    state: 'all',
    sort: 'created',
    direction: 'desc',
  })) {
    if (Date.parse(post.created_at) <= since || posts.push(post) > MOST_COUNTED) break;
  }
  return whole(posts).filter(({ pull_request }) => !pull_request);
}

/** Those that strangers opened since then in an answered category, newest first. */
export async function readRecentDiscussions(
  github: GitHubReader,
  { discussions }: Settings,
  since: number,
): Promise<DiscussionOutline[]> {
  if (discussions.answer_categories.length === 0) return [];
  const posts = [];
  for await (const post of readDiscussionOutlines(github)) {
    if (Date.parse(post.created_at) <= since || posts.push(post) > MOST_COUNTED) break;
  }
  return byStrangers(
    github,
    whole(posts).filter(({ category }) => hasName(discussions.answer_categories, category.name)),
  );
}

async function byStrangers<Item extends Post>(github: GitHubReader, posts: readonly Item[]): Promise<Item[]> {
  const kept: Item[] = [];
  for (const post of posts) {
    const isMaintainer = looksLikeInsider(post.author_association) && (await mayWrite(github, post.user?.login));
    if (!isMaintainer && !isBot(post.user)) kept.push(post);
  }
  return kept;
}

/** Those that were opened with the box ticked never ran. Ticking it later frees nothing. */
async function neverOptedIn(github: GitHubReader, { forms }: Settings, issues: readonly Issue[]): Promise<number[]> {
  const numbers: number[] = [];
  for (const { number } of issues.filter(({ body }) => isOptedOut(body, forms)).slice(0, MOST_OPT_OUTS_CHECKED)) {
    if (!(await readLastEdit(github, number))) numbers.push(number);
  }
  return numbers;
}

/** The comments that were written or edited since then. */
async function readCommentsSince(github: GitHubReader, since: number): Promise<IssueComment[]> {
  const changed = { since: new Date(since).toISOString() };
  return whole(await github.list('/repos/{owner}/{repo}/issues/comments', changed, MOST_COUNTED + 1));
}

/** Every late run leaves a comment of ours on a discussion that is a day older. */
function lateAnswers({ login }: GitHubReader, discussions: readonly DiscussionOutline[], since: number): Tally['runs'] {
  return discussions.flatMap((post) => {
    const answer = post.comments.find(({ user }) => sameName(user?.login, login));
    const at = Date.parse(answer?.created_at ?? '');
    const isLate = at > since && at - Date.parse(post.created_at) >= DAY_MS;
    return isLate ? [{ number: post.number, at: at / 1000, task: 'retry', by: authorOf(post) }] : [];
  });
}

/** Reads the day from what strangers cannot delete: their issues, our labels and our comments. */
export async function readTally(github: GitHubReader, settings: Settings): Promise<Tally> {
  const since = (await github.now()).getTime() - DAY_MS;
  // Issues before comments: a deferred issue that is taken up between the two reads is then seen by its record.
  const issues = await byStrangers(github, await readNewIssues(github, since));
  const recent = await readRecentDiscussions(github, settings, since - LATE_DISCUSSION_MS);
  const discussions = recent.filter(({ created_at }) => Date.parse(created_at) > since);
  const own = ours(github, await readCommentsSince(github, since));
  const runs = own
    .flatMap((comment) => (dataOf(comment).runs ?? []).map((run) => ({ ...run, number: issueNumberOf(comment) })))
    .filter(({ at }) => at * 1000 > since);

  const analysed = new Set(ofKind(own, 'analysis').map(issueNumberOf));
  const waiting = issues.filter((issue) => hasLabel(issue, settings.labels.deferred) && !analysed.has(issue.number));
  const takenUp = runs.filter(({ task }) => task === 'triage');
  const optedOut = await neverOptedIn(github, settings, issues);
  const uncounted = new Set([...optedOut, ...[...waiting, ...takenUp].map(({ number }) => number)]);
  const opened = [...issues, ...discussions]
    .filter(({ number }) => !uncounted.has(number))
    .map((post) => ({ number: post.number, by: authorOf(post) }));
  return { opened, runs: [...runs, ...lateAnswers(github, recent, since)] };
}
