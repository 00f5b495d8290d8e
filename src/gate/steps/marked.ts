import { type Mark, type Marked, ours, stateOf } from '../../github/marked.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { renderComment } from '../../markdown/comment.ts';
import type { TextPolicy } from '../../markdown/policy.ts';
import { withState } from '../../markdown/state.ts';
import { UserError } from '../../text/errors.ts';
import type { MarkedText } from '../actions.ts';
import { anHourAgo, editsSince } from '../recent.ts';

export function render({ body, key }: MarkedText, policy: TextPolicy): { text: string; mark: Mark } {
  const mark = { kind: body.state.kind, key, data: body.state.data ?? {}, edits: [] };
  return { text: renderComment({ ...body, state: stateOf(mark) }, policy), mark };
}

/** The body that replaces `current`, with this edit noted for the limits; nothing if it would say the same. */
export async function revise(
  github: GitHubReader,
  current: Marked<object>,
  text: string,
  mark: Mark,
): Promise<string | undefined> {
  const marked = (edits: number[]): string => withState(text, stateOf({ ...mark, edits }));
  if (marked(current.mark.edits).trimEnd() === current.body.trimEnd()) return undefined;
  const now = Math.floor((await github.now()).getTime() / 1000);
  return marked([...editsSince(await anHourAgo(github), current.mark.edits), now]);
}

/** Under another login no later run would know the post for ours, and each would post it again. */
export function expectOurs(github: GitHubReader, post: { body?: string | null; user: { login: string } | null }): void {
  if (ours(github, [post]).length > 0) return;
  const advice = `Set SALLYPORT_LOGIN to "${post.user?.login}", or use the workflow's own token.`;
  throw new UserError(`The token writes as ${post.user?.login}, not as ${github.login}.`, advice);
}
