import { association } from './collaborators.ts';
import { issueOf, reachIssue, type StoredIssue } from './issue-store.ts';
import { atMost, type Caller, found, type Resource, refusal, route } from './route.ts';
import { perRepo, type Repo, type User, user } from './world.ts';

export interface StoredComment {
  id: number;
  body: string;
  user: User;
  author_association: StoredIssue['author_association'];
  created_at: string;
  updated_at: string;
  issue_url: string;
  html_url: string;
  reactions: Record<string, number>;
}

const stored = perRepo(() => new Map<number, { comment: StoredComment; number: number }>());

/** The comments of one issue, or of all; oldest first. */
export function commentsOf(repo: Repo, number?: number) {
  const wanted = [...stored(repo).values()].filter((entry) => number === undefined || entry.number === number);
  return wanted.map(({ comment }) => comment);
}

export function addComment(repo: Repo, number: number, by: string, body: string) {
  atMost(65_536, 'Body', body);
  const issue = issueOf(repo, number);
  const id = ++repo.lastId;
  const comment: StoredComment = {
    id,
    body,
    user: user(by),
    author_association: association(repo, by),
    created_at: repo.clock.stamp(),
    updated_at: repo.clock.stamp(),
    issue_url: `${repo.apiUrl}/issues/${number}`,
    html_url: `${issue.html_url}#issuecomment-${id}`,
    reactions: { eyes: 0, confused: 0 },
  };
  stored(repo).set(id, { comment, number });
  Object.assign(issue, { comments: issue.comments + 1, updated_at: comment.created_at });
  return comment;
}

export function deleteComment(repo: Repo, id: number) {
  issueOf(repo, found(stored(repo).get(id)).number).comments -= 1;
  stored(repo).delete(id);
}

export function reachComment(call: Caller & { repo: Repo; params: { comment_id: string } }, level: 'read' | 'write') {
  const { comment, number } = found(stored(call.repo).get(Number(call.params.comment_id)));
  reachIssue({ ...call, params: { issue_number: number } }, level);
  return comment;
}

function changedSince(all: StoredComment[], query: URLSearchParams) {
  const since = query.get('since');
  return since ? all.filter(({ updated_at }) => Date.parse(updated_at) >= Date.parse(since)) : all;
}

export const comments: Resource = {
  routes: [
    route('get', '/repos/{owner}/{repo}/issues/comments', ({ repo, need, page, query }) => {
      need('read', 'issues', 'pull-requests');
      return page(changedSince(commentsOf(repo), query));
    }),
    route('get', '/repos/{owner}/{repo}/issues/{issue_number}/comments', (call) =>
      call.page(changedSince(commentsOf(call.repo, reachIssue(call, 'read').number), call.query)),
    ),
    route('post', '/repos/{owner}/{repo}/issues/{issue_number}/comments', (call) => {
      const issue = reachIssue(call, 'write');
      if (issue.locked) throw refusal(403, 'Unable to create comment because issue is locked.');
      return addComment(call.repo, issue.number, call.login, call.body.body);
    }),
    route('get', '/repos/{owner}/{repo}/issues/comments/{comment_id}', (call) => reachComment(call, 'read')),
    route('patch', '/repos/{owner}/{repo}/issues/comments/{comment_id}', (call) => {
      const comment = reachComment(call, 'write');
      atMost(65_536, 'Body', call.body.body);
      return Object.assign(comment, { body: call.body.body, updated_at: call.repo.clock.stamp() });
    }),
  ],
};
