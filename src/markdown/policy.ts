import type { SecretShape } from '../config/secret-shapes.ts';

/** What text may point at. Everything that is not listed is made inert. */
export interface TextPolicy {
  /** `owner/name`. Links to its files, folders and releases stay links. */
  repository?: string | undefined;
  /** Where the repository lives; `https://github.com` by default. */
  serverUrl?: string | undefined;
  /** Exact host names that `https` links may lead to. */
  allowedHosts?: readonly string[] | undefined;
  /** Numbers of issues, pull requests and discussions known to exist in the repository. */
  issues?: readonly number[] | undefined;
  /** Full hashes of commits known to be in the repository's own history, not only in a fork's. */
  commits?: readonly string[] | undefined;
  /** Values and shapes to refuse, beside the shapes that the rules know. */
  secrets?: readonly ({ name: string; value: string } | SecretShape)[] | undefined;
}

/** @limit Characters in a comment that we post, which is GitHub's own limit | The text is cut, with a note. */
export const MAX_COMMENT_LENGTH = 65_536;

/**
 * Four comments' worth: GitHub counts a character outside the basic plane once, and we count it twice.
 * @limit Characters of Markdown to sanitise or read | Going out, it is refused. Coming in, it is incomplete.
 */
export const MAX_INPUT_LENGTH = 4 * MAX_COMMENT_LENGTH;

export function serverOf(policy: TextPolicy): string {
  return new URL(policy.serverUrl ?? 'https://github.com').origin;
}
