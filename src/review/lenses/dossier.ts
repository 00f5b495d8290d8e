import type { Evidence } from '../../engine/task.ts';
import type { Touch } from '../context/related.ts';
import { Sources } from '../context/sources.ts';
import type { NetDiff } from '../diff.ts';
import type { Intake } from '../intake/intake.ts';
import { exclusionUnder } from '../protected.ts';
import type { Review } from '../result.ts';
import { isChanged } from '../rows.ts';
import { COMMITS, DESCRIPTION } from '../rules.ts';
import { namesOf, type Outline, type Subject, type TouchedFile } from '../subject.ts';

interface Findings {
  subject: Subject;
  outline: Outline;
  intake: Intake;
  diff: NetDiff;
  byRules: Review;
}

/** All that is known of one change before a model is asked. */
export interface Dossier extends Findings {
  sources: Sources;
  /** Everything that the author wrote: the description, the commit messages, and then each changed file. */
  authored: Evidence[];
  /** Whether nothing of this file may reach a model. */
  isExcluded(path: string): boolean;
  /** The changed files that a model is to judge. */
  files: TouchedFile[];
}

export async function dossierOf(known: Findings): Promise<Dossier> {
  const { subject, outline, intake, diff, byRules } = known;
  const isListed = exclusionUnder(subject.settings);
  const description = `${subject.proposal?.title}\n\n${intake.description}`;
  const authored: Evidence[] = [
    { name: DESCRIPTION, file: DESCRIPTION, text: description, about: "The author's title and text.", shared: true },
    { name: 'commit messages', file: COMMITS, text: outline.commits.map(({ message }) => message.trim()).join('\n\n') },
    ...diff.evidence,
  ];
  // A file that is moved into an excluded folder also leaves a place that is not.
  const files = outline.touched.filter((file) => !namesOf(file).every(isListed));
  const judged = new Set(files.map(({ path }) => path));
  const counts = byRules.files && {
    ...byRules.files,
    unshown: files.filter(({ path }) => diff.unshown.has(path)).length,
    excluded: outline.touched.length - files.length,
  };
  return {
    ...known,
    byRules: { ...byRules, files: counts },
    sources: new Sources(subject),
    authored,
    isExcluded: (path) => isListed(path) && !judged.has(path),
    files,
  };
}

/** @limit Changed files that get context in a review | The model gets the diff of the others alone. */
export const MOST_TOUCHES = 200;

/** The changed lines of these files, or the given ones. A file that the head lacks or that is not text has none. */
export async function touchesIn(
  { sources, diff }: Dossier,
  files: Iterable<readonly [path: string, lines: readonly number[] | 'all']>,
): Promise<Touch[]> {
  const touches: Touch[] = [];
  for (const [path, given] of [...files].slice(0, MOST_TOUCHES)) {
    const source = diff.unshown.has(path) ? undefined : await sources.file(path);
    const changed = [
      ...new Set(
        diff
          .rowsIn(path)
          .filter(isChanged)
          .map((row) => row.new),
      ),
    ];
    const whole = changed.length > 0 ? changed : (source?.lines.map((_, at) => at + 1) ?? []);
    if (source) touches.push({ source, lines: given === 'all' ? whole : given });
  }
  return touches;
}
