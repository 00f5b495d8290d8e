import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import { doerOf, type Issue, type IssueComment, labelNames, sameName } from '../../github/issues.ts';
import { type Phrase, paragraph } from '../../markdown/parts.ts';
import type { StateData } from '../../markdown/state.ts';
import { shifted } from '../days.ts';
import type { History } from '../history.ts';
import { hasLabel } from '../labels.ts';
import { inLanguage, languageOf } from '../language.ts';
import { type MarkerKind, marked } from '../markers.ts';
import type { Setup } from '../setup.ts';
import type { Thread } from '../thread.ts';
import type { Cause } from './plan.ts';
import { CATALOGUE, type Wording } from './wording.ts';

/** @limit How long a lost event is made up for | A sweep still acts on answers and objections, but no model runs and no command is obeyed. */
export const CATCH_UP_DAYS = 3;
/** @limit How far back a sweep looks for merges, and for replies on issues that it closed | An older fix needs its label by hand. */
export const LOOKBACK_DAYS = 14;

const ACCEPTING_LABEL =
  /(?<!\b(?:not|no|non|cannot|can't|needs?|to be|awaiting)[ _-])\b(?:confirmed|accepted|reproduced|in[ _-]progress|planned|roadmap|help[ _-]wanted|good[ _-]first[ _-]issue)\b/i;

/** What every issue is judged by. */
export interface Rules extends Setup {
  now: string;
  /** False where the model is switched off, and in a sweep. */
  hasModel: boolean;
  /** When this workflow came to the default branch, if that is known. */
  installedAt?: string;
}

export const causeOf = ({ id, user, created_at }: IssueComment): Cause => ({
  id: `comment ${id}`,
  by: user?.login,
  at: created_at,
});

export const isTrigger = ({ trigger }: History, { id }: Pick<Cause, 'id'>): boolean => trigger?.id === id;

/** What came before the installation is no lost event, and its author was not told that a model would read it. */
export const isBeforeInstallation = (at: string, { installedAt = '' }: Rules): boolean => at < installedAt;

/** Older causes start nothing, so that an installation does not answer years of history. */
export function isFresh(history: History, cause: Cause, rules: Rules): boolean {
  if (isTrigger(history, cause)) return true;
  return cause.at > shifted(rules.now, -CATCH_UP_DAYS) && !isBeforeInstallation(cause.at, rules);
}

/** Such an issue is never reminded, closed as unanswered or as a duplicate, or locked. */
export function isExempt(issue: Issue, { lifecycle }: Settings): boolean {
  const { exempt_labels, exempt_assignees, exempt_upvotes } = lifecycle;
  return (
    hasLabel(issue, ...exempt_labels) ||
    (exempt_assignees && (issue.assignees ?? []).length > 0) ||
    (exempt_upvotes > 0 && (issue.reactions?.['+1'] ?? 0) >= exempt_upvotes)
  );
}

/** Someone has assigned it, planned it, linked a pull request or labelled it as accepted. Our own assigning is routine. */
export function isTakenOn({ issue, events, login, names, hasOpenFix = false }: History): boolean {
  const assignments = events.filter(({ event }) => event === 'assigned');
  const isRoutine = assignments.length > 0 && assignments.every((event) => sameName(doerOf(event), login));
  return (
    hasOpenFix ||
    ((issue.assignees ?? []).length > 0 && !isRoutine) ||
    Boolean(issue.milestone) ||
    events.some(({ event }) => event === 'connected') ||
    labelNames(issue).some((name) => sameName(name, names.fixed) || ACCEPTING_LABEL.test(name))
  );
}

/** A comment in the reporter's language, posted once for each `key`. */
export function say(
  { issue, own }: Thread,
  { kind, key, data = {} }: { kind: MarkerKind; key: string; data?: StateData },
  text: (wording: Wording) => Phrase[],
): Action {
  const body = marked(kind, data, [paragraph(...text(inLanguage(CATALOGUE, languageOf(own))))]);
  return { kind: 'comment', issue: issue.number, key, body };
}

export const openingOf = ({ issue }: Thread): Cause => ({ id: 'opened', by: issue.user?.login, at: issue.created_at });
