import type { Action } from '../../gate/actions.ts';
import { code, issueLink, link } from '../../markdown/parts.ts';
import { shifted } from '../days.ts';
import type { History } from '../history.ts';
import { addLabels, hasLabel, removeLabels, waitingLabels } from '../labels.ts';
import type { Fix } from '../releases/merges.ts';
import type { Release } from '../releases/releases.ts';
import { notedFixes } from '../releases/shipment.ts';
import type { Thread } from '../thread.ts';
import { type Plan, upkeep } from './plan.ts';
import { LOOKBACK_DAYS, type Rules, say } from './rules.ts';

const overtakenLabels = ({ names }: Thread): string[] => [...waitingLabels(names), names.possible_duplicate];

export function labelAsReleased(thread: Thread): Action[] {
  const { issue, names } = thread;
  return removeLabels(issue, [...overtakenLabels(thread), names.needs_triage, names.fixed]);
}

function closeWith(thread: Thread, { tag, url }: Release, { settings }: Rules): Action[] {
  const issue = thread.issue.number;
  return [
    { kind: 'set-milestone', issue, title: tag },
    say(thread, { kind: 'released', key: tag }, ({ released, stillThere }) => [
      ...released(link(code(tag), url)),
      ...(settings.lifecycle.reopen_after_release_days > 0 ? [' ', stillThere] : []),
    ]),
    { kind: 'close', issue, reason: 'completed' },
    ...labelAsReleased(thread),
  ];
}

/** The notices come before the label, since a label alone would let any release close the issue. */
function announce(thread: Thread, fixes: readonly Fix[]): Action[] {
  const noted = new Set(notedFixes(thread).map(({ pull }) => pull));
  const notices = fixes
    .filter(({ pull }) => !noted.has(pull))
    .map((fix) =>
      say(thread, { kind: 'fixed', key: String(fix.pull), data: fix }, ({ fixed }) => fixed(issueLink(fix.pull))),
    );
  return [
    ...removeLabels(thread.issue, notices.length > 0 ? overtakenLabels(thread) : []),
    ...notices,
    ...addLabels(thread.issue, [thread.names.fixed]),
  ];
}

/** Takes back what we said of a fix. The comment comes last, since it is the record that this was done. */
function retract(thread: Thread, { pull }: Fix): Plan | undefined {
  const { issue, names } = thread;
  if (!hasLabel(issue, names.fixed) && !notedFixes(thread).some((fix) => fix.pull === pull)) return undefined;
  const notice = say(thread, { kind: 'reverted', key: String(pull) }, ({ reverted }) => reverted(issueLink(pull)));
  return upkeep([...removeLabels(issue, [names.fixed]), notice]);
}

/** For an open issue. Nothing if it waits for no release. */
export function planFixed(history: History, rules: Rules): Plan | undefined {
  if (!history.shipment) return undefined;
  const { fixes, reverted, release } = history.shipment;
  if (reverted) return retract(history, reverted);
  if (!release) return upkeep(announce(history, fixes));
  // With only a label to go by, an issue that stayed open long after the release may have been left so on purpose.
  const isUnclear =
    release === 'unclear' || (fixes.length === 0 && release.publishedAt < shifted(rules.now, -LOOKBACK_DAYS));
  return isUnclear ? upkeep(announce(history, fixes), 'unclear-release') : upkeep(closeWith(history, release, rules));
}
