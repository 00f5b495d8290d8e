import type { Settings } from '../config/schema.ts';
import type { Action, MarkedText } from '../gate/actions.ts';
import type { Discussion } from '../github/discussions.ts';
import { findMarked } from '../github/marked.ts';
import { issueLink, type Part, paragraph, quote, strong } from '../markdown/parts.ts';
import { containsSecret } from '../scan/secrets.ts';
import { latestOf } from './days.ts';
import { addLabels, hasLabel, removeLabels, waitingLabels } from './labels.ts';
import { languageOf } from './language.ts';
import { dataOf, marked, ofKind } from './markers.ts';
import { byUs, labelEvents, lastReopening, type Thread } from './thread.ts';
import { type Wording, wordingIn } from './wording.ts';

export function secretWarning(wording: Wording): Part {
  return quote(paragraph(strong(wording.secret)));
}

/** The warning alone, or a model's comment that carries it. No marker tells of the latter. */
export function isSecretWarning(comment: Thread['own'][number]): boolean {
  return comment.mark.kind === 'secret' || comment.body.includes(wordingIn(languageOf([comment])).secret);
}

/** A maintainer has deleted a comment since. It may have been our warning, which must not come back every hour. */
export function wasModeratedSince({ events }: Thread, time: string): boolean {
  return events.some(({ event, created_at }) => event === 'comment_deleted' && created_at > time);
}

/** A pasted secret cannot wait for a model that may never run. The reporter, and each other `author`, is told once. */
export function warnOfSecret(thread: Thread, { scan }: Settings, text: string, author?: string): Action[] {
  if (findMarked(thread.own, 'secret', author) || !containsSecret(text, scan.secrets)) return [];
  const body = marked('secret', {}, [secretWarning(wordingIn(languageOf(thread.own)))]);
  return [{ kind: 'comment', issue: thread.issue.number, key: author, body }];
}

export const holdsSecret = ({ title, body }: Discussion, { scan }: Settings): boolean =>
  containsSecret(`${title}\n\n${body}`, scan.secrets);

/** In place of an answer: the warning of a pasted secret, or else, for a late run, the only record that it took place. */
export function insteadOfAnswer(discussion: Discussion, settings: Settings, needsRecord: boolean): Action[] {
  const wording = wordingIn('en');
  const say = (body: MarkedText['body']): Action[] => [
    { kind: 'discussion-comment', discussion: discussion.number, body },
  ];
  if (holdsSecret(discussion, settings)) return say(marked('secret', {}, [secretWarning(wording)]));
  return needsRecord ? say(marked('queued', {}, [paragraph(wording.notAnswered)])) : [];
}

/** Where we have announced an analysis, says that none came. */
export function withdrawAnnouncement({ issue, own }: Thread): Action[] {
  const announcement = findMarked(own, 'queued');
  if (!announcement || ofKind(own, 'analysis').length > 0) return [];
  const body = marked('queued', announcement.mark.data, [paragraph(wordingIn(languageOf(own)).notAnalysed)]);
  return [{ kind: 'comment', issue: issue.number, body, replace: true }];
}

export function duplicateNotice(original: number, wording: Wording, { lifecycle }: Settings): Part {
  const { close_duplicates, duplicate_grace_days } = lifecycle;
  const outlook = close_duplicates ? wording.duplicateCloses(duplicate_grace_days) : wording.duplicateStays;
  return paragraph(strong(...wording.duplicate(issueLink(original))), ' ', outlook);
}

export interface Notice {
  comment: Thread['own'][number];
  original: number;
  /** A maintainer named the original. */
  isNamed: boolean;
}

/**
 * The duplicate notice that the label stands for. One whose label was taken off in between is void, and so is the model's
 * once a later triage names no duplicate.
 */
export function standingNotice(thread: Thread): Notice | undefined {
  const label = thread.names.possible_duplicate;
  const comment = thread.own.findLast((own) => dataOf(own).duplicate);
  if (!comment || !hasLabel(thread.issue, label)) return undefined;
  const { duplicate, named = false } = dataOf(comment);
  const isSuperseded = !named && ofKind(thread.own, 'analysis').some(({ id }) => id > comment.id);
  const isVoid = isSuperseded || latestOf(labelEvents(thread, 'unlabeled', label)) > comment.created_at;
  return duplicate && !isVoid ? { comment, original: duplicate, isNamed: named } : undefined;
}

/** Our comment that closed the issue; nothing if it is open or a person closed it. */
export function closingNotice(thread: Thread): Thread['own'][number] | undefined {
  const closing = thread.events.findLast(({ event }) => event === 'closed');
  if (thread.issue.state === 'open' || !byUs(thread, closing)) return undefined;
  // Every workflow closes under our login, so a notice from before the last reopening explains nothing.
  const notice = ofKind(thread.own, 'closed-unanswered', 'closed-duplicate', 'released').at(-1);
  return notice && notice.created_at >= lastReopening(thread) ? notice : undefined;
}

/** Reopens because of the reply that `key` stands for. The reopening comes last: while the issue is closed, a rerun finishes the job. */
export function reopening({ issue, names }: Thread, key: string, lang: string, text: string): Action[] {
  return [
    ...removeLabels(issue, waitingLabels(names)),
    ...addLabels(issue, [names.needs_triage]),
    {
      kind: 'comment',
      issue: issue.number,
      key,
      body: marked('reopened', { lang }, [paragraph(text)]),
    },
    { kind: 'reopen', issue: issue.number },
  ];
}

/** Undoes our closing of an issue as unanswered or as a duplicate, which its reporter cannot do. */
export function reopeningOnReply(thread: Thread, key: string): Action[] {
  const { names } = thread;
  const lang = languageOf(thread.own);
  return [
    ...removeLabels(thread.issue, [names.duplicate, names.possible_duplicate]),
    ...reopening(thread, key, lang, wordingIn(lang).reopenedByAnswer),
  ];
}
