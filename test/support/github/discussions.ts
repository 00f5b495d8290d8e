import type { AddDiscussionCommentInput } from '@octokit/graphql-schema';
import { association } from './collaborators.ts';
import { actor } from './graphql.ts';
import { atMost, connection, found, type Resource, refusal } from './route.ts';
import { perRepo, type Repo, user } from './world.ts';

function post(repo: Repo, prefix: string, by: string, body: string) {
  atMost(65_536, 'Body', body);
  const createdAt = repo.clock.stamp();
  const author = { author: actor(user(by)), authorAssociation: association(repo, by) };
  return { id: `${prefix}_${++repo.lastId}`, body, ...author, createdAt, updatedAt: createdAt };
}

type StoredComment = ReturnType<typeof post> & { isMinimized: boolean; comments: StoredComment[] };

function newDiscussion(repo: Repo, { by = 'asker', title = 'A question', body = '', category = 'Q&A' } = {}) {
  const number = ++repo.lastNumber;
  const comments: StoredComment[] = [];
  const state = { closed: false, locked: false, isAnswered: false, url: `${repo.htmlUrl}/discussions/${number}` };
  return {
    ...post(repo, 'D', by, body),
    ...state,
    number,
    title,
    category: { name: category },
    comments,
  };
}

type StoredDiscussion = ReturnType<typeof newDiscussion>;

export const discussionsOf = perRepo((): StoredDiscussion[] => []);

export function addDiscussion(repo: Repo, given?: Parameters<typeof newDiscussion>[1]) {
  const discussion = newDiscussion(repo, given);
  discussionsOf(repo).push(discussion);
  return discussion;
}

/** Under a discussion, or as a reply under one of its comments. */
export function addDiscussionComment(repo: Repo, parent: { comments: StoredComment[] }, by: string, body: string) {
  const comment: StoredComment = { ...post(repo, 'DC', by, body), isMinimized: false, comments: [] };
  parent.comments.push(comment);
  return comment;
}

const withReplies = (comment: StoredComment) => ({
  ...comment,
  replies: ({ last }: { last: number }) => ({ nodes: comment.comments.slice(-last) }),
});

const view = (discussion: StoredDiscussion) => ({
  ...discussion,
  comments: (args: object) => connection(discussion.comments.map(withReplies), args),
});

export const discussions: Resource = {
  repository: {
    discussion: ({ number }: { number: number }, { repo, need }) => {
      need('read', 'discussions');
      return view(found(discussionsOf(repo).find((discussion) => discussion.number === number)));
    },
    discussions: (args: object, { repo, need }) => {
      need('read', 'discussions');
      return connection(discussionsOf(repo).toReversed().map(view), args);
    },
  },
  root: {
    addDiscussionComment: ({ input }: { input: AddDiscussionCommentInput }, { repo, need, login }) => {
      need('write', 'discussions');
      const discussion = found(discussionsOf(repo).find(({ id }) => id === input.discussionId));
      if (discussion.locked) throw refusal(403, 'The discussion is locked.');
      return { comment: addDiscussionComment(repo, discussion, login, input.body) };
    },
  },
};
