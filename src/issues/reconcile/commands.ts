import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import type { IssueComment } from '../../github/issues.ts';
import { addressesAssistant, asksToOptOut, type Command } from '../command.ts';
import { isMuted } from '../form.ts';
import type { History } from '../history.ts';
import { addLabels, hasLabel, removeLabels } from '../labels.ts';
import { languageOf } from '../language.ts';
import { marked } from '../markers.ts';
import { duplicateNotice } from '../notices.ts';
import { byMaintainer, byReporter, byUs, commandOf, labelEvents, lastAnswer, runsOn, type Thread } from '../thread.ts';
import { wordingIn } from '../wording.ts';
import type { Step } from './plan.ts';
import { causeOf, isFresh, isTrigger, type Rules } from './rules.ts';

const OPPOSITES: Partial<Record<Command['name'], Command['name']>> = {
  mute: 'unmute',
  unmute: 'mute',
  duplicate: 'not-duplicate',
  'not-duplicate': 'duplicate',
};

type Effect = Pick<Step, 'actions' | 'task' | 'counts'>;

/** Eyes say that a comment was acted on, and a confused face that it was refused. */
export function reaction({ issue }: Thread, comment: IssueComment, content: 'eyes' | 'confused'): Action {
  return { kind: 'react', issue: issue.number, commentId: Number(comment.id), content, optional: true };
}

function isMutedByMaintainer(thread: Thread): boolean {
  if (!hasLabel(thread.issue, thread.names.muted)) return false;
  const orders = thread.comments.map((comment) => commandOf(thread, comment)?.name);
  const lastOrder = orders.findLast((name) => name === 'mute' || name === 'unmute');
  return lastOrder === 'mute' || !byUs(thread, labelEvents(thread, 'labeled', thread.names.muted).at(-1));
}

function again(thread: Thread, { forms }: Settings, comment: IssueComment): Effect | undefined {
  const { issue, names } = thread;
  const task = { name: 'triage', number: issue.number, key: String(comment.id) } as const;
  if (byMaintainer(thread, comment)) return { actions: [], task: { ...task, by: comment.user?.login } };
  const isOvertaken = thread.comments.some(
    (later) => later.id > comment.id && commandOf(thread, later)?.name === 'again',
  );
  const isUsedUp = isOvertaken || runsOn(thread, 'again').length > 0;
  if (isUsedUp || !hasLabel(issue, names.needs_triage) || isMutedByMaintainer(thread)) return undefined;
  return { actions: isMuted(thread, forms) ? unmute(thread) : [], task, counts: 'again' };
}

/** The label's removal is the record that a ticked box no longer counts, so a label that was never set is set first. */
function unmute({ issue, names }: Thread): Action[] {
  return [...addLabels(issue, [names.muted]), { kind: 'remove-label', issue: issue.number, label: names.muted }];
}

function markDuplicate(
  { issue, own, names }: Thread,
  settings: Settings,
  comment: IssueComment,
  original: number,
): Action[] {
  const lang = languageOf(own);
  const notice = duplicateNotice(original, wordingIn(lang), settings);
  const body = marked('duplicate', { lang, duplicate: original, named: true }, [notice]);
  return [
    ...addLabels(issue, [names.possible_duplicate]),
    { kind: 'comment', issue: issue.number, key: String(comment.id), body },
  ];
}

/** Runs can overlap or come late, so of two comments that contradict each other the later one wins. */
function isCountermanded(thread: Thread, { name }: Command, comment: IssueComment): boolean {
  const opposite = OPPOSITES[name];
  const liftsMute = name === 'unmute' || (name === 'again' && !byMaintainer(thread, comment));
  const contradicts = (later: IssueComment): boolean =>
    (opposite !== undefined && commandOf(thread, later)?.name === opposite) ||
    (liftsMute && byReporter(thread, later) && asksToOptOut(later.body));
  return thread.comments.some((later) => later.id >= comment.id && contradicts(later));
}

function obey(thread: History, settings: Settings, command: Command, comment: IssueComment): Effect | undefined {
  const { issue, names } = thread;
  if (isCountermanded(thread, command, comment)) return { actions: [] };
  if (command.name === 'mute') return { actions: addLabels(issue, [names.muted]) };
  if (command.name === 'unmute') return { actions: isMuted(thread, settings.forms) ? unmute(thread) : [] };
  if (issue.state === 'closed') return undefined;
  switch (command.name) {
    case 'again':
      return again(thread, settings, comment);
    case 'waiting':
      return { actions: addLabels(issue, lastAnswer(thread, comment) ? [] : [names.needs_info]) };
    case 'not-duplicate':
      return { actions: removeLabels(issue, [names.possible_duplicate]) };
    case 'duplicate': {
      const isFit = (thread.originals.get(command.original) ?? 'unfit') !== 'unfit';
      return isFit ? { actions: markDuplicate(thread, settings, comment, command.original) } : undefined;
    }
    case 'ask': {
      const asked = { comment: Number(comment.id), key: String(comment.id), by: comment.user?.login };
      return { actions: [], task: { name: 'maintainer-question', number: issue.number, ...asked } };
    }
  }
}

/** Whoever sees no reaction writes the command again. */
function isRepeated(thread: Thread, { name }: Command, { id, user, body }: IssueComment): boolean {
  const repeats = thread.comments.filter(
    (later) => later.id > id && later.user?.login === user?.login && commandOf(thread, later)?.name === name,
  );
  return repeats.some((later) => name !== 'ask' || later.body?.trim() === body?.trim());
}

/** A person has set or removed the action's label since. */
function isOverruled(thread: Thread, action: Action, since: string): boolean {
  const names = action.kind === 'add-labels' ? action.labels : action.kind === 'remove-label' ? [action.label] : [];
  return names
    .flatMap((name) => [...labelEvents(thread, 'labeled', name), ...labelEvents(thread, 'unlabeled', name)])
    .some((event) => event.created_at > since && !byUs(thread, event));
}

function stepFor(history: History, { settings, hasModel }: Rules, command: Command, comment: IssueComment): Step {
  const step = { rule: 'command', cause: causeOf(comment) } as const;
  // The reaction is the only record of a command. Without it every later run would obey again, so those must set it.
  const optional = isTrigger(history, step.cause);
  const react = (content: 'eyes' | 'confused'): Action[] => [{ ...reaction(history, comment, content), optional }];
  const effect = obey(history, settings, command, comment);
  // A comment of ours under the command's key is its result, unless it only tells of the reopening.
  const isSettled =
    history.own.some(({ mark }) => mark.kind !== 'reopened' && mark.key === String(comment.id)) ||
    (!optional && isRepeated(history, command, comment)) ||
    effect?.actions.some((action) => isOverruled(history, action, comment.created_at));
  if (isSettled) return { ...step, actions: react('eyes') };
  if (!effect || (effect.task && !hasModel)) return { ...step, actions: react('confused') };
  return { ...step, ...effect, actions: [...effect.actions, ...react('eyes')], refused: react('confused') };
}

/** A command that is mistyped, or not its author's to give, has no record to keep, so only its own event answers it. */
function refusal(history: History, comment: IssueComment): Step[] {
  const cause = causeOf(comment);
  const isRefused = isTrigger(history, cause) && addressesAssistant(comment.body) && !asksToOptOut(comment.body);
  return isRefused ? [{ rule: 'command', cause, actions: [reaction(history, comment, 'confused')] }] : [];
}

/** The commands that are still to be obeyed. An edit starts no run, so a comment that was edited into one gives none. */
export function commandSteps(history: History, rules: Rules): Step[] {
  return history.comments.flatMap((comment) => {
    const command = commandOf(history, comment);
    if (!command) return refusal(history, comment);
    const cause = causeOf(comment);
    const isAsWritten = isTrigger(history, cause) || comment.updated_at === comment.created_at;
    const isDue = history.unheard.has(comment.id) && isAsWritten && isFresh(history, cause, rules);
    return isDue ? stepFor(history, rules, command, comment) : [];
  });
}
