import type { ReviewSettings } from '../../config/review.ts';
import { isInconclusive } from '../../engine/ending.ts';
import type { Grant } from '../../gate/grant.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Review } from '../result.ts';
import { STATUS_CONTEXT } from '../workflows.ts';
import type { Analysis, Entry } from './artifact.ts';
import { type Identity, identify, jointDigest } from './identity.ts';
import { type Memory, packOpinion, readComment } from './memory.ts';
import { counts, isAbout } from './override.ts';
import { type Candidate, candidatesAt } from './pulls.ts';
import type { Received } from './receive.ts';
import { isOlder, NO_MOMENT, readShown, type Stamp } from './stamp.ts';

export interface Verdict {
  review: Review;
  /** Absent in a merge queue. */
  comment?: { number: number; memory: Memory; isOverrideStale: boolean; mayRequest: boolean };
}

/** What to post for one commit. */
export interface Publication {
  head: string;
  /** One for each candidate that shares the status; none if they were not judged as they stand, which is `pending`. */
  verdicts: Verdict[];
  /** Absent if the status stays as it is. */
  stamp?: Stamp;
  /** Comments that are about an earlier state of their pull request, under which no override may be given. */
  outdated: { number: number; commentId: number }[];
  /** Why GitHub could not say how things stand. */
  fault?: unknown;
}

/** A candidate as it is now, with our comment on it and the entry that judged it so, if there are those. */
interface Present extends Candidate {
  identity: Identity;
  earlier?: Memory;
  commentId?: number;
  entry?: Entry;
}

/** A run that failed before it knew the merge base has no digest. Its error holds for the head and the base. */
function judges(entry: Entry, { head, base, pull }: Candidate, identity: Identity): boolean {
  if (entry.head !== head || entry.base !== base || entry.pull?.number !== pull?.number) return false;
  return entry.judged ? jointDigest([entry.judged]) === jointDigest([identity]) : !entry.review.files;
}

async function readPresent(
  github: GitHubReader,
  candidate: Candidate,
  { entries }: Analysis,
  { lanes }: ReviewSettings,
): Promise<Present> {
  const identity = await identify(github, candidate, lanes);
  const comment = candidate.pull && (await readComment(github, candidate.pull.number));
  const entry = entries.find((other) => judges(other, candidate, identity));
  return { ...candidate, identity, entry, earlier: comment?.memory, commentId: comment?.id };
}

/** The comment shows a later analysis, or a later answer of the model than the one that this analysis reused. */
function isSuperseded(analysis: Analysis, { earlier, entry }: Present): boolean {
  if (!earlier) return false;
  return isOlder(analysis, earlier) || (entry?.review.opinion?.at ?? Number.POSITIVE_INFINITY) < (earlier.asked ?? 0);
}

function verdictOn({ run, attempt, at }: Analysis, present: Present, entry: Entry, settings: ReviewSettings): Verdict {
  const { head, pull, earlier, identity } = present;
  const { review } = entry;
  if (!pull) return { review };
  const { digest, labellings } = identity;
  const override = review.override && counts(review.override, earlier, head, digest) ? review.override : undefined;
  const isRepeat = earlier?.run === run && earlier.attempt === attempt;
  const memory: Memory = {
    head,
    judged: digest,
    run,
    attempt,
    at,
    labelled: isAbout(earlier, head, digest) ? earlier.labelled : Math.max(0, ...labellings.map(({ event }) => event)),
    charged: (earlier?.charged ?? 0) + Number(entry.pull?.charged === true && !isRepeat),
    // A run that asked no model leaves the earlier opinion for the next one.
    opinion: review.opinion ? packOpinion(review.opinion) : earlier?.opinion,
    asked: review.opinion?.at ?? earlier?.asked,
    mayHaveRequested: settings.request_changes || earlier?.mayHaveRequested,
  };
  const isOverrideStale = !override && labellings.length > 0 && review.files !== undefined;
  return {
    review: { ...review, override },
    comment: { number: pull.number, memory, isOverrideStale, mayRequest: settings.request_changes },
  };
}

function retryOf(entries: readonly Entry[]): Stamp['retry'] {
  const unfinished = entries.filter(({ review: { failure, override, model } }) => {
    // A spent budget or a refusal would end the same way again.
    const isFinal = model?.failure && isInconclusive({ kind: model.failure, message: '' });
    return failure !== undefined && !override && !isFinal;
  });
  if (unfinished.length === 0) return undefined;
  return unfinished.some(({ review }) => review.model?.requests) ? 'paid' : 'free';
}

/**
 * The verdicts, if the analysis judged everything at this head as it now stands and nothing newer is shown. Otherwise
 * the status is left alone if it is current, and becomes `pending` if it is not.
 */
async function publicationAt(
  github: GitHubReader,
  { analysis, candidates }: Received,
  settings: ReviewSettings,
  head: string,
): Promise<Publication | undefined> {
  const sharing = candidatesAt(candidates, head);
  if (sharing.length === 0) return undefined;
  const { latest, stamp, history } = await readShown(github, head);
  const present = await Promise.all(sharing.map((candidate) => readPresent(github, candidate, analysis, settings)));
  const judged = jointDigest(present.map(({ identity }) => identity));
  const isCurrent = stamp?.judged === judged;

  const entries = present.flatMap(({ entry }) => entry ?? []);
  const isLate =
    history.some((shown) => shown && isOlder(analysis, shown)) || present.some((one) => isSuperseded(analysis, one));
  const hasResult = entries.every(({ review }) => review.files);
  // A run that died says nothing against a verdict that still holds.
  if (entries.length === present.length && !isLate && (hasResult || !isCurrent)) {
    const verdicts = present.flatMap((one) => (one.entry ? verdictOn(analysis, one, one.entry, settings) : []));
    const { at, run, attempt } = analysis;
    const next = { at, run, attempt, judged: hasResult ? judged : undefined, retry: retryOf(entries) };
    return { head, verdicts, stamp: next, outdated: [] };
  }
  if (isCurrent) return undefined;
  const outdated = present.flatMap(({ pull, earlier, commentId, identity }) => {
    const allowsOverride = settings.review_override_owners.length > 0 && earlier?.judged !== '';
    const isOutdated = allowsOverride && !isAbout(earlier, head, identity.digest);
    return isOutdated && pull && commentId ? { number: pull.number, commentId } : [];
  });
  // A draft that was never reviewed needs no status, and one that is no verdict holds the merge back already.
  const isHeldBack = latest ? stamp && !stamp.judged : history.length === 0 && sharing.every(({ pull }) => pull?.draft);
  if (!isHeldBack) return { head, verdicts: [], stamp: NO_MOMENT, outdated };
  return outdated.length > 0 ? { head, verdicts: [], outdated } : undefined;
}

/** What is worth posting. A head whose standing cannot be read is held back, and the schedule takes it up. */
export async function publicationsOf(
  github: GitHubReader,
  received: Received,
  settings: ReviewSettings,
): Promise<Publication[]> {
  const publications: Publication[] = [];
  for (const head of received.heads) {
    const publication = await publicationAt(github, received, settings, head).catch((fault: unknown) => ({
      head,
      verdicts: [],
      stamp: NO_MOMENT,
      outdated: [],
      fault,
    }));
    if (publication) publications.push(publication);
  }
  return publications;
}

export function grantFor(publications: readonly Publication[]): Grant {
  const permits = publications.flatMap(({ head, verdicts, outdated }): Grant['permits'] => [
    { target: `commit:${head}`, actions: ['status'] },
    ...outdated.map(({ number }) => ({ target: `issue:${number}`, actions: ['comment-state'] }) as const),
    ...verdicts.flatMap(({ comment }): Grant['permits'] =>
      comment
        ? [
            { target: `issue:${comment.number}`, actions: ['comment'] },
            { target: `pull:${comment.number}`, actions: ['review', 'mark-line-comment', 'withdraw-review'] },
          ]
        : [],
    ),
  ]);
  return { stage: 'review publish', permits, contexts: [STATUS_CONTEXT] };
}
