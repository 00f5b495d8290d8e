import type { Lens } from '../../config/review.ts';
import type { Failure } from '../../engine/ending.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Evidence, SplitResult } from '../../engine/task.ts';
import type { Unexamined } from '../../scan/finding.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { sha256 } from '../../text/digest.ts';
import type { Intake } from '../intake/intake.ts';
import { gravestFirst, type Opinion, type Review } from '../result.ts';
import { COMMITS, DESCRIPTION, type DiffEvidence } from '../rules.ts';
import type { Outline, Subject } from '../subject.ts';
import { type Answer, answerSchema, blocks, combine, remarksIn, verify } from './answer.ts';
import aboutFindings from './findings.md?raw';
import firstPass from './lenses.md?raw';
import refutePass from './refute.md?raw';

const PASSES: readonly { instructions: string; lenses: readonly Lens[] }[] = [
  { instructions: `${firstPass}\n${aboutFindings}`, lenses: ['security', 'code', 'spec', 'impact'] },
  { instructions: `${refutePass}\n${aboutFindings}`, lenses: ['security', 'quality'] },
];

const MOST_SPECS = 3;
const PROTECTED = 'A protected file: it decides what is built, run or trusted. Give it the security lens.';

/** All that a model is shown of one change. */
export interface Dossier {
  subject: Subject;
  outline: Outline;
  intake: Intake;
  diff: DiffEvidence;
  byRules: Review;
}

/** It leaves the description out, so that editing it buys no second opinion. */
export function digestOf({ subject: { settings }, diff }: Dossier, model: string): string {
  const inputs = [diff.digest(), settings.review, settings.engine, settings.scan, model, PASSES];
  return sha256(JSON.stringify(inputs)).slice(0, 32);
}

function evidenceOf({ subject, outline, intake, diff, byRules }: Dossier): Evidence[] {
  const protectedPaths = new Set(byRules.protectedFiles.map(({ path }) => path));
  const description = `${subject.proposal?.title}\n\n${intake.description}`;
  const messages = outline.commits.map(({ message }) => message.trim()).join('\n\n');
  const specs = intake.specs.slice(0, MOST_SPECS);
  return [
    { name: DESCRIPTION, file: DESCRIPTION, text: description, about: "The author's title and text.", shared: true },
    ...specs.map(({ path, text }) => ({ name: path, text, about: 'A spec that the author names.', shared: true })),
    { name: 'commit messages', file: COMMITS, text: messages },
    ...diff.evidence.map((item) => (protectedPaths.has(item.name) ? { ...item, about: PROTECTED } : item)),
  ];
}

function correctionOf(answer: Answer, evidence: readonly Evidence[], blocking: readonly Lens[]): string | undefined {
  const lost = remarksIn(answer).filter((remark) => !verify(remark, evidence, blocking));
  const lines = lost.map((remark) => {
    const where = blocks(remark, blocking) ? 'the lines that the change adds or removes' : 'the change';
    return `In ${remark.lens}, ${JSON.stringify(remark.quote.slice(0, 80))} was not found in ${where}. Copy it exactly.`;
  });
  return lines.join('\n') || undefined;
}

/** A block that was located once stands, even in an answer that went back. One that never was leaves a doubt. */
function settle(result: SplitResult<Answer>, blocking: readonly Lens[]): Pick<Opinion, 'findings' | 'unexamined'> {
  const refusedBlocks = result.refused.flatMap(remarksIn).filter((remark) => blocks(remark, blocking));
  const remarks = [...refusedBlocks, ...(result.answer ? remarksIn(result.answer) : [])];
  const findings = remarks.flatMap((remark) => verify(remark, result.evidence, blocking) ?? []);
  const isInDoubt = refusedBlocks.length > 0 && !findings.some(({ confidence }) => confidence === 'certain');
  const reason = 'The model reported a block, but no quote of it could be found in the change.';
  const doubt: Unexamined[] = isInDoubt ? [{ file: "the model's claim", reason, cause: 'limit' }] : [];
  return { findings, unexamined: [...doubt, ...result.unexamined] };
}

/** The lenses, and then a refute pass that gets the same evidence and nothing of their answer. */
export async function consult(
  engine: Engine,
  dossier: Dossier,
  digest: string,
): Promise<{ opinion: Opinion; failure?: Failure }> {
  const { subject, diff, byRules } = dossier;
  const blocking = subject.settings.review.blocking_lenses;
  const task = {
    evidence: evidenceOf(dossier),
    leads: byRules.findings,
    repository: { directory: subject.repository.git.context.cwd, revision: subject.head },
    check: (answer: Answer, evidence: readonly Evidence[]) => correctionOf(answer, evidence, blocking),
  };
  const results: SplitResult<Answer>[] = [];
  for (const { instructions, lenses } of PASSES) {
    if (results.at(-1)?.failure) break;
    results.push(await engine.askInParts({ ...task, instructions, schema: answerSchema(lenses) }, { worst: combine }));
  }
  const settled = results.map((result) => settle(result, blocking));
  const gravestLast = gravestFirst(settled.flatMap(({ findings }) => findings)).toReversed();
  const distinct = new Map(gravestLast.map((finding) => [finding.fingerprint, finding]));
  const opinion = {
    digest,
    summaries: results.map(({ answer }) => maskSecrets(answer?.summary ?? '')),
    findings: gravestFirst([...distinct.values()].toReversed()),
    unexamined: [...diff.seen.unexamined, ...settled.flatMap(({ unexamined }) => unexamined)],
    unlisted: 0,
  };
  return { opinion, failure: results.at(-1)?.failure };
}
