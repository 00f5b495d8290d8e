import type { Lens } from '../../config/review.ts';
import type { Located } from '../../engine/claims.ts';
import type { Failure } from '../../engine/ending.ts';
import type { Engine } from '../../engine/engine.ts';
import { containsSecret, maskSecrets } from '../../scan/secrets.ts';
import type { Scope } from '../rereview/scope.ts';
import { MAX_TEXT_LENGTH, type Opinion, type ReviewFinding } from '../result.ts';
import aboutAgain from './again.md?raw';
import { ANSWER, type Answer, claimsIn, type LensClaim, unanswered } from './answer.ts';
import { causesOf } from './causes.ts';
import type { Dossier } from './dossier.ts';
import firstPass from './lenses.md?raw';
import refutePass from './refute.md?raw';
import { type Request, requestFor } from './request.ts';
import instructions from './review.md?raw';

const PASSES: readonly { focus: string; lenses: readonly Lens[] }[] = [
  { focus: firstPass, lenses: ['security', 'code', 'spec', 'impact'] },
  { focus: refutePass, lenses: ['security', 'quality'] },
];

/** An opinion that was given to other prompts is not built on. */
export const PROMPTS = [instructions, PASSES];

export interface Consultation extends Pick<Opinion, 'summaries' | 'findings' | 'unexamined'> {
  /** Notes and warnings whose quote was not found. */
  dropped: number;
  failure?: Failure;
}

async function findingOf(
  { claim, finding, location }: Located<LensClaim>,
  dossier: Dossier,
  request: Request,
): Promise<ReviewFinding> {
  const { side, quote, elided, isAmbiguous, lastLine } = location;
  const line = finding.line || undefined;
  const isPlaced = !elided && !isAmbiguous;
  // The artifact cuts long texts, and half a fix must never be offered.
  const fix =
    claim.fix && isPlaced && Math.max(claim.fix.length, quote.length) <= MAX_TEXT_LENGTH ? claim.fix : undefined;
  // A fix that holds a secret must not reach the artifact or the marker, even unoffered.
  const isSafe = fix !== undefined && !containsSecret(fix, dossier.subject.settings.scan.secrets);
  const located = {
    ...finding,
    severity: claim.severity,
    line,
    endLine: line && lastLine,
    side,
    quote,
    fix: isSafe ? fix : undefined,
  };
  return side === 'context' ? { ...located, ...(await causesOf(located, claim.cause, dossier, request)) } : located;
}

/** The lenses, and then a refute pass that gets the same evidence and nothing of their answer. */
export async function consult(
  engine: Engine,
  dossier: Dossier,
  scope: Scope,
  earlier: readonly ReviewFinding[],
): Promise<Consultation> {
  const { subject, diff, byRules, isExcluded } = dossier;
  const { review: settings, engine: limits, scan } = subject.settings;
  const request = await requestFor(dossier, scope, earlier);
  const { evidence } = request;
  const parts = Math.ceil(evidence.reduce((bytes, { text }) => bytes + text.length, 1) / limits.part_bytes);
  const byMaintainers =
    request.instructions.length > 0 ? ["## The maintainers' instructions", ...request.instructions] : [];
  const task = {
    instructions,
    evidence,
    schema: ANSWER,
    repeated: true,
    leads: byRules.findings.filter(({ path }) => path === undefined || scope.paths.has(path)),
    repository: { directory: subject.repository.git.context.cwd, revision: subject.head, isWithheld: isExcluded },
    claimsIn: (given: unknown) => claimsIn(given, settings.blocking_lenses),
  };
  const consultation: Consultation = { summaries: [], findings: [], unexamined: [...diff.seen.unexamined], dropped: 0 };
  for (const [at, { focus, lenses }] of PASSES.entries()) {
    const pass = {
      focus: [focus, ...(scope.since || earlier.length > 0 ? [aboutAgain] : []), ...byMaintainers].join('\n'),
      check: (answer: Answer) => unanswered(answer, lenses),
      reserveTurns: Math.min((PASSES.length - 1 - at) * parts, Math.floor(limits.max_turns / 2)),
    };
    // The summary of one part does not describe the whole, so a split change gets none.
    const result = await engine.judge({ ...task, ...pass }, { worst: () => ({ summary: '' }) });
    consultation.summaries.push(maskSecrets(result.answer?.summary ?? '', scan.secrets));
    for (const located of result.located) consultation.findings.push(await findingOf(located, dossier, request));
    consultation.unexamined.push(...result.unexamined);
    consultation.dropped += result.dropped;
    if (result.failure) return { ...consultation, failure: result.failure };
  }
  return consultation;
}
