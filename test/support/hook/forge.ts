// The few answers that let the real `gh` and `curl` finish a write. It keeps everything that arrives.
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { whenDone } from '../cleanup.ts';
import { scratch } from '../scratch.ts';

const WEB = 'http://github.localhost/octo/app';
const ISSUE = { __typename: 'Issue', id: 'I_1', number: 1, url: `${WEB}/issues/1`, state: 'OPEN' };
const PULL = { id: 'PR_1', number: 2, url: `${WEB}/pull/2`, state: 'OPEN' };
const REPOSITORY = {
  id: 'R_1',
  name: 'app',
  owner: { login: 'octo' },
  hasIssuesEnabled: true,
  viewerPermission: 'WRITE',
  defaultBranchRef: { name: 'main' },
};
const RELEASE = {
  id: 1,
  tag_name: 'v1',
  html_url: WEB,
  url: 'http://api.github.localhost/releases/1',
  upload_url: 'http://api.github.localhost/assets',
};

/** `gh` refuses some answers that hold more than it asked for, so each operation gets its own. */
const OPERATIONS: [RegExp, object][] = [
  [/createIssue\(/, { createIssue: { issue: ISSUE } }],
  [/createPullRequest\(/, { createPullRequest: { pullRequest: PULL } }],
  [/addComment\(/, { addComment: { commentEdge: { node: { url: WEB } } } }],
  [/^mutation/, {}],
  [/IssueByNumber/, { repository: { hasIssuesEnabled: true, issue: ISSUE } }],
  [/PullRequestByNumber/, { repository: { pullRequest: PULL } }],
  [/PullRequestForBranch/, { repository: { pullRequests: { nodes: [] } } }],
  [/RepositoryReleaseByTag/, { repository: { release: null } }],
  [/Repo(?:sitory)?Info/, { repository: REPOSITORY }],
];

function answerTo(path: string, body: string, issueBody: string): object {
  if (!path.endsWith('/graphql')) return { ...RELEASE, body: issueBody };
  const { query } = JSON.parse(body);
  return { data: OPERATIONS.find(([pattern]) => pattern.test(query.trim()))?.[1] ?? {} };
}

/** `issueBody` is what a read through `gh api` gets. */
export async function startForge(issueBody = '') {
  const received: string[] = [];
  const listener: RequestListener = async (request, response) => {
    const [path, body] = [request.url ?? '', await text(request)];
    received.push(`${path} ${body}`);
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify(answerTo(path, body, issueBody)));
  };
  const config = scratch();
  const socket = join(config, 'forge.sock');
  const servers = [createServer(listener).listen(0, '127.0.0.1'), createServer(listener).listen(socket)] as const;
  await Promise.all(servers.map((server) => once(server, 'listening')));
  whenDone(() => {
    for (const server of servers) server.close().closeAllConnections();
  });
  return {
    received,
    url: `http://127.0.0.1:${(servers[0].address() as AddressInfo).port}`,
    /** For a home folder: they send all of gh's requests to the socket. */
    ghFiles: {
      '.config/gh/config.yml': `version: "1"\nhttp_unix_socket: ${socket}\n`,
      '.config/gh/hosts.yml': 'github.localhost:\n  user: octo\n  oauth_token: stand-in\n',
    },
  };
}
