import type { NetDiff } from '../diff.ts';
import { findingsOf, type Review } from '../result.ts';
import type { Outline, Subject } from '../subject.ts';
import { mayHoldSecret } from './secrets.ts';
import { suggestionFor } from './suggestion.ts';
import { anchorOf, marksFor, type Thread, withResolved } from './threads.ts';

/** Adds what belongs on the lines of the diff: the gravest findings, their safe fixes, and marks for earlier comments. */
export async function placeOnLines(
  judged: Review,
  subject: Subject,
  { touched }: Outline,
  diff: NetDiff,
  threads: readonly Thread[],
): Promise<Review> {
  const { findings, opinion } = judged;
  const review = {
    ...judged,
    findings: withResolved(findings, threads, diff),
    opinion: opinion && { ...opinion, findings: withResolved(opinion.findings, threads, diff) },
  };
  // GitHub copies the hunk into a comment and mails it out, and the copy outlives a rewritten history.
  const withSecrets = new Set(findings.filter(({ rule }) => rule.startsWith('secret/')).map(({ path }) => path));
  const files = new Map(touched.filter(({ path }) => !withSecrets.has(path)).map((file) => [file.path, file]));
  const comments = new Map<string, NonNullable<Review['comments']>[number]>();
  for (const finding of findingsOf(review)) {
    const file = finding.isResolved ? undefined : files.get(finding.path ?? '');
    const anchor = file && anchorOf(finding, diff);
    if (!file || !anchor) continue;
    const known = comments.get(anchor.key);
    if (known) {
      // Equal lines share a key, and a finding on the second must not be shown on the first.
      if (known.line <= anchor.endLine && anchor.line <= known.endLine) known.fingerprints.push(finding.fingerprint);
    } else if (comments.size < subject.settings.review.max_inline_comments) {
      if (await mayHoldSecret(subject, file)) {
        files.delete(file.path);
        continue;
      }
      const suggestion = await suggestionFor(subject, file, finding, anchor);
      comments.set(anchor.key, { ...anchor, fingerprints: [finding.fingerprint], suggestion });
    }
  }
  return { ...review, comments: [...comments.values()], marks: marksFor(threads, diff) };
}
