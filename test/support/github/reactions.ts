import type { Schemas } from '../../../src/github/routes.ts';
import { commentsOf, reachComment } from './comments.ts';
import { Reply, type Resource, route } from './route.ts';
import { perRepo, type Repo, type User, user } from './world.ts';

type Content = Schemas['reaction']['content'];

const stored = perRepo((): { id: number; commentId: number; user: User; content: Content; created_at: string }[] => []);

export const reactionsOf = (repo: Repo, id: number) => stored(repo).filter(({ commentId }) => commentId === id);

export function addReaction(repo: Repo, commentId: number, by: string, content: Content) {
  const reaction = { id: ++repo.lastId, commentId, user: user(by), content, created_at: repo.clock.stamp() };
  stored(repo).push(reaction);
  const counts = commentsOf(repo).find(({ id }) => id === commentId)?.reactions ?? {};
  counts[content] = (counts[content] ?? 0) + 1;
  return reaction;
}

export const reactions: Resource = {
  routes: [
    route('get', '/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions', (call) => {
      const all = reactionsOf(call.repo, reachComment(call, 'read').id);
      return call.page(all.filter(({ content }) => content === (call.query.get('content') ?? content)));
    }),
    route('post', '/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions', (call) => {
      const { repo, login, body } = call;
      const { id } = reachComment(call, 'write');
      const known = reactionsOf(repo, id).find((other) => other.user.login === login && other.content === body.content);
      return known ? new Reply(200, known) : addReaction(repo, id, login, body.content);
    }),
  ],
};
