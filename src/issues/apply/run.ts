import * as z from 'zod';
import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import type { Gate } from '../../gate/gate.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { refuseSecrets } from '../../markdown/secrets.ts';
import { UserError } from '../../text/errors.ts';
import { type Answer, answerSchema, proseOf, reduce } from '../answers.ts';
import { addLabels } from '../labels.ts';
import { insteadOfAnswer, warnOfSecret, withdrawAnnouncement } from '../notices.ts';
import type { Setup } from '../setup.ts';
import { readSubject, type Subject } from '../subject.ts';
import { judgedComment, type Result, requireRights, type Task, WARNING_ONLY } from '../tasks.ts';
import { replies, textOf } from '../thread.ts';
import { verify } from '../verify.ts';
import { readSureOriginal } from '../vouching.ts';
import { readNoticePath } from './notice.ts';
import { planForDiscussion, planForIssue } from './plan.ts';

export interface ApplyContext extends Setup {
  github: GitHubReader;
  gate: Gate;
  /** The repository's page. */
  url: string;
  /** The commit that the run is on, if the runner names one. */
  revision: string | undefined;
  log(line: string): void;
}

/** The job that made the answer read strangers' text, so nothing that it checked is taken as checked. */
function checked(context: ApplyContext, { name }: Task, given: unknown): Answer {
  const parsed = answerSchema(name, context, 'sanitised').safeParse(given);
  if (!parsed.success) {
    const places = parsed.error.issues.map(({ path }) => z.core.toDotPath(path) || 'its set of fields');
    throw new UserError(`The answer does not fit the schema in ${places.join(', ')}.`);
  }
  const answer = reduce(name, parsed.data);
  refuseSecrets(proseOf(answer));
  return answer;
}

async function write(
  context: ApplyContext,
  task: Task,
  { thread, discussion }: Subject,
  result: Result,
): Promise<void> {
  const { github, gate, settings, labels, url, revision } = context;
  if (result.outcome !== 'answered') throw new UserError(`The analysis failed. ${result.reason}`);
  const { answer, issues } = await verify(github, checked(context, task, result.answer), task.number, revision);
  const original = (await readSureOriginal(github, answer.duplicates ?? [], task.number, settings.labels))?.number;
  const draft = {
    task: task.name,
    answer,
    settings,
    engine: result.engine,
    url,
    revision: revision ?? 'HEAD',
    original,
    notice: await readNoticePath(github, settings),
  };
  const plan = thread ? planForIssue(task, thread, labels, draft) : planForDiscussion(task, discussion, draft);
  await gate.apply(plan, { text: { issues }, accountable: task.by });
}

/** `event` leaves the warning of a pasted secret to the model's comment, so it is owed when none comes. */
function insteadOfComment(task: Task, { thread, discussion }: Subject, settings: Settings, hasRun: boolean): Action[] {
  if (discussion) return insteadOfAnswer(discussion, settings, hasRun && task.late === true);
  if (task.name !== 'triage' && task.name !== 'follow-up') return [];
  const answers = replies(thread, judgedComment(task, thread)).map(({ body }) => body);
  return [
    ...warnOfSecret(thread, settings, [textOf(thread), ...answers].join('\n\n')),
    ...withdrawAnnouncement(thread),
  ];
}

/** Writes what one answer leads to. If it cannot, it marks the issue for the maintainers and throws. */
export async function applyResult(context: ApplyContext, task: Task, given: Result): Promise<void> {
  const { github, gate, settings, log } = context;
  const result = task.warnOnly ? WARNING_ONLY : given;
  const subject = await readSubject(github, task, settings);
  if (typeof subject === 'string') return log(`Nothing to do for #${task.number}. ${subject}`);
  if (result.outcome === 'skipped') {
    await gate.apply(insteadOfComment(task, subject, settings, false));
    return log(`No analysis of #${task.number}. ${result.reason}`);
  }
  if (task.by) await requireRights(github, task);
  try {
    await write(context, task, subject, result);
  } catch (error) {
    // The first failure is the one to report, whatever becomes of the label.
    const label = subject.thread ? addLabels(subject.thread.issue, [settings.labels.failed]) : [];
    await gate.apply([...label, ...insteadOfComment(task, subject, settings, true)]).catch(() => undefined);
    throw error;
  }
}
