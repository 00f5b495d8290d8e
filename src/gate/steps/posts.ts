import type { IssueComment } from '../../github/issues.ts';
import { findMarked, type Mark, type Marked, ours } from '../../github/marked.ts';
import { sanitizeLine } from '../../markdown/sanitize.ts';
import { SecretError } from '../../markdown/secrets.ts';
import { containsSecret } from '../../scan/secrets.ts';
import { UserError } from '../../text/errors.ts';
import type { View } from '../view.ts';
import { expectOurs, render, revise } from './marked.ts';
import type { Prepare, Write } from './step.ts';

export const MAX_TITLE_LENGTH = 256;

const ADD_DISCUSSION_COMMENT = `mutation ($discussionId: ID!, $body: String!) {
  addDiscussionComment(input: { discussionId: $discussionId, body: $body }) { comment { id } }
}`;

async function editComment(
  view: View,
  issue: number,
  current: Marked<IssueComment>,
  { text, mark }: { text: string; mark: Mark },
): Promise<Write | undefined> {
  const body = await revise(view.github, current, text, mark);
  if (body === undefined) return undefined;
  const comments = await view.comments(issue);
  return async (writer) => {
    const route = '/repos/{owner}/{repo}/issues/comments/{comment_id}';
    const at = comments.findIndex(({ id }) => id === current.id);
    comments[at] = await writer.send('patch', route, { comment_id: current.id, body });
  };
}

export const comment: Prepare<'comment'> = (action, policy) => {
  const rendered = render(action, policy);
  return {
    content: rendered.text,
    async missing(view) {
      const comments = await view.comments(action.issue);
      const current = findMarked(ours(view.github, comments), rendered.mark.kind, action.key);
      if (current) return action.replace ? editComment(view, action.issue, current, rendered) : undefined;
      return async (writer) => {
        const route = '/repos/{owner}/{repo}/issues/{issue_number}/comments';
        const posted = await writer.send('post', route, { issue_number: action.issue, body: rendered.text });
        comments.push(posted);
        expectOurs(view.github, posted);
      };
    },
  };
};

export const commentState: Prepare<'comment-state'> = ({ issue, commentId, data }, policy) => {
  const content = JSON.stringify(data);
  if (containsSecret(content, policy.secrets)) throw new SecretError();
  return {
    content,
    async missing(view) {
      const current = ours(view.github, await view.comments(issue)).find(({ id }) => id === commentId);
      if (!current) throw new UserError(`Comment ${commentId} is not one of ours on issue ${issue}.`);
      const mark = { ...current.mark, data: { ...current.mark.data, ...data } };
      return editComment(view, issue, current, { text: current.body, mark });
    },
  };
};

export const react: Prepare<'react'> = ({ issue, commentId, content }) => ({
  content,
  async missing(view) {
    // The route takes any comment of the repository, and the grant is for this issue.
    if (!(await view.comments(issue)).some(({ id }) => id === commentId)) {
      throw new UserError(`Comment ${commentId} is not on issue ${issue}.`);
    }
    const route = '/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions';
    const reaction = { comment_id: commentId, content };
    const given = await view.github.list(route, reaction);
    if (given.some(({ user }) => user?.login === view.github.login)) return undefined;
    return (writer) => writer.send('post', route, reaction);
  },
});

export const discussionComment: Prepare<'discussion-comment'> = (action, policy) => {
  const { text, mark } = render(action, policy);
  return {
    content: text,
    async missing(view) {
      const { id, comments } = await view.discussion(action.discussion);
      if (findMarked(ours(view.github, comments), mark.kind, mark.key)) return undefined;
      return async (writer) => {
        await writer.mutate(ADD_DISCUSSION_COMMENT, { discussionId: id, body: text });
        view.forget();
      };
    },
  };
};

export const report: Prepare<'report'> = (action, policy) => {
  const { text, mark } = render(action, policy);
  const title = sanitizeLine(action.title, policy, MAX_TITLE_LENGTH);
  return {
    content: `${title}\n${text}`,
    async missing(view) {
      const current = await view.report(mark.kind, mark.key);
      if (!current) {
        return async (writer) =>
          expectOurs(view.github, await writer.send('post', '/repos/{owner}/{repo}/issues', { title, body: text }));
      }
      const body = action.replace ? await revise(view.github, current, text, mark) : undefined;
      if (body === undefined) return undefined;
      return async (writer) => {
        const change = { issue_number: current.number, title, body };
        await writer.send('patch', '/repos/{owner}/{repo}/issues/{issue_number}', change);
        view.forget();
      };
    },
  };
};
