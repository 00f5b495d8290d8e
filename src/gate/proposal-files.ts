/** What an agent's job hands on: its commits, and a pull request's title and description. */
export const BUNDLE_FILE = 'change.bundle';
export const TEXT_FILE = 'pull-request.md';

/** The footer of each pull request that the gate opens starts so. The review takes it for the disclosure. */
export const AGENT_NOTICE = 'An AI agent wrote this';

export const proposalBranch = (commit: string): string => `sallyport/${commit.slice(0, 12)}`;
