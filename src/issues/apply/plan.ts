import type { Label } from '../../config/labels.ts';
import type { Action } from '../../gate/actions.ts';
import type { Discussion } from '../../github/discussions.ts';
import { findMarked } from '../../github/marked.ts';
import { SPAM } from '../answers.ts';
import { assignOwners, fingerprintOf } from '../form.ts';
import { addLabels, removeLabels } from '../labels.ts';
import { dataOf, type MarkerData, type MarkerKind } from '../markers.ts';
import { closingNotice, insteadOfAnswer, reopening, standingNotice, withdrawAnnouncement } from '../notices.ts';
import { judgedComment, type Task } from '../tasks.ts';
import { byReporter, labelEvents, replies, type Thread } from '../thread.ts';
import { wordingIn } from '../wording.ts';
import { compose, type Draft } from './comment.ts';
import { labelling, notCorrected } from './labelling.ts';

function post({ number, key }: Task, kind: MarkerKind, data: MarkerData, draft: Draft): Action {
  return { kind: 'comment', issue: number, key, body: { state: { kind, data }, ...compose(draft) } };
}

/** Someone has objected to a notice before, or has reopened the issue. */
function isDisputed(thread: Thread): boolean {
  const wasReopened = thread.events.some(({ event }) => event === 'reopened');
  return wasReopened || labelEvents(thread, 'unlabeled', thread.names.possible_duplicate).length > 0;
}

/** For a new triage that names no duplicate. The model may take back its own notice, but not a maintainer's. */
function retraction({ name }: Task, thread: Thread): Action[] {
  const isModels = name === 'triage' && standingNotice(thread)?.isNamed === false;
  return removeLabels(thread.issue, isModels ? [thread.names.possible_duplicate] : []);
}

/** The comment comes before `needs-info`, so that nobody waits on a question that was never posted. */
function planAnalysis(task: Task, thread: Thread, labels: readonly Label[], draft: Draft): Action[] {
  const { issue } = thread;
  const { answer } = draft;
  if (answer.kind === SPAM)
    return [
      ...retraction(task, thread),
      ...addLabels(issue, notCorrected(thread, [thread.names.invalid])),
      ...withdrawAnnouncement(thread),
    ];
  const kind = task.name === 'triage' ? 'analysis' : 'follow-up';
  const original = isDisputed(thread) ? undefined : draft.original;
  // An answer to a question would count as an objection to the notice.
  const mayAsk = !original && labels.find(({ name }) => name === answer.kind)?.ask !== false;
  const questions = mayAsk ? (answer.missing_information ?? []).filter(Boolean) : [];
  const fresh = {
    lang: answer.language,
    questions: questions.length > 0,
    body: questions.length > 0 ? fingerprintOf(issue.body) : undefined,
    duplicate: original,
  };

  // After a rerun, the labels follow the comment that stands, and whatever happened since.
  const posted = findMarked(thread.own, kind, task.key);
  const said = posted ? dataOf(posted) : fresh;
  const isOver = (label: string): boolean =>
    posted !== undefined &&
    (replies(thread, posted).length > 0 ||
      labelEvents(thread, 'unlabeled', label).some(({ created_at }) => created_at >= posted.created_at));
  const flag = (label: string, applies: unknown, reason?: string): Action[] =>
    addLabels(issue, applies && !isOver(label) ? [label] : [], reason);
  const areas = labels.filter(({ name }) => task.name === 'triage' && answer.areas?.includes(name));
  return [
    ...(posted || original ? [] : retraction(task, thread)),
    ...labelling(thread, labels, answer),
    ...assignOwners(thread, areas),
    ...flag(
      thread.names.possible_duplicate,
      said.duplicate,
      answer.duplicates?.find(({ number }) => number === said.duplicate)?.reason,
    ),
    post(task, kind, fresh, { ...draft, original, answer: { ...answer, missing_information: questions } }),
    ...flag(thread.names.needs_info, said.questions),
    ...removeLabels(issue, [thread.names.failed, thread.names.deferred]),
  ];
}

export function planForIssue(task: Task, thread: Thread, labels: readonly Label[], draft: Draft): Action[] {
  const { language = 'en', waiting_for_reporter, problem_persists, reason } = draft.answer;
  switch (task.name) {
    case 'maintainer-reply': {
      const hasAnswered = replies(thread, judgedComment(task, thread)).some((reply) => byReporter(thread, reply));
      return addLabels(thread.issue, waiting_for_reporter && !hasAnswered ? [thread.names.needs_info] : [], reason);
    }
    case 'release-reply': {
      const mayReopen = task.by !== undefined || closingNotice(thread)?.mark.kind === 'released';
      return problem_persists && mayReopen
        ? reopening(thread, String(task.comment), language, wordingIn(language).reopenedAfterRelease)
        : [];
    }
    case 'maintainer-question':
      return [post(task, 'answer', {}, draft)];
    default:
      return planAnalysis(task, thread, labels, draft);
  }
}

export function planForDiscussion({ number, key, late = false }: Task, discussion: Discussion, draft: Draft): Action[] {
  if (draft.answer.kind === SPAM) return insteadOfAnswer(discussion, draft.settings, late);
  const state = { kind: 'discussion-answer', data: { lang: draft.answer.language } };
  return [{ kind: 'discussion-comment', discussion: number, key, body: { state, ...compose(draft) } }];
}
