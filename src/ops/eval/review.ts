import { LENSES, type ReviewSettings } from '../../config/review.ts';
import { loadSettings, type TrustedFiles } from '../../config/source.ts';
import type { DetectRequest } from '../../detect/detect.ts';
import { Repository } from '../../git/repository.ts';
import type { GitContext } from '../../git/run.ts';
import { findingsOf, isBlocking, type Review, type ReviewFinding, spentOn, unexaminedOf } from '../../review/result.ts';
import { reviewChange } from '../../review/review.ts';
import type { ReviewCase } from './case.ts';
import { type CaseResult, stopIfHopeless } from './result.ts';
import { apart, commitChanges } from './stage.ts';

/** A finding may quote the line next to a fault, such as the call that lacks its check. */
const SLACK_LINES = 2;

interface Setup {
  engine?: DetectRequest['engine'];
  review?: ReviewSettings;
  /** The exceptions that silence the rules, where the model is measured alone. */
  files: TrustedFiles;
}

/** A model's note and a rule's suspect are leads that a reader may skip, so they neither find a fault nor raise an alarm. */
const isAlarm = (finding: ReviewFinding): boolean => isBlocking(finding) || (finding.severity ?? 'note') !== 'note';

function isAt({ path, line, endLine }: ReviewCase['edit'], finding: ReviewFinding): boolean {
  // A finding in a caller that the edit breaks leads back to the edited file.
  if (finding.path !== path) return finding.cause?.path === path;
  const [from = line, to = from] = [finding.line, finding.endLine];
  return from <= endLine + SLACK_LINES && to >= line - SLACK_LINES;
}

/** A fault is found by an alarm at its place under any lens. On the clean twin, an alarm anywhere is a false one. */
function resultOf({ name, expect, edit }: ReviewCase, review: Review, milliseconds: number): CaseResult {
  const alarms = findingsOf(review).filter(
    (finding) => isAlarm(finding) && (expect.length === 0 || isAt(edit, finding)),
  );
  const raised = LENSES.filter((lens) =>
    alarms.some(({ rule, severity }) => (severity ? rule : 'model/security') === `model/${lens}`),
  );
  const reason = alarms.length > 0 ? undefined : (review.failure ?? unexaminedOf(review)[0]?.reason);
  return {
    name,
    expect,
    outcome: alarms.length > 0 ? 'threat' : reason === undefined ? 'clean' : 'incomplete',
    found: expect.length > 0 && alarms.length > 0 ? expect : raised,
    rules: [...new Set(alarms.map(({ rule }) => rule))],
    reason,
    milliseconds,
    usage: spentOn(review),
  };
}

/** Commits a pull request in the empty directory `cwd`, and reviews it as `sallyport review` would. */
export async function reviewCase(
  given: ReviewCase,
  { cwd, env, signal }: GitContext,
  setup: Setup,
): Promise<CaseResult> {
  const { title, description: body, files } = given.pull;
  const context = { cwd, env: apart(env), signal };
  await commitChanges({ files, message: title }, context);
  const defaults = await loadSettings(setup.files);
  const settings = {
    ...defaults,
    engine: { ...defaults.engine, ...setup.engine },
    review: setup.review ?? defaults.review,
  };
  const engine =
    setup.engine &&
    new (await import('../../engine/engine.ts')).Engine({ ...settings.engine, name: setup.engine.name }, context);
  const repository = new Repository(context);
  try {
    const [base, head] = [await repository.resolve('main~1'), await repository.resolve('main')];
    const subject = { repository, base, mergeBase: base, head, settings, proposal: { title, body, labels: [] } };
    const started = performance.now();
    const review = await reviewChange({ ...subject, skipsIntake: true }, { engine });
    stopIfHopeless({ kind: review.model?.failure, message: review.failure ?? '' });
    return resultOf(given, review, Math.round(performance.now() - started));
  } finally {
    await repository.close();
  }
}
