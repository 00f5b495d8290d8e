import { sameName } from '../../github/issues.ts';
import { findMarked, type Marked } from '../../github/marked.ts';
import { type PullReview, readPatches } from '../../github/reviews.ts';
import { renderComment } from '../../markdown/comment.ts';
import { paragraph } from '../../markdown/parts.ts';
import { sanitizeLine } from '../../markdown/sanitize.ts';
import { UserError } from '../../text/errors.ts';
import { isWellFormed, type LineComment } from '../actions.ts';
import type { View } from '../view.ts';
import { expectOurs, render, revise } from './marked.ts';
import type { Prepare } from './step.ts';

const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;
const SIDES = { old: 'LEFT', new: 'RIGHT' } as const;

/** GitHub refuses the whole review if the lines of one comment are not all in one hunk of its own diff. */
function isInPatch({ side, line, endLine }: LineComment, patch = ''): boolean {
  return [...patch.matchAll(HUNK_HEADER)].some((header) => {
    const [start, length = '1'] = side === 'old' ? header.slice(1, 3) : header.slice(3);
    return Number(start) <= line && line <= endLine && endLine < Number(start) + Number(length);
  });
}

async function standingRequests(view: View, pull: number, kind: string): Promise<Marked<PullReview>[]> {
  return (await view.ownReviews(pull)).filter(({ state, mark }) => state === 'CHANGES_REQUESTED' && mark.kind === kind);
}

/** Nobody can request changes on a pull request of their own, and the gate opens some. */
async function lacksRequest(view: View, pull: number, kind: string): Promise<boolean> {
  if ((await standingRequests(view, pull, kind)).length > 0) return false;
  return !sameName((await view.issue(pull)).user?.login, view.github.login);
}

export const review: Prepare<'review'> = ({ pull, commit, requestsChanges, ...action }, policy) => {
  if (!isWellFormed(`commit:${commit}`)) throw new UserError('A review needs the full hash of its commit.');
  const { text: body, mark } = render(action, policy);
  const comments = action.comments.map((comment) => ({ ...comment, ...render(comment, policy) }));
  return {
    content: [body, ...comments.map(({ text }) => text)].join('\n'),
    async missing(view) {
      const posted = comments.length > 0 ? await view.ownLineComments(pull) : [];
      const absent = comments.filter((comment) => !findMarked(posted, comment.mark.kind, comment.key));
      const patches = await readPatches(view.github, pull, new Set(absent.map(({ path }) => path)));
      const placed = absent
        .filter((comment) => isInPatch(comment, patches.get(comment.path)))
        .map(({ path, side, line, endLine, text }) => ({
          path,
          body: text,
          line: endLine,
          side: SIDES[side],
          ...(endLine > line && { start_line: line, start_side: SIDES[side] }),
        }));
      const isRequest = requestsChanges && (await lacksRequest(view, pull, mark.kind));
      if (placed.length === 0 && !isRequest) return undefined;
      return async (writer) => {
        const event = isRequest ? 'REQUEST_CHANGES' : 'COMMENT';
        const fields = { pull_number: pull, commit_id: commit, event, body, comments: placed } as const;
        const answer = await writer.send('post', `${PULL}/reviews`, fields);
        view.forget();
        expectOurs(view.github, answer);
      };
    },
  };
};

export const markLineComment: Prepare<'mark-line-comment'> = ({ pull, commentKind, key, note }, policy) => {
  const content = note ? renderComment([paragraph(...note)], policy) : '';
  return {
    content,
    async missing(view) {
      const current = findMarked(await view.ownLineComments(pull), commentKind, key);
      if (!current || Boolean(current.mark.data.noted) === Boolean(note)) return undefined;
      // The marker has the first line, and a note the two after it.
      const lines = current.body.split('\n').slice(note ? 1 : 3);
      const mark = { ...current.mark, data: { ...current.mark.data, noted: note ? true : undefined } };
      const text = (note ? [content.replaceAll('\n', ' '), '', ...lines] : lines).join('\n');
      const body = (await revise(view.github, current, text, mark)) ?? current.body;
      return async (writer) => {
        await writer.send('patch', '/repos/{owner}/{repo}/pulls/comments/{comment_id}', {
          comment_id: current.id,
          body,
        });
        Object.assign(current, { body, mark });
      };
    },
  };
};

export const withdrawReview: Prepare<'withdraw-review'> = ({ pull, reviewKind, ...action }, policy) => {
  const message = sanitizeLine(action.message, policy);
  return {
    content: message,
    async missing(view) {
      const requests = await standingRequests(view, pull, reviewKind);
      if (requests.length === 0) return undefined;
      return async (writer) => {
        for (const request of requests) {
          const fields = { pull_number: pull, review_id: Number(request.id), message };
          await writer.send('put', `${PULL}/reviews/{review_id}/dismissals`, fields);
          request.state = 'DISMISSED';
        }
      };
    },
  };
};
