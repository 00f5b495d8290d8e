import type { Engine } from '../engine/engine.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { runIntake } from './intake/intake.ts';
import { consult, type Dossier, digestOf } from './lenses/consult.ts';
import { protectedFilesIn } from './protected.ts';
import { isBlocking, isReusable, type Opinion, type Override, type Review } from './result.ts';
import { DiffEvidence, runRules } from './rules.ts';
import { outlineOf, type Subject } from './subject.ts';

/** What stands between a pull request and a paid request. */
export interface Purse {
  /** The model's last opinion of this pull request. */
  recall(): Promise<Opinion | undefined>;
  /** Why no model may be asked now, if none may. */
  refusal(): Promise<string | undefined>;
}

export interface ReviewOptions {
  engine?: Engine;
  purse?: Purse;
  override?: Override;
}

function sizeRefusal({ subject, diff }: Dossier): string | undefined {
  const most = subject.settings.review.max_diff_lines;
  if (most === 0 || diff.changedLines <= most) return undefined;
  return `It changes ${diff.changedLines} lines, and a model is asked about at most ${most}. Split the change.`;
}

async function withModel(dossier: Dossier, engine: Engine, purse: Purse | undefined): Promise<Review> {
  const { byRules, intake } = dossier;
  const name = engine.model ? `${engine.name} (${engine.model})` : engine.name;
  const skipped: Review = { ...byRules, model: { name, use: 'skipped', requests: 0 } };
  const isAdmitted = intake.problems.length === 0 || byRules.override !== undefined;
  if (!isAdmitted || byRules.findings.some((finding) => isBlocking(finding))) return skipped;

  const digest = digestOf(dossier, name);
  const earlier = await purse?.recall();
  if (earlier?.digest === digest && isReusable(earlier))
    return { ...byRules, model: { name, use: 'reused', requests: 0 }, opinion: earlier };
  const refusal = sizeRefusal(dossier) ?? (await purse?.refusal());
  if (refusal) return { ...skipped, failure: refusal };
  const { opinion, failure } = await consult(engine, dossier, digest);
  const model = { name, use: 'asked', requests: engine.usage.requests } as const;
  return { ...byRules, model, opinion, failure: failure?.message };
}

/** Intake and the rules, always; then a model, if there is one and nothing has decided the matter already. */
export async function reviewChange(subject: Subject, { engine, purse, override }: ReviewOptions = {}): Promise<Review> {
  const outline = await outlineOf(subject);
  const intake = subject.proposal && (await runIntake(subject, subject.proposal, outline));
  const diff = engine && new DiffEvidence();
  const report = await runRules(subject, outline, diff);
  const protectedFiles = await protectedFilesIn(subject, outline.touched);
  const byRules: Review = {
    problems: intake?.problems,
    files: { changed: outline.touched.length, unshown: diff?.unshown.size ?? 0 },
    ...report,
    protectedFiles: protectedFiles.map((file) => ({ ...file, path: maskSecrets(file.path) })),
    unlisted: 0,
    override,
  };
  return engine && diff && intake ? withModel({ subject, outline, intake, diff, byRules }, engine, purse) : byRules;
}
