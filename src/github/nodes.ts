import type { GitHubReader } from './reader.ts';

interface Page<Node> {
  repository: { list: { nodes: (Node | null)[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } } };
}

/** One of the repository's GraphQL connections, such as `issues`. A page is fetched only when the loop reaches it. */
export async function* eachNode<Node>(
  github: GitHubReader,
  connection: string,
  filters: string,
  fields: string,
): AsyncGenerator<Node> {
  const document = `query ($owner: String!, $repo: String!, $after: String) {
    repository(owner: $owner, name: $repo) {
      list: ${connection}(first: 100, after: $after, ${filters}) {
        nodes { ${fields} }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`;
  for (let after: string | null = null; ; ) {
    const { repository }: Page<Node> = await github.query(document, { after });
    for (const node of repository.list.nodes) if (node) yield node;
    if (!repository.list.pageInfo.hasNextPage) return;
    after = repository.list.pageInfo.endCursor;
  }
}
