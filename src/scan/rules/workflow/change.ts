import type { FileChange } from '../../../git/change.ts';
import { LimitReached } from '../../../text/budget.ts';
import { outlineOf } from '../../../workflow/fragments.ts';
import { jobsOf } from '../../../workflow/walk.ts';
import { type Node, parseYaml } from '../../../workflow/yaml.ts';
import type { ChangeMatch } from '../../rule.ts';
import { introduced } from '../patch/sides.ts';
import { auditJobs, isWorthParsing } from './audit.ts';
import type { Weakness } from './weakness.ts';

const keyOf = ({ rule, confidence, identity }: Weakness): string => `${rule.id} ${confidence} ${identity}`;

/** The old side is read only if the new one has something to excuse. */
function compare(path: string, after: Node, before: () => Node): ChangeMatch[] {
  const audit = (root: Node): Weakness[] => auditJobs(jobsOf({ path, root }));
  const found = audit(after);
  if (found.length === 0) return [];
  const old = audit(before());
  // What was certain and is now only suspect has got better.
  const excuses = old.flatMap((item): Weakness[] =>
    item.confidence === 'certain' ? [item, { ...item, confidence: 'suspect' }] : [item],
  );
  return introduced(found, excuses, keyOf);
}

const shownAfter = (change: FileChange): string =>
  change
    .hunks()
    .flatMap(({ lines }) => lines.flatMap((line) => (line[0] === '-' ? [] : [line.slice(1)])))
    .join('\n');

function inHunks(change: FileChange): ChangeMatch[] {
  return compare(change.path, outlineOf(change.hunks(), '+'), () => outlineOf(change.hunks(), '-'));
}

/** The weaknesses that a change brings to a workflow or an action. */
export function introducedBy(change: FileChange, versions?: { before: string; after: string }): ChangeMatch[] {
  if (!versions) return isWorthParsing(shownAfter(change)) ? inHunks(change) : [];
  if (!isWorthParsing(versions.after)) return [];
  try {
    return compare(change.path, parseYaml(versions.after), () => parseOld(versions.before));
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    const matches = inHunks(change);
    if (matches.some(({ confidence }) => confidence === 'certain')) return matches;
    throw error;
  }
}

/** A change that repairs a file is not to blame for what the broken one held. */
function parseOld(text: string): Node {
  try {
    return parseYaml(text);
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return outlineOf([{ oldStart: 1, newStart: 1, lines: text.split('\n').map((line) => `-${line}`) }], '-');
  }
}
