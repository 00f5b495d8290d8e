import { describeUsage } from '../engine/ending.ts';
import { exceptedInWords } from '../scan/finding.ts';
import { counted } from '../text/words.ts';
import { findingsOf, intakeStateOf, isBlocking, type Review, stateOf, unexaminedOf } from './result.ts';

function reasonsAgainst(review: Review): string {
  const blocking = findingsOf(review).filter((finding) => isBlocking(finding, review.override));
  const problems = review.override ? [] : (review.problems ?? []);
  const checks = new Set(problems.filter(({ forMaintainer }) => !forMaintainer).map(({ check }) => check));
  return [
    ...(blocking.length > 0 ? [counted(blocking.length, 'blocking finding')] : []),
    ...(checks.size > 0 ? [`intake failed (${[...checks].join(', ')})`] : []),
  ].join('; ');
}

function passed({ override, opinion, protectedFiles }: Review): string {
  if (override) return `Passed by the override of ${override.by}, for this commit only.`;
  const approval = protectedFiles.length > 0 ? ' Protected files need human approval.' : '';
  return `Passed${opinion ? '' : ' by rules alone'}.${approval}`;
}

/** The schedule knows such a head by its status, and tries it again. */
export const POSTPONED = {
  headline: 'Postponed, which is no finding against the change.',
  reason: 'A limit of model runs may be reached by reviews that are still running. The schedule tries again.',
};

/** The verdict in a line, as the status shows it. */
export function headlineOf(review: Review): string {
  const state = stateOf(review);
  if (state === 'failure') return `Blocked: ${reasonsAgainst(review)}.`;
  if (state === 'pending') return 'Waiting for a maintainer to add a lane label.';
  if (state === 'success') return passed(review);
  if (review.failure === POSTPONED.reason) return POSTPONED.headline;
  if (review.failure !== undefined) return 'Not finished, which is no finding against the change.';
  // A file can be listed for several reasons, and by each pass of the model.
  const items = new Set(unexaminedOf(review).map(({ file, path, reason }) => path ?? `${file}\0${reason}`));
  return `Incomplete: ${counted(items.size, 'item')} not examined.`;
}

function whyNoModel({ files, model, problems, failure, override }: Review): string {
  if (!problems) return '';
  if (!model) return ': no engine is configured';
  if (failure !== undefined) return '';
  if (files?.excluded && files.excluded === files.changed) return ': the settings exclude every file';
  const awaitsIntake = intakeStateOf(problems) !== 'success' && !override;
  return awaitsIntake ? ': a model is asked once intake passes' : ': a model cannot undo a certain finding';
}

function readersOf(review: Review): string {
  const { files, model, opinion } = review;
  if (!files) return 'Nothing was examined.';
  const examined = `Examined ${counted(files.changed, 'file')}`;
  if (!model || !opinion) return `${examined} by rules alone${whyNoModel(review)}.`;
  return [
    opinion.unexamined.length > 0
      ? `${examined} by the rules; ${model.name} was asked and did not finish.`
      : `${examined} by the rules and ${model.name}.`,
    ...(model.reread
      ? [`The model read ${counted(model.reread, 'file')} again, and its other findings carry over.`]
      : []),
    ...(model.use === 'reused' ? ["The model's earlier answer for the same diff is reused."] : []),
    ...(files.unshown > 0
      ? [`The model did not get the lines of ${counted(files.unshown, 'binary or generated file')}.`]
      : []),
    ...(files.excluded ? [`The settings keep ${counted(files.excluded, 'file')} from the model.`] : []),
    ...(opinion.dropped ? [`Left out for a quote that was not found: ${counted(opinion.dropped, 'remark')}.`] : []),
    ...(opinion.usage
      ? [`${model.use === 'reused' ? 'That answer took' : 'Usage:'} ${describeUsage(opinion.usage)}.`]
      : []),
  ].join(' ');
}

/** What read the change, whether a model was asked, and what was excepted. */
export function coverageOf(review: Review): string {
  return [readersOf(review), exceptedInWords(review)].filter(Boolean).join(' ');
}
