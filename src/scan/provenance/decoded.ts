import { lazy } from '../../text/memo.ts';
import type { Span } from '../disguise/view.ts';
import { Matcher, subjectOf } from '../matcher.ts';
import type { Disguise, TextRules } from '../rule.ts';

/** Part of a text as it reads once its disguises are removed. */
export interface Decoded {
  text: string;
  disguises: readonly Disguise[];
  /** Where a span of it stands in the text as written, if a disguise touched that span. */
  locate(span: Span): Span | undefined;
}

/** It finds nothing, and only tells the matcher what to look for reversed and in ROT13. */
const LINK_ANCHORS: TextRules = { rules: [], anchors: [], scrambledAnchors: ['https://'], inspect: () => [] };

const matcher = lazy(() => new Matcher([], [LINK_ANCHORS]));

export function decodedPartsOf(bytes: Buffer): Decoded[] {
  const parts: Decoded[] = [];
  matcher().match(subjectOf(bytes, 'untrusted'), false, ({ subject, locate }) => {
    parts.push({ text: subject.bytes.toString('latin1'), disguises: subject.disguises, locate });
  });
  return parts;
}
