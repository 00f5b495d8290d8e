import type { Engine } from '../../engine/engine.ts';
import { type Thread, withResolved } from '../inline/threads.ts';
import { type Carried, carryOver } from '../rereview/carry.ts';
import { type Scope, scopeSince, wholeScope } from '../rereview/scope.ts';
import {
  gravestFirst,
  isBlocking,
  isReusable,
  type Opinion,
  type Review,
  type ReviewFinding,
  shortDigest,
} from '../result.ts';
import { allOrNone } from './causes.ts';
import { consult, PROMPTS } from './consult.ts';
import type { Dossier } from './dossier.ts';

/** What stands between a pull request and a paid request. */
export interface Purse {
  /** The model's last opinion of this pull request. */
  recall(): Promise<Opinion | undefined>;
  /** Brings the commits of an earlier review, which a forced push may have left behind. False if they are gone. */
  fetch(commits: readonly string[]): Promise<boolean>;
  /** Why no model may be asked now, if none may. */
  refusal(): Promise<string | undefined>;
}

const NOTHING_CARRIED: Carried = { standing: [], dormant: [] };

function sizeRefusal({ subject, diff }: Dossier): string | undefined {
  const most = subject.settings.review.max_diff_lines;
  if (most === 0 || diff.changedLines <= most) return undefined;
  return `It changes ${diff.changedLines} lines, and a model is asked about at most ${most}. Split the change.`;
}

/** The gravest of each, where one quote is found twice, or one line under the same lens in another run. */
function merged(fresh: readonly ReviewFinding[], carried: readonly ReviewFinding[]): ReviewFinding[] {
  const placeOf = ({ rule, path, file, line, confidence }: ReviewFinding): string =>
    JSON.stringify([rule, path ?? file, line, confidence]);
  const repeated = new Set(carried.filter(({ line }) => line).map(placeOf));
  // What exposes a line may have been respelled since, so a block that is given again is tied to today's lines too.
  const renewed = carried.map((finding) => {
    const causes = fresh.find((one) => placeOf(one) === placeOf(finding))?.causes;
    if (!causes || finding.side !== 'context') return finding;
    const isTied = causes.length > 0 && finding.causes?.length !== 0;
    return { ...finding, causes: isTied ? allOrNone([...(finding.causes ?? []), ...causes]) : [] };
  });
  const all = gravestFirst([...renewed, ...fresh.filter((finding) => !repeated.has(placeOf(finding)))]);
  return [...new Map(all.toReversed().map((finding) => [finding.fingerprint, finding])).values()].toReversed();
}

async function scopeAfter(
  earlier: Opinion | undefined,
  prompts: string,
  dossier: Dossier,
  purse?: Purse,
): Promise<Scope> {
  const judged = earlier?.prompts === prompts ? earlier.judged : undefined;
  const canCompare = judged && (await purse?.fetch([judged.mergeBase, judged.head]));
  return canCompare ? scopeSince(dossier, judged) : wholeScope(dossier);
}

/**
 * Adds the model's view to what the rules found, and asks only about what it has not judged yet. A block stands for as
 * long as its code does, whatever the model says later: otherwise pushing again would be a way to try one's luck.
 */
export async function withOpinion(
  dossier: Dossier,
  engine: Engine,
  threads: readonly Thread[],
  purse?: Purse,
): Promise<Review> {
  const { subject, diff, byRules, files, outline } = dossier;
  const { head, mergeBase, settings } = subject;
  const name = nameOf(engine);
  const setup = shortDigest([settings.review, settings.engine, settings.scan, name]);
  const prompts = shortDigest(PROMPTS);
  // It leaves the description out, so that editing it buys no second opinion.
  const digest = shortDigest([diff.digest(), setup, prompts]);
  const recalled = await purse?.recall();
  const earlier = (recalled?.setup ?? setup) === setup ? recalled : undefined;
  const judged = { head, mergeBase };
  const reuse = (opinion: Opinion): Review => ({ ...byRules, model: { name, use: 'reused', requests: 0 }, opinion });
  if (earlier?.digest === digest && isReusable(earlier)) return reuse({ ...earlier, judged: earlier.judged && judged });

  const scope = await scopeAfter(earlier, prompts, dossier, purse);
  const mayHaveMoved = (path: string): boolean => scope.since?.news.has(path) ?? true;
  const { standing, dormant } = earlier ? await carryOver(earlier, dossier, mayHaveMoved) : NOTHING_CARRIED;
  const blocks = standing.filter((finding) => isBlocking(finding));
  if (earlier && scope.since && scope.paths.size === 0)
    return reuse({ ...earlier, digest, judged, findings: standing, dormant });
  const skipped: Review = {
    ...byRules,
    findings: [...byRules.findings, ...blocks],
    model: { name, use: 'skipped', requests: 0 },
  };
  if (files.length === 0 && outline.touched.length > 0) return skipped;
  const refusal = sizeRefusal(dossier) ?? (await purse?.refusal());
  if (refusal) return { ...skipped, failure: refusal };

  const isAsked = ({ path, cause, causes = [] }: ReviewFinding): boolean =>
    path === undefined || scope.paths.has(cause?.path ?? path) || causes.some((one) => scope.paths.has(one.path));
  // A dormant block is shown too: its code may only have been respelled.
  const shown = withResolved([...standing, ...dormant].filter(isAsked), threads, diff);
  const { failure, findings, dropped, ...said } = await consult(engine, dossier, scope, shown);
  const isWhole = !failure && said.unexamined.length === 0;
  // Advice in what the model has read again stands only if it says so again.
  const kept = standing.filter((finding) => isBlocking(finding) || !isAsked(finding) || !isWhole);
  const { usage } = engine;
  const opinion: Opinion = {
    ...said,
    digest,
    setup,
    prompts,
    judged: isWhole ? judged : undefined,
    findings: merged(findings, kept),
    dormant,
    unlisted: 0,
    dropped,
    usage,
  };
  const reread = scope.since && scope.paths.size;
  return {
    ...byRules,
    model: { name, use: 'asked', requests: usage.requests, reread, failure: failure?.kind },
    opinion,
    failure: failure?.message,
  };
}

export const nameOf = ({ name, model }: Engine): string => (model ? `${name} (${model})` : name);
