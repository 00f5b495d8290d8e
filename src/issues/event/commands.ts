import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import { type Issue, type IssueComment, sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { asksToOptOut, type Command } from '../command.ts';
import { isMuted } from '../form.ts';
import { addLabels, hasLabel, LABEL, removeLabels } from '../labels.ts';
import { languageOf } from '../language.ts';
import { marked } from '../markers.ts';
import { duplicateNotice } from '../notices.ts';
import { byMaintainer, byReporter, byUs, commandOf, labelEvents, type Thread } from '../thread.ts';
import { readOriginal } from '../vouching.ts';
import { wordingIn } from '../wording.ts';
import type { Decision } from './decision.ts';
import { lastAnswer, runsOn } from './due.ts';

const OPPOSITES: Partial<Record<Command['name'], Command['name']>> = {
  mute: 'unmute',
  unmute: 'mute',
  duplicate: 'not-duplicate',
  'not-duplicate': 'duplicate',
};

interface Order {
  command: Command;
  comment: IssueComment;
  /** For `duplicate`: the issue that it names, if that can be an original. */
  original?: Issue;
}

export async function readOrder(
  github: GitHubReader,
  { issue }: Thread,
  command: Command,
  comment: IssueComment,
): Promise<Order> {
  const original =
    command.name === 'duplicate' ? await readOriginal(github, command.original, issue.number) : undefined;
  return { command, comment, original };
}

/** Eyes say that a comment was acted on, and a confused face that it was refused. */
export function reaction({ issue }: Thread, comment: IssueComment, content: 'eyes' | 'confused'): Action {
  return { kind: 'react', issue: issue.number, commentId: Number(comment.id), content, optional: true };
}

/** GitHub counts a comment's reactions, which saves asking who gave them. */
export function hasNoReaction({ reactions }: IssueComment): boolean {
  return reactions?.eyes === 0 && reactions.confused === 0;
}

export async function isAcknowledged(github: GitHubReader, comment: IssueComment): Promise<boolean> {
  if (hasNoReaction(comment)) return false;
  const route = '/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions';
  return (await github.list(route, { comment_id: comment.id })).some(
    ({ user, content }) => sameName(user?.login, github.login) && (content === 'eyes' || content === 'confused'),
  );
}

function isMutedByMaintainer(thread: Thread): boolean {
  if (!hasLabel(thread.issue, LABEL.muted)) return false;
  const orders = thread.comments.map((comment) => commandOf(thread, comment)?.name);
  const lastOrder = orders.findLast((name) => name === 'mute' || name === 'unmute');
  return lastOrder === 'mute' || !byUs(thread, labelEvents(thread, 'labeled', LABEL.muted).at(-1));
}

function again(thread: Thread, { forms }: Settings, comment: IssueComment): Decision | undefined {
  const { issue } = thread;
  const task = { name: 'triage', number: issue.number, key: String(comment.id) } as const;
  if (byMaintainer(thread, comment)) return { actions: [], task: { ...task, by: comment.user?.login } };
  const isOvertaken = thread.comments.some(
    (later) => later.id > comment.id && commandOf(thread, later)?.name === 'again',
  );
  const isUsedUp = isOvertaken || runsOn(thread, 'again').length > 0;
  if (isUsedUp || !hasLabel(issue, LABEL.needsTriage) || isMutedByMaintainer(thread)) return undefined;
  return { actions: isMuted(thread, forms) ? unmute(thread) : [], task, counts: 'again' };
}

/** The label's removal is the record that a ticked box no longer counts, so a label that was never set is set first. */
function unmute({ issue }: Thread): Action[] {
  return [...addLabels(issue, [LABEL.muted]), { kind: 'remove-label', issue: issue.number, label: LABEL.muted }];
}

function markDuplicate({ issue, own }: Thread, settings: Settings, comment: IssueComment, original: Issue): Action[] {
  const lang = languageOf(own);
  const notice = duplicateNotice(original.number, wordingIn(lang), settings);
  const body = marked('duplicate', { lang, duplicate: original.number, named: true }, [notice]);
  return [
    ...addLabels(issue, [LABEL.possibleDuplicate]),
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
  return thread.comments.some((later) => later.id > comment.id && contradicts(later));
}

function obey(thread: Thread, settings: Settings, { command, comment, original }: Order): Decision | undefined {
  const { issue } = thread;
  if (isCountermanded(thread, command, comment)) return { actions: [] };
  if (command.name === 'mute') return { actions: addLabels(issue, [LABEL.muted]) };
  if (command.name === 'unmute') return { actions: isMuted(thread, settings.forms) ? unmute(thread) : [] };
  if (issue.state === 'closed') return undefined;
  switch (command.name) {
    case 'again':
      return again(thread, settings, comment);
    case 'waiting':
      return { actions: addLabels(issue, lastAnswer(thread, comment) ? [] : [LABEL.needsInfo]) };
    case 'not-duplicate':
      return { actions: removeLabels(issue, [LABEL.possibleDuplicate]) };
    case 'duplicate':
      return original && { actions: markDuplicate(thread, settings, comment, original) };
    case 'ask': {
      const asked = { comment: Number(comment.id), key: String(comment.id), by: comment.user?.login };
      return { actions: [], task: { name: 'maintainer-question', number: issue.number, ...asked } };
    }
  }
}

/** Carries out a command and reacts to it. */
export function commanded(thread: Thread, settings: Settings, order: Order): Decision {
  const react = (content: 'eyes' | 'confused'): Action => reaction(thread, order.comment, content);
  const decision = obey(thread, settings, order);
  if (!decision) return { actions: [react('confused')] };
  return { ...decision, actions: [...decision.actions, react('eyes')], refused: [react('confused')] };
}
