import { Composer } from './compose.ts';
import type { Comment, Part } from './parts.ts';
import { MAX_COMMENT_LENGTH, type TextPolicy } from './policy.ts';
import { refuseSecrets } from './secrets.ts';
import { MAX_MARKER_LENGTH, withState } from './state.ts';
import { shownTexts } from './untrusted.ts';
import { Writer } from './writer.ts';

/** The marker of a posted comment can always grow to its full size. */
const MAX_BODY_LENGTH = MAX_COMMENT_LENGTH - MAX_MARKER_LENGTH - 1;
const MAX_FOOTER_LENGTH = 4096;

/**
 * The finished body of a comment, checked as a whole and short enough to post.
 * @throws SecretError if any part holds a secret, or several do together.
 */
export function renderComment(comment: Comment | readonly Part[], policy: TextPolicy): string {
  const { state, parts, footer = [] }: Comment = 'parts' in comment ? comment : { parts: comment };
  const composer = new Composer(policy);
  const [main, foot] = [composer.blocks(parts), composer.blocks(footer)];
  for (const fields of [composer.written, composer.shown, shownTexts([...main, ...foot])]) {
    refuseSecrets(fields, policy.secrets);
  }

  const issues = [...(policy.issues ?? []), ...composer.ownIssues];
  // Each field was held to the limit on density. Our own lists and tables may be denser.
  const { ownUrls, ownDiagrams, ownSuggestions } = composer;
  const writer = new Writer({ ...policy, issues, ownUrls, ownDiagrams, ownSuggestions }, Number.POSITIVE_INFINITY);
  const ending = writer.write(foot, MAX_FOOTER_LENGTH);
  const beginning = writer.write(main, MAX_BODY_LENGTH - ending.length - 2);
  const body = writer.verify([beginning, ending].filter(Boolean).join('\n\n'), MAX_BODY_LENGTH);
  const finished = state ? withState(body, state) : body;
  // Addresses and the state are not among the shown texts.
  refuseSecrets([finished], policy.secrets);
  return finished;
}
