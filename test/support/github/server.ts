import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Connection } from '../../../src/github/connection.ts';
import { type Fault, Faults, type Logged } from './faults.ts';
import { answerGit, GIT_PATH } from './git.ts';
import { answerGraphql } from './graphql.ts';
import { hastenOctokitQueues } from './haste.ts';
import { Quota } from './quota.ts';
import { RESOURCES } from './resources.ts';
import { answerRest } from './rest.ts';
import { found, Reply, refusal } from './route.ts';
import { BOT, Clock, type Permissions, Repo, type Scope, same } from './world.ts';

interface Token {
  login: string;
  permissions: Permissions;
  /** The one repository that it can write to, or see when private. */
  repo: Repo;
}

const SLOW_DOWN = new Reply(403, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': '0.01' });

function tokenIn({ headers: { authorization = '' } }: IncomingMessage) {
  const [scheme = '', value = ''] = authorization.split(' ');
  return same(scheme, 'basic') ? (atob(value).split(':')[1] ?? '') : value;
}

function describe(method: string, url: URL, raw: Buffer): Logged {
  const isGit = GIT_PATH.test(url.pathname);
  const body = isGit || raw.length === 0 ? undefined : JSON.parse(raw.toString());
  const isRead = url.pathname === '/graphql' ? !/^\s*mutation/.test(body.query) : url.href.endsWith('upload-pack');
  return { method, path: url.pathname, body, isWrite: method !== 'GET' && !isRead, tookEffect: false };
}

/** A GitHub on loopback that remembers what is written to it. */
export class FakeGitHub {
  readonly clock = new Clock();
  readonly quota = new Quota();
  readonly faults = new Faults();
  readonly requests: Logged[] = [];
  readonly url: string;
  /** The repository that the workflows run in: `octo/project`. */
  readonly repo: Repo;
  readonly #repos: Repo[] = [];
  readonly #tokens = new Map<string, Token>();
  readonly #server: Server;

  private constructor(server: Server) {
    this.#server = server;
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    this.repo = this.addRepo('octo/project');
    server.on('request', (request, response) => {
      this.#serve(request, response).catch((error) => this.#send(response, refusal(400, `Stand-in: ${error.stack}`)));
    });
  }

  static async listen() {
    hastenOctokitQueues();
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    return new FakeGitHub(server);
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  addRepo(name: string, visibility: Repo['visibility'] = 'public') {
    const repo = Object.assign(new Repo(name, this.clock, this.url), { visibility });
    this.#repos.push(repo);
    return repo;
  }

  /** Stricter than GitHub: even a public repository is read only with the scope that a private one would need. */
  token(permissions: Permissions, { login = BOT, repo = this.repo } = {}) {
    const token = `stand-in-${this.#tokens.size}`;
    this.#tokens.set(token, { login, permissions, repo });
    return token;
  }

  connection(permissions: Permissions): Connection {
    return { repository: this.repo.name, token: this.token(permissions), apiUrl: this.url, serverUrl: this.url };
  }

  /** What the runner sets for a job with these permissions. */
  env(permissions: Permissions) {
    return {
      GITHUB_API_URL: this.url,
      GITHUB_SERVER_URL: this.url,
      GITHUB_REPOSITORY: this.repo.name,
      GITHUB_TOKEN: this.token(permissions),
      GITHUB_RUN_ID: '1',
      GITHUB_ACTOR: 'maintainer',
    };
  }

  fail(fault: Fault) {
    this.faults.add(fault);
  }

  /** The writes that took effect, as `METHOD /path`. */
  writes() {
    const done = this.requests.filter(({ isWrite, tookEffect }) => isWrite && tookEffect);
    return done.map(({ method, path }) => `${method} ${path}`);
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url ?? '/', this.url);
    const raw = Buffer.concat(await request.toArray());
    const token = this.#tokens.get(tokenIn(request));
    const logged = { ...describe(request.method ?? 'GET', url, raw), login: token?.login };
    this.requests.push(logged);
    const fault = this.faults.strike(logged);
    if (fault?.when === 'before' && fault.answer !== 'truncate') return this.#sendFault(response, fault.answer);
    if (!token) return this.#send(response, refusal(401, 'Bad credentials'));

    const { headers, isSpent } = this.quota.spend(url.pathname, this.clock);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    const message = 'API rate limit exceeded for installation.';
    const spent =
      url.pathname === '/graphql'
        ? new Reply(200, { errors: [{ type: 'RATE_LIMITED', message }] })
        : refusal(403, message);
    if (isSpent) return this.#send(response, spent);

    const reply = await this.#answer(request, url, logged, raw, token).catch((thrown) => {
      if (thrown instanceof Reply) return thrown;
      throw thrown;
    });
    logged.tookEffect = reply.status < 300 && !(reply.body as { errors?: unknown } | undefined)?.errors;
    return fault ? this.#sendFault(response, fault.answer) : this.#send(response, reply);
  }

  async #answer(request: IncomingMessage, url: URL, { method, body, isWrite }: Logged, raw: Buffer, token: Token) {
    const forbidden = refusal(403, 'Resource not accessible by integration');
    const need = (level: 'read' | 'write', ...scopes: Scope[]) => {
      if (!scopes.some((scope) => ['write', level].includes(token.permissions[scope] ?? ''))) {
        const accepted = scopes.map((scope) => `${scope.replace('-', '_')}=${level}`).join('; ');
        throw new Reply(403, forbidden.body, { 'x-accepted-github-permissions': accepted });
      }
    };
    const findRepo = (name: string) => {
      const visible = this.#repos.filter((repo) => repo === token.repo || repo.visibility === 'public');
      const repo = found(
        visible.find((candidate) => same(candidate.name, name) || candidate.formerNames.includes(name)),
      );
      if (isWrite && repo !== token.repo) throw forbidden;
      return repo;
    };
    const caller = { login: token.login, need, findRepo, repo: token.repo };
    if (GIT_PATH.test(url.pathname)) return answerGit(request, url, raw, caller);
    if (url.pathname !== '/graphql') return answerRest(RESOURCES, { method, url, body }, caller);
    return new Reply(200, await answerGraphql(RESOURCES, body as { query: string }, caller));
  }

  #send(response: ServerResponse, { status, body, headers }: Reply) {
    const type = Buffer.isBuffer(body) ? 'application/octet-stream' : 'application/json; charset=utf-8';
    response.writeHead(status, { date: new Date(this.clock.time).toUTCString(), 'content-type': type, ...headers });
    response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }

  #sendFault(response: ServerResponse, answer: Required<Fault>['answer']) {
    if (answer === 'drop') response.destroy();
    else if (answer === 'truncate') {
      response.writeHead(200, { 'content-type': 'application/json', 'content-length': '100' });
      response.write('[', () => response.destroy());
    } else this.#send(response, answer === 'slow-down' ? SLOW_DOWN : refusal(answer, 'Injected failure'));
  }
}
