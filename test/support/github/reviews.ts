import { askGit } from './git.ts';
import { actor } from './graphql.ts';
import { issueOf } from './issue-store.ts';
import { pullNode } from './merged-pulls.ts';
import { pullOf, type StoredPull } from './pulls.ts';
import { atMost, connection, found, Reply, type Resource, refusal, route } from './route.ts';
import { perRepo, type Repo, same, type User, user } from './world.ts';

interface NewComment {
  path: string;
  body: string;
  line?: number;
  start_line?: number;
  side?: string;
}

interface StoredReview {
  id: number;
  number: number;
  state: string;
  body: string;
  user: User;
  commit_id: string;
  submitted_at: string;
}

interface StoredThread extends NewComment {
  id: number;
  number: number;
  user: User;
  created_at: string;
  resolvedBy?: string;
}

const STATES = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' };
/** GitHub shows no diff of a larger file, and takes no comment on it. */
const MOST_PATCH_LINES = 20_000;

const allReviews = perRepo((): StoredReview[] => []);
const allThreads = perRepo((): StoredThread[] => []);

/** Oldest first. */
export const reviewsOf = (repo: Repo, pull: number) => allReviews(repo).filter(({ number }) => number === pull);
/** The first comment of each thread, oldest first. */
export const threadsOf = (repo: Repo, pull: number) => allThreads(repo).filter(({ number }) => number === pull);

/** The files of a pull request. Where no repository is hosted, a test gives them here. */
export const patchesOf = perRepo(() => new Map<number, { filename: string; patch?: string }[]>());

function filesIn(repo: Repo, { number, base, head }: StoredPull, commit = head.sha) {
  const diff = askGit(repo, '-c', 'core.quotePath=false', 'diff', '-M', `${base.ref}...${commit}`) ?? '';
  const files = diff.split(/^diff --git .*\n/m).flatMap((text) => {
    const filename = (/^\+\+\+ b\/(.*?)\t?$/m.exec(text) ?? /^--- a\/(.*?)\t?$/m.exec(text))?.[1];
    const patch = text.slice(text.indexOf('\n@@') + 1);
    return filename ? { filename, patch: patch.split('\n').length > MOST_PATCH_LINES ? undefined : patch } : [];
  });
  return patchesOf(repo).get(number) ?? files;
}

/** Both ends of a comment must be in one hunk of the diff, and the first before the last. */
function isInDiff({ line = 0, start_line, side = 'RIGHT' }: NewComment, patch = '') {
  return [...patch.matchAll(/^@@ -(\S+) \+(\S+) @@/gm)].some(([, left = '', right = '']) => {
    const [start = 0, length = 1] = (side === 'LEFT' ? left : right).split(',').map(Number);
    return (start_line ?? line) >= start && line < start + length && (start_line ?? 0) < line;
  });
}

export function addThread(repo: Repo, number: number, by: string, comment: NewComment) {
  const thread: StoredThread = {
    ...comment,
    id: ++repo.lastId,
    number,
    user: user(by),
    created_at: repo.clock.stamp(),
  };
  allThreads(repo).push(thread);
  return thread;
}

export function addReview(repo: Repo, number: number, by: string, state: string, body = '') {
  const commit_id = pullOf(repo, number).head.sha;
  const review = {
    id: ++repo.lastId,
    number,
    state,
    body,
    user: user(by),
    commit_id,
    submitted_at: repo.clock.stamp(),
  };
  allReviews(repo).push(review);
  return review;
}

const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';
const unprocessable = (error: string) => new Reply(422, { message: 'Unprocessable Entity', errors: [error] });

export const reviews: Resource = {
  routes: [
    route('get', `${PULL}/files`, ({ repo, need, page, params }) => {
      need('read', 'pull-requests');
      return page(filesIn(repo, pullOf(repo, Number(params.pull_number))));
    }),
    route('get', `${PULL}/reviews`, ({ repo, need, page, params }) => {
      need('read', 'pull-requests');
      return page(reviewsOf(repo, Number(params.pull_number)));
    }),
    route('get', `${PULL}/comments`, ({ repo, need, page, params }) => {
      need('read', 'pull-requests');
      return page(threadsOf(repo, Number(params.pull_number)).map(({ side, ...comment }) => comment));
    }),
    route('post', `${PULL}/reviews`, ({ repo, need, params, login, body: given }) => {
      need('write', 'pull-requests');
      const { event = 'COMMENT', body = '', comments = [], commit_id } = given;
      const pull = pullOf(repo, Number(params.pull_number));
      const issue = issueOf(repo, pull.number);
      if (issue.locked) throw unprocessable('lock prevents review');
      if (event !== 'COMMENT' && same(issue.user?.login ?? '', login)) {
        throw unprocessable('Can not request changes on your own pull request');
      }
      if (event !== 'APPROVE' && body === '') throw unprocessable('Body is required');
      const files = filesIn(repo, pull, commit_id);
      for (const comment of comments) {
        atMost(65_536, 'Body', comment.body);
        const { patch } = files.find(({ filename }) => filename === comment.path) ?? {};
        if (!isInDiff(comment, patch)) throw unprocessable('Line could not be resolved');
      }
      for (const comment of comments) addThread(repo, pull.number, login, comment);
      return new Reply(200, addReview(repo, pull.number, login, STATES[event], body));
    }),
    route('put', `${PULL}/reviews/{review_id}/dismissals`, ({ repo, need, params }) => {
      need('write', 'pull-requests');
      const review = found(reviewsOf(repo, Number(params.pull_number)).find(({ id }) => `${id}` === params.review_id));
      if (review.state !== 'CHANGES_REQUESTED') throw refusal(422, 'Can not dismiss this pull request review');
      return Object.assign(review, { state: 'DISMISSED' });
    }),
    route('patch', '/repos/{owner}/{repo}/pulls/comments/{comment_id}', ({ repo, need, params, body: { body } }) => {
      need('write', 'pull-requests');
      const { id } = Object.assign(found(allThreads(repo).find(({ id }) => `${id}` === params.comment_id)), { body });
      return { id, body };
    }),
  ],
  repository: {
    pullRequest: ({ number }: { number: number }, { repo, need }) => {
      need('read', 'pull-requests');
      const threads = threadsOf(repo, pullOf(repo, number).number).map(({ resolvedBy, path, body, user: author }) => ({
        path,
        isResolved: resolvedBy !== undefined,
        resolvedBy: resolvedBy && { login: resolvedBy },
        comments: (args: object) => connection([{ body, author: actor(author) }], args),
      }));
      return { ...pullNode(repo, pullOf(repo, number)), reviewThreads: (args: object) => connection(threads, args) };
    },
  },
};
