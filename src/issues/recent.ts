import { withRestLogin } from '../github/discussions.ts';
import { eachNode } from '../github/nodes.ts';
import type { GitHubReader } from '../github/reader.ts';

export interface IssueHead {
  number: number;
  title: string;
  body: string;
  state: string;
  stateReason: string | null;
  labels: { nodes: { name: string }[] };
  comments: { nodes: { body: string }[] };
}

interface DiscussionHead {
  number: number;
  title: string;
  body: string;
}

interface Post {
  created_at: string;
  user: { login: string; type: string } | null;
  author_association: string;
}

/** Who wrote when, with the first few comments. */
export interface DiscussionOutline extends Post {
  number: number;
  category: { name: string };
  comments: Post[];
}

const POST = 'created_at: createdAt user: author { login type: __typename } author_association: authorAssociation';

function newestDiscussions<Node>(github: GitHubReader, fields: string): AsyncGenerator<Node> {
  return eachNode(github, 'discussions', 'orderBy: { field: CREATED_AT, direction: DESC }', `number ${fields}`);
}

/** By their last activity. Unlike REST's list, it holds no pull requests and draws on another quota. */
export function readIssueHeads(github: GitHubReader, filters = ''): AsyncGenerator<IssueHead> {
  const fields =
    'number title body state stateReason labels(first: 100) { nodes { name } } comments(first: 5) { nodes { body } }';
  return eachNode(github, 'issues', `orderBy: { field: UPDATED_AT, direction: DESC } ${filters}`, fields);
}

export function readDiscussionHeads(github: GitHubReader): AsyncGenerator<DiscussionHead> {
  return newestDiscussions(github, 'title body');
}

export async function* readDiscussionOutlines(github: GitHubReader): AsyncGenerator<DiscussionOutline> {
  type Node = Omit<DiscussionOutline, 'comments'> & { comments: { nodes: Post[] } };
  const fields = `${POST} category { name } comments(first: 20) { nodes { ${POST} } }`;
  for await (const node of newestDiscussions<Node>(github, fields)) {
    yield { ...node, comments: node.comments.nodes.map(withRestLogin) };
  }
}
