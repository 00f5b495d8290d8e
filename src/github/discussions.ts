import { orMissing } from './errors.ts';
import type { GitHubReader } from './reader.ts';

interface Author {
  login: string;
  type: string;
}

/** Named like the fields of an issue comment, so that the same code reads both. */
interface DiscussionComment {
  id: string;
  body: string;
  user: Author | null;
  created_at: string;
  updated_at: string;
  isMinimized: boolean;
}

export interface Discussion {
  id: string;
  number: number;
  title: string;
  body: string;
  user: Author | null;
  created_at: string;
  closed: boolean;
  locked: boolean;
  isAnswered: boolean | null;
  category: { name: string };
  /** Oldest first, each followed by its latest replies. */
  comments: DiscussionComment[];
}

type TopComment = DiscussionComment & { replies: { nodes: DiscussionComment[] } };

type Page = Omit<Discussion, 'comments'> & {
  comments: { nodes: TopComment[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
};

/** @limit Replies under one comment of a discussion | Earlier ones are not read. */
const MOST_REPLIES = 100;

const COMMENT =
  'id body isMinimized created_at: createdAt updated_at: updatedAt user: author { login type: __typename }';
const DISCUSSION = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    discussion(number: $number) {
      id number title body closed locked isAnswered category { name }
      created_at: createdAt
      user: author { login type: __typename }
      comments(first: 100, after: $after) {
        nodes { ${COMMENT} replies(last: ${MOST_REPLIES}) { nodes { ${COMMENT} } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

/** GraphQL leaves off the `[bot]` that REST shows, so a person could pass for the app of the same name. */
export function withRestLogin<T extends { user: Author | null }>(item: T): T {
  return item.user?.type === 'Bot' ? { ...item, user: { ...item.user, login: `${item.user.login}[bot]` } } : item;
}

/** Collapsing a comment hides its replies too. */
function withReplies({ replies, ...comment }: TopComment): DiscussionComment[] {
  return [
    comment,
    ...replies.nodes.map((reply) => ({ ...reply, isMinimized: reply.isMinimized || comment.isMinimized })),
  ];
}

async function readPage(github: GitHubReader, number: number, after: string | null): Promise<Page | undefined> {
  const request = github.query<{ repository: { discussion: Page | null } }>(DISCUSSION, { number, after });
  return (await orMissing(request))?.repository.discussion ?? undefined;
}

export async function readDiscussion(github: GitHubReader, number: number): Promise<Discussion | undefined> {
  const comments: DiscussionComment[] = [];
  for (let after: string | null = null; ; ) {
    const page: Page | undefined = await readPage(github, number, after);
    if (!page) return undefined;
    comments.push(...page.comments.nodes.flatMap(withReplies).map(withRestLogin));
    if (!page.comments.pageInfo.hasNextPage) return withRestLogin({ ...page, comments });
    after = page.comments.pageInfo.endCursor;
  }
}
