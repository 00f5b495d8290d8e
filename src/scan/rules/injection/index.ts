import type { Budget } from '../../../text/budget.ts';
import { lazy } from '../../../text/memo.ts';
import type { Span } from '../../disguise/view.ts';
import type { AnchorHit, Subject, TextMatch, TextRules } from '../../rule.ts';
import { ANCHORS, isLead, SCRAMBLED_ANCHORS } from './anchors.ts';
import { hidesWords, isEncoded, isInvisible } from './disguise.ts';
import { exfiltrationsIn } from './exfiltration.ts';
import { type FileRole, roleOf } from './files.ts';
import { inspectPassage } from './inspect.ts';
import { CAPTIONS } from './layout.ts';
import { type Passage, type Passages, passagesOf } from './passages.ts';
import { Reading } from './reading.ts';
import { HIDDEN_ORDER, RULES } from './rules.ts';
import type { Setting } from './setting.ts';

/** Patterns cost more than a plain search, so a byte that they read counts this many times. */
const READING_COST = 8;
const PASSAGE_COST = 2048;
const FINDING_COST = 32 * 1024;

function maskOf(ranges: readonly Span[], size: number): Uint8Array {
  const mask = new Uint8Array(size);
  for (const { start, end } of ranges) mask.fill(1, start, end);
  return mask;
}

function fileRole(subject: Subject): FileRole | undefined {
  if (subject.origin !== 'change') return undefined;
  const role = roleOf(subject.path ?? '');
  return isInvisible(subject) ? { ...role, holdsSpecimens: () => false } : role;
}

function matchesIn(
  subject: Subject,
  passage: Passage,
  role: FileRole | undefined,
  code: () => Uint8Array,
  budget: Budget,
): TextMatch[] {
  const reading = new Reading(subject.bytes.toString('utf8', passage.start, passage.end));
  const toBytes = (at: number): number =>
    Math.min(passage.end, passage.start + Buffer.byteLength(reading.text.slice(0, at)));
  // Once unescaped, a string of a program is still a string of a program.
  const visibility = role && !role.isProse && subject.disguises.length > 0 ? 'literal' : passage.visibility;
  const isCaption = CAPTIONS.includes(passage.place);
  const setting: Setting = {
    origin: subject.origin,
    role,
    reading,
    visibility,
    isCaption,
    isCode: (at) => code()[toBytes(at)] === 1,
  };

  const isDisguised = (match: TextMatch): boolean => isEncoded(subject) || hidesWords(subject, reading, match);
  const encoded =
    subject.disguises.length > 0
      ? inspectPassage({ ...setting, visibility: 'encoded' }, budget).filter(isDisguised)
      : [];
  return [...encoded, ...inspectPassage(setting, budget)].map((match) => ({
    ...match,
    ...(match.rule === HIDDEN_ORDER && { message: `Text in ${passage.place} gives orders to an AI.` }),
    start: toBytes(match.start),
    end: toBytes(match.end),
  }));
}

/** One finding for one order, though it is read as hidden text, as part of the page and as a forged block. */
function withoutOverlaps(matches: TextMatch[], size: number): TextMatch[] {
  if (matches.length < 2) return matches;
  const weight = ({ confidence, whenEchoed }: TextMatch): number => (confidence === 'certain' ? 2 : whenEchoed ? 1 : 0);
  const taken = new Uint8Array(size);
  return matches
    .sort((a, b) => weight(b) - weight(a))
    .filter(({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end));
}

/** It runs for every message and nearly every changed file, so it looks at the hits alone where it can. */
function isWorthALook(subject: Subject, hits: readonly AnchorHit[], role: FileRole | undefined): boolean {
  const { origin } = subject;
  if (origin !== 'history' && origin !== 'change') return origin !== 'trusted';
  return role?.instructsAgents || isEncoded(subject) || hits.some(({ anchor }) => isLead(anchor));
}

/** What was found before the budget ran out still counts. */
function* read(
  subject: Subject,
  { passages, code }: Passages,
  role: FileRole | undefined,
  budget: Budget,
): Generator<TextMatch> {
  const size = subject.bytes.length;
  const codeMask = lazy(() => maskOf(code, size));
  const matches: TextMatch[] = [];
  try {
    for (const passage of passages) {
      budget.spend(PASSAGE_COST + READING_COST * (passage.end - passage.start));
      const found = matchesIn(subject, passage, role, codeMask, budget);
      matches.push(...found);
      budget.spend(FINDING_COST * found.length);
    }
  } finally {
    yield* withoutOverlaps(matches, size);
  }
}

function inspectWording(subject: Subject, hits: readonly AnchorHit[], budget: Budget): Iterable<TextMatch> {
  const role = fileRole(subject);
  if (!isWorthALook(subject, hits, role)) return [];
  const toRead = passagesOf(subject, hits, role);
  return toRead.passages.length > 0 ? read(subject, toRead, role, budget) : [];
}

/** A picture in a changed page loads when the change is reviewed, as one in a comment does when that is read. */
function inspectPictures({ bytes, origin, path = '', disguises }: Subject): TextMatch[] {
  const isRendered =
    origin === 'output' || origin === 'memory' || (origin === 'change' && /\.(?:mdx?|markdown|html?)$/i.test(path));
  return isRendered && disguises.length === 0 ? exfiltrationsIn(bytes) : [];
}

export const injectionRules: TextRules = {
  rules: RULES,
  anchors: ANCHORS,
  scrambledAnchors: SCRAMBLED_ANCHORS,
  *inspect(subject, hits, budget): Iterable<TextMatch> {
    yield* inspectPictures(subject);
    yield* inspectWording(subject, hits, budget);
  },
};
