import { Octokit } from '@octokit/core';
import { type PaginateInterface, paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { UserError } from '../text/errors.ts';
import { explainFailure, type GraphqlProblem, graphqlError, isHiddenElement } from './errors.ts';

const REQUEST_TIMEOUT_MS = 60_000;
const LONGEST_WAIT_SECONDS = 120;
const RATE_LIMIT_RETRIES = 3;
const LOOPBACK = new Set(['127.0.0.1', '[::1]', 'localhost']);

export interface Connection {
  /** `OWNER/NAME`. */
  repository: string;
  token: string;
  /** Default: `https://api.github.com`. */
  apiUrl?: string;
  /** Default: `https://github.com`. */
  serverUrl?: string;
  /** Who the token writes as. Default: `github-actions[bot]`. */
  login?: string;
  /** Decides when each request is sent and sent again, in place of the client's own waits and retries. */
  pace?: (send: () => Promise<Response>) => Promise<Response>;
}

/** What GitHub's answers have told us so far. */
export interface Usage {
  requests: number;
  /** Requests left this hour, by quota: `core`, `graphql` or `search`. */
  remaining: Record<string, number | undefined>;
  /** GitHub's clock at its last answer. */
  time?: Date;
}

export type Client = Octokit & { paginate: PaginateInterface };

function meteredFetch(usage: Usage): typeof fetch {
  return async (url, init) => {
    usage.requests += 1;
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
    // Octokit takes a body that breaks off for an empty one, and a list of comments would seem to hold none.
    await response.clone().arrayBuffer();
    const [date, quota, left] = ['date', 'x-ratelimit-resource', 'x-ratelimit-remaining'].map((name) =>
      response.headers.get(name),
    );
    if (date) usage.time = new Date(date);
    if (left) usage.remaining[quota ?? 'core'] = Number(left);
    return response;
  };
}

/** Takes the place of one of the throttling plugin's queues, and lets every request through at once. */
const UNPACED = {
  key: () => ({ schedule: (_job: unknown, run: (options: unknown) => unknown, options: unknown) => run(options) }),
};

/** A request that a rate limit turned away had no effect, so even a write may wait and go again. */
const waitsOut = (seconds: number, _options: unknown, _client: unknown, retries: number): boolean =>
  seconds <= LONGEST_WAIT_SECONDS && retries < RATE_LIMIT_RETRIES;

const Plugged = Octokit.plugin(paginateRest, retry, throttling);

export function connect({ token, apiUrl, pace }: Connection, usage: Usage, purpose: 'read' | 'write'): Client {
  const baseUrl = (apiUrl ?? 'https://api.github.com').replace(/\/$/, '');
  if (!URL.canParse(baseUrl)) throw new UserError(`"${baseUrl}" is not an address.`, 'Correct GITHUB_API_URL.');
  // The pauses between requests are a courtesy to GitHub; a server on this machine needs none.
  const isLocal = LOOPBACK.has(new URL(baseUrl).hostname);
  const localQueues = { global: UNPACED, search: UNPACED, write: UNPACED, notifications: UNPACED };
  // The plugin spaces out every GraphQL request as if it were a write.
  const queues: object = isLocal ? localQueues : purpose === 'read' ? { write: UNPACED } : {};
  const metered = meteredFetch(usage);
  const send: typeof fetch = pace ? (url, init) => pace(() => metered(url, init)) : metered;
  const client = new Plugged({
    auth: token,
    baseUrl,
    userAgent: 'sallyport',
    // A moved issue answers with a redirect, which would carry a write out of its repository.
    request: { fetch: send, redirect: purpose === 'write' ? 'error' : 'follow' },
    retry: {
      enabled: purpose === 'read' && !pace,
      doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451],
      retryAfterBaseValue: isLocal ? 1 : 1000,
    },
    throttle: { enabled: !pace, onRateLimit: waitsOut, onSecondaryRateLimit: waitsOut, ...queues },
    log: { debug() {}, info() {}, warn() {}, error() {} },
  });
  client.hook.before('request', ({ headers }) => {
    headers['x-github-api-version'] = '2022-11-28';
  });
  client.hook.error('request', (error) => {
    throw explainFailure(error);
  });
  return client;
}

export async function graphql<T>(client: Client, document: string, variables: Record<string, unknown>): Promise<T> {
  try {
    return await client.graphql<T>(document, variables);
  } catch (error) {
    if (!(error instanceof Error && 'errors' in error)) throw error;
    const problems = error.errors as GraphqlProblem[];
    if ('data' in error && error.data && problems.every(isHiddenElement)) return error.data as T;
    throw graphqlError(problems);
  }
}
