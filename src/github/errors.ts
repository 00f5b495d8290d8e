import { RequestError } from '@octokit/request-error';
import { UserError } from '../text/errors.ts';

/** A request that GitHub refused or never answered. No answer at all has the status 500. */
export class GitHubError extends UserError {
  override readonly name: string = 'GitHubError';
  readonly status: number;

  constructor(status: number, cause: string, advice?: string) {
    super(cause, advice);
    this.status = status;
  }
}

/** The token's quota is spent, so every further request would fail too. */
export class QuotaError extends GitHubError {
  override readonly name: string = 'QuotaError';

  constructor() {
    super(429, "GitHub's rate limit for this token is used up.", 'Run this again in an hour; it goes on from here.');
  }
}

export interface GraphqlProblem {
  type?: string;
  message: string;
  /** Where in the answer a value is missing. */
  path?: (string | number)[];
}

const GRAPHQL_STATUS: Record<string, number> = { NOT_FOUND: 404, FORBIDDEN: 403, UNPROCESSABLE: 422 };

/** GitHub answers 403 for many reasons, and only its message tells them apart. */
const FORBIDDEN_ADVICE: [message: RegExp, advice: string][] = [
  [
    /not permitted to create or approve pull requests/i,
    'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General. An organisation must allow it too.',
  ],
  [
    /not accessible by integration/i,
    'Check the "permissions" of this job in its workflow. A run for a fork can only read.',
  ],
  [/not accessible by personal access token/i, 'Give the token access to this repository, with that permission.'],
  [/\bSAML\b/, "Authorise the token for the organisation's single sign-on."],
  [/IP allow list/i, "Use a runner whose address is on the organisation's IP allow list."],
  [/\barchived\b/i, 'An archived repository takes no writes; unarchive it first.'],
  [/\bis locked\b/i, 'Unlock the conversation first.'],
  [/Upgrade to GitHub/i, "The repository's plan does not include this feature."],
  [
    /must be enabled|\b(?:is|are) (?:not enabled|disabled) for this/i,
    "Turn that feature on in the repository's settings.",
  ],
];

/** `accepted` is GitHub's header that lists the permissions which would have done. */
function adviceOnForbidden(message: string, accepted: unknown): string | undefined {
  const advice = FORBIDDEN_ADVICE.find(([pattern]) => pattern.test(message))?.[1];
  const namesPermission = accepted && /not accessible by/i.test(message);
  return namesPermission ? `${advice ?? ''} GitHub accepts: ${accepted}.`.trimStart() : advice;
}

function adviceFor(status: number, message: string, accepted?: unknown): string | undefined {
  if (status === 401) return 'Check that the token is set and has not expired.';
  if (status === 403) return adviceOnForbidden(message, accepted);
  if (status === 404) return 'Check that it exists and that the token can see it.';
  return status >= 500 ? 'Run this again; nothing will be posted twice.' : undefined;
}

/** One element of a list is closed to this token, such as a linked issue of another repository. It arrives as null. */
export function isHiddenElement({ type, path = [] }: GraphqlProblem): boolean {
  return (type === 'FORBIDDEN' || type === 'NOT_FOUND') && typeof path.at(-1) === 'number';
}

/** GraphQL reports failures beside a status of 200. It is "not found" only if all of them are. */
export function graphqlError(problems: readonly GraphqlProblem[]): GitHubError {
  const { type = '' } = problems.find((problem) => problem.type !== 'NOT_FOUND') ?? { type: 'NOT_FOUND' };
  const status = GRAPHQL_STATUS[type] ?? 500;
  const messages = problems.map(({ message }) => message).join(' ');
  return new GitHubError(status, `GitHub refused a GraphQL request: ${messages}`, adviceFor(status, messages));
}

export function explainFailure(error: unknown): unknown {
  // Octokit wraps whatever stops a request, our own reasons too.
  if (error instanceof RequestError && error.cause instanceof UserError) return error.cause;
  // The throttling plugin reports a spent GraphQL quota as a plain error.
  if (error instanceof Error && /\brate limit\b/i.test(error.message)) return new QuotaError();
  if (!(error instanceof RequestError)) return error;
  const { status, message, request, response } = error;
  const what = `${request.method} ${new URL(request.url).pathname}`;
  const cause = response ? `GitHub answered ${status} to ${what}` : `GitHub did not answer ${what}`;
  const advice = adviceFor(status, message, response?.headers['x-accepted-github-permissions']);
  return new GitHubError(status, `${cause}: ${message.slice(0, 300)}`, advice);
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof GitHubError && statuses.includes(error.status);
}

/** Only "not found" means missing: any other failure stays a failure. */
export async function orMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}
