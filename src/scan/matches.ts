import { KNOWN_SECRET } from './known-secrets.ts';
import type { Disguise, Judgement, TextMatch } from './rule.ts';

/** A match whose `start` and `end` count bytes of the text as written. */
export interface LocatedMatch extends TextMatch {
  /** What was matched, without its disguises. */
  text: string;
  disguises: readonly Disguise[];
}

/** Whatever is found under these is placed at the whole encoded run. */
const ENCODINGS: readonly Disguise[] = [
  'base64',
  'gzip',
  'hex',
  'Unicode tag characters',
  'variation selectors',
  'UTF-16',
];

export const isSecret = ({ rule }: Judgement): boolean => rule.category === 'secret_leak';

const strength = ({ confidence }: LocatedMatch): number => (confidence === 'certain' ? 1 : 0);

/** An exception for fixtures of some shape must not lift a live secret that has the same shape. */
const rank = (match: LocatedMatch): number => (match.rule === KNOWN_SECRET ? 2 : strength(match));

/** Two secrets can share one encoded run, and an exception for one must not cover the other. */
function isAnotherSecret(match: LocatedMatch, rival: LocatedMatch): boolean {
  return (
    isSecret(match) &&
    strength(match) + strength(rival) === 2 &&
    match.start === rival.start &&
    match.disguises.join() === rival.disguises.join() &&
    match.disguises.some((disguise) => ENCODINGS.includes(disguise)) &&
    !match.text.includes(rival.text) &&
    !rival.text.includes(match.text)
  );
}

/** The same thing is often seen in several views. The surest and plainest sighting stays, and covers them all. */
export function withoutRepeats(matches: LocatedMatch[]): LocatedMatch[] {
  if (matches.length < 2) return matches;
  const latest = new Map<string, LocatedMatch>();
  const kept: LocatedMatch[] = [];
  for (const match of matches.sort((a, b) => a.start - b.start)) {
    const kind = isSecret(match) ? 'secret' : match.rule.id;
    const rival = latest.get(kind);
    if (!rival || rival.end <= match.start || isAnotherSecret(match, rival)) {
      latest.set(kind, match);
      kept.push(match);
      continue;
    }
    const span = { start: rival.start, end: Math.max(rival.end, match.end) };
    const better = (rank(match) - rank(rival) || rival.disguises.length - match.disguises.length) > 0;
    const [winner, loser] = better ? [match, rival] : [rival, match];
    // A named value was once reported by its shape, and an exception that holds that very value still stands.
    const isSame = winner.rule === KNOWN_SECRET && loser.text === winner.text;
    const formerly = isSame ? [{ rule: loser.rule.id, evidence: loser.text }] : winner.formerly;
    Object.assign(rival, winner, span, { formerly });
  }
  return kept;
}
