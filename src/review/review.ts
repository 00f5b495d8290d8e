import type { Engine } from '../engine/engine.ts';
import type { Spared } from '../engine/presentation.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { NetDiff } from './diff.ts';
import { placeOnLines } from './inline/place.ts';
import type { Thread } from './inline/threads.ts';
import { runIntake } from './intake/intake.ts';
import type { Purse } from './lenses/opinion.ts';
import { exclusionUnder, protectedFilesIn } from './protected.ts';
import { isBlocking, type Override, type Review } from './result.ts';
import { runRules } from './rules.ts';
import { outlineOf, type Subject } from './subject.ts';

export interface ReviewOptions {
  engine?: Engine;
  purse?: Purse;
  override?: Override;
  /** Our earlier comments on the pull request's lines. */
  threads?: readonly Thread[];
}

/** Intake and the rules, always; then a model, if there is one and nothing has decided the matter already. */
export async function reviewChange(subject: Subject, options: ReviewOptions = {}): Promise<Review> {
  const { engine, purse, override, threads } = options;
  const outline = await outlineOf(subject);
  const intake = subject.proposal && (await runIntake(subject, subject.proposal, outline));
  const isExcluded = exclusionUnder(subject.settings);
  const isSpared: Spared = ({ path, oldPath = path }) => isExcluded(path) && isExcluded(oldPath);
  const diff = engine || threads ? new NetDiff(isSpared) : undefined;
  const report = await runRules(subject, outline, diff);
  const protectedFiles = await protectedFilesIn(subject, outline.touched);
  let review: Review = {
    problems: intake?.problems,
    files: { changed: outline.touched.length, unshown: diff?.unshown.size ?? 0 },
    ...report,
    protectedFiles: protectedFiles.map((file) => ({
      ...file,
      path: maskSecrets(file.path, subject.settings.scan.secrets),
    })),
    unlisted: 0,
    override,
  };
  if (!diff || !intake) return review;
  if (engine) {
    const [{ dossierOf }, { nameOf, withOpinion }] = await Promise.all([
      import('./lenses/dossier.ts'),
      import('./lenses/opinion.ts'),
    ]);
    const isAdmitted = intake.problems.length === 0 || override !== undefined;
    if (isAdmitted && !review.findings.some((finding) => isBlocking(finding))) {
      review = await withOpinion(
        await dossierOf({ subject, outline, intake, diff, byRules: review }),
        engine,
        threads ?? [],
        purse,
      );
    } else review.model = { name: nameOf(engine), use: 'skipped', requests: 0 };
  }
  return placeOnLines(review, subject, outline, diff, threads ?? []);
}
