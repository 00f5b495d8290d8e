import * as z from 'zod';
import type { FailureKind } from '../engine/ending.ts';
import type { StatusState } from '../gate/actions.ts';
import { usageSchema } from '../gate/ledger/record.ts';
import { CATEGORIES } from '../scan/finding.ts';
import { sha256 } from '../text/digest.ts';

export const MAX_TEXT_LENGTH = 2000;
/** @limit Findings, problems or files in one list of a review's artifact | The gravest are kept and the rest counted; the status is the same. */
const MOST_LISTED = 100;

export const SEVERITIES = ['block', 'warn', 'note'] as const;
const CHECKS = ['disclosure', 'sign-off', 'lane', 'spec', 'flood', 'conventions'] as const;
const SECURITY_LENS_RULE = 'model/security';

const text = z.string().max(MAX_TEXT_LENGTH);
const count = z.int().min(0);
const listOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).max(MOST_LISTED);

export const commitId = z.string().regex(/^(?:[\da-f]{40}|[\da-f]{64})$/);
export const login = z.string().regex(/^[\w-]{1,64}(?:\[bot\])?$/);

/** 128 bits, too many for an author to make two states with the same digest. */
export const shortDigest = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 32);

const hex = (length: number): z.ZodString => z.string().regex(new RegExp(`^[\\da-f]{${length}}$`));

const cause = z.strictObject({ path: text, quote: text, side: z.enum(['added', 'removed']) });

const finding = z.strictObject({
  rule: z.string().regex(/^[a-z]{1,20}\/[\w.-]{1,100}$/),
  category: z.enum([...CATEGORIES, 'review']),
  confidence: z.enum(['certain', 'suspect']),
  /** A lens's own weighing. Whether that blocks is in `confidence`. */
  severity: z.enum(SEVERITIES).optional(),
  file: text,
  path: text.optional(),
  line: count.optional(),
  commit: commitId.optional(),
  message: text,
  remedy: text,
  fingerprint: hex(16),
  excerpt: text.optional(),
  /** What the model quoted, by which a later review finds the place again, with its last line and its side of the diff. */
  quote: text.optional(),
  endLine: count.optional(),
  side: z.enum(['added', 'removed', 'context']).optional(),
  /** For a quote of an unchanged line: the changed line that most likely exposes it. */
  cause: cause.optional(),
  /** For such a block: all that may. It stands while one of them does, or with an empty list while its own line does. */
  causes: listOf(cause).optional(),
  /** The model's replacement for the quote. It is unchecked, and never shown as it is. */
  fix: text.optional(),
  /** A maintainer has resolved its thread. */
  isResolved: z.boolean().optional(),
});

/** Lines of the diff that a comment is on. `key` names the comment across pushes, and `code` is a digest of the lines. */
const anchor = z.strictObject({
  key: hex(16),
  path: text,
  side: z.enum(['old', 'new']),
  line: count,
  endLine: count,
  code: hex(16),
});

const capability = z.strictObject({
  kind: z.enum(['host', 'process', 'credential', 'dynamic-code', 'install-hook', 'dependency']),
  name: text,
  file: text,
  path: text,
  line: count.optional(),
});

const unexamined = z.strictObject({
  file: text,
  path: text.optional(),
  reason: text,
  cause: z.enum(['unreadable', 'limit']),
});

/** `message` and `fix` mark code with backticks. */
const problem = z.strictObject({
  check: z.enum(CHECKS),
  message: text,
  fix: text,
  forMaintainer: z.boolean().optional(),
});

export const opinionSchema = z.strictObject({
  /** Of the diff, the setup and the prompts. */
  digest: hex(32),
  /** Of the settings and the model. A maintainer who changes those starts afresh. */
  setup: hex(32).optional(),
  prompts: hex(32).optional(),
  /** The change that the model has judged in full, and that the next review is compared with. */
  judged: z.strictObject({ mergeBase: commitId, head: commitId }).optional(),
  /** When the model was asked, by GitHub's clock, in seconds. */
  at: count.optional(),
  summaries: listOf(text),
  findings: listOf(finding),
  unexamined: listOf(unexamined),
  /** Blocks whose code a later push took out. */
  dormant: listOf(finding).optional(),
  /** Findings that there was no room to keep. */
  unlisted: count,
  /** Notes and warnings whose quote was not found. */
  dropped: count.optional(),
  usage: usageSchema.optional(),
});

/** `event` is the id of the event that set the label. */
export const overrideSchema = z.strictObject({ by: login, event: count, coversSecurity: z.boolean() });

export const reviewSchema = z.strictObject({
  /** Absent in a merge queue, and after a failure. */
  problems: listOf(problem).optional(),
  /** Absent if the rules never read the change. */
  files: z.strictObject({ changed: count, unshown: count, excluded: count.optional() }).optional(),
  findings: listOf(finding),
  unexamined: listOf(unexamined),
  /** What the change can newly do. */
  capabilities: listOf(capability).optional(),
  excepted: z.strictObject({ count, file: text }).optional(),
  protectedFiles: listOf(z.strictObject({ path: text, owned: z.boolean() })),
  /** Entries that were cut from the lists. */
  unlisted: count,
  /** Absent if no engine is configured. `reread` is how many files a re-review sent, and `failure` the kind of the engine's. */
  model: z
    .strictObject({
      name: text,
      use: z.enum(['asked', 'reused', 'skipped']),
      requests: count,
      reread: count.optional(),
      failure: z.custom<FailureKind>((kind) => /^[a-z_]{1,20}$/.test(String(kind))).optional(),
    })
    .optional(),
  opinion: opinionSchema.optional(),
  /** The comments that belong on lines, the gravest first. A `suggestion` has been checked. */
  comments: listOf(anchor.extend({ fingerprints: listOf(hex(16)), suggestion: text.optional() })).optional(),
  /** Earlier comments whose code has changed, or has come back. */
  marks: listOf(z.strictObject({ key: hex(16), isChanged: z.boolean() })).optional(),
  /** Why the review could not be finished. */
  failure: text.optional(),
  override: overrideSchema.optional(),
});

export type ReviewFinding = z.output<typeof finding>;
export type Cause = z.output<typeof cause>;
export type Anchor = z.output<typeof anchor>;
export type Problem = z.output<typeof problem>;
export type Opinion = z.output<typeof opinionSchema>;
export type Review = z.output<typeof reviewSchema>;
export type Override = NonNullable<Review['override']>;

/** Worst first. */
const STATES: readonly StatusState[] = ['failure', 'error', 'pending', 'success'];

export function failedReview(failure: string): Review {
  return { findings: [], unexamined: [], protectedFiles: [], unlisted: 0, failure };
}

const weightOf = ({ confidence, severity = 'warn' }: ReviewFinding): number =>
  confidence === 'certain' ? -1 : SEVERITIES.indexOf(severity);

export function gravestFirst(findings: readonly ReviewFinding[]): ReviewFinding[] {
  return findings.toSorted((a, b) => weightOf(a) - weightOf(b));
}

/** Without the advice that a maintainer has resolved. A block stays: only an override lifts it. */
export function findingsOf({ findings, opinion }: Review): ReviewFinding[] {
  const all = [...findings, ...(opinion?.findings ?? [])];
  return gravestFirst(all.filter(({ isResolved, confidence }) => !isResolved || confidence === 'certain'));
}

/** What this run spent. An opinion that it reused was paid for by an earlier one. */
export function spentOn({ model, opinion }: Review): Opinion['usage'] {
  return model?.use === 'asked' ? opinion?.usage : undefined;
}

export function unexaminedOf({ unexamined, opinion }: Review): Review['unexamined'] {
  return [...unexamined, ...(opinion?.unexamined ?? [])];
}

/** No override lifts what a rule is certain of, and a model's security block takes a label of its own. */
export function isBlocking({ confidence, rule, category }: ReviewFinding, override?: Override): boolean {
  if (confidence !== 'certain') return false;
  if (!override || category !== 'review') return true;
  return rule === SECURITY_LENS_RULE && !override.coversSecurity;
}

export function intakeStateOf(problems: readonly Problem[]): StatusState {
  if (problems.length === 0) return 'success';
  return problems.every(({ forMaintainer }) => forMaintainer) ? 'pending' : 'failure';
}

export function worstOf<Item>(items: readonly Item[], stateOfItem: (item: Item) => StatusState): Item | undefined {
  return items.toSorted((a, b) => STATES.indexOf(stateOfItem(a)) - STATES.indexOf(stateOfItem(b)))[0];
}

export function stateOf(review: Review): StatusState {
  if (findingsOf(review).some((found) => isBlocking(found, review.override))) return 'failure';
  if (!review.files) return 'error';
  // What the rules could not read may hide a certain finding, so it takes the wider label too.
  if (review.override) return review.override.coversSecurity || review.unexamined.length === 0 ? 'success' : 'error';
  const intake = intakeStateOf(review.problems ?? []);
  const isIncomplete = review.failure !== undefined || unexaminedOf(review).length > 0;
  return intake !== 'failure' && isIncomplete ? 'error' : intake;
}

/** An opinion that ended in an error is asked for again. One that blocks is kept, or retrying would be a way past it. */
export function isReusable({ findings, unexamined }: Opinion): boolean {
  return unexamined.length === 0 || findings.some((found) => isBlocking(found));
}

/** The review as it fits its schema. The gravest findings stay, so its state does not change. */
export function bounded(review: Review): Review {
  let { unlisted } = review;
  const ordered = {
    ...review,
    problems: review.problems?.toSorted((a, b) => Number(a.forMaintainer ?? 0) - Number(b.forMaintainer ?? 0)),
    findings: gravestFirst(review.findings),
    opinion: review.opinion && {
      ...review.opinion,
      findings: gravestFirst(review.opinion.findings),
      // Findings that are cut would not carry over, so the next review reads everything again.
      judged: review.opinion.findings.length > MOST_LISTED ? undefined : review.opinion.judged,
    },
  };
  const json = JSON.stringify(ordered, (_key, value: unknown) => {
    if (typeof value === 'string') return value.slice(0, MAX_TEXT_LENGTH);
    if (!Array.isArray(value)) return value;
    unlisted += Math.max(0, value.length - MOST_LISTED);
    return value.slice(0, MOST_LISTED);
  });
  return { ...JSON.parse(json), unlisted };
}
