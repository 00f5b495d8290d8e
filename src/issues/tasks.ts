import * as z from 'zod';
import { ENGINE_NAMES } from '../config/engine-names.ts';
import type { Settings } from '../config/schema.ts';
import type { Target } from '../gate/actions.ts';
import type { Discussion } from '../github/discussions.ts';
import { hasName, type IssueComment, sameName } from '../github/issues.ts';
import type { GitHubReader } from '../github/reader.ts';
import { isAtLeast, roleOf } from '../github/roles.ts';
import { messageOf, UserError } from '../text/errors.ts';
import { parseStrictJson } from '../text/json.ts';
import { hasOptedOut } from './command.ts';
import { isMuted, isUnwanted } from './form.ts';
import { byMaintainer, byReporter, mayWrite, replies, type Thread } from './thread.ts';

// Together these keep the results within one environment variable, which Linux limits to 128 KiB.
/** @limit Model tasks that one run starts | The rest waits for the next run. */
export const MAX_TASKS = 3;
/** @limit Size of one sanitised answer about an issue | It is refused, and the issue is labelled as failed. */
export const MAX_RESULT_BYTES = 43_000;
export const MAX_INSTRUCTION_LENGTH = 500;

export const TASK_NAMES = [
  'triage',
  'follow-up',
  'maintainer-reply',
  'release-reply',
  'maintainer-question',
  'discussion-answer',
] as const;

export type TaskName = (typeof TASK_NAMES)[number];

const task = z.strictObject({
  name: z.enum(TASK_NAMES),
  /** Of the issue or the discussion. */
  number: z.int().positive(),
  /** The comment to judge or answer. */
  comment: z.int().positive().optional(),
  /** Tells the comment that it leads to from an earlier one of its kind. */
  key: z.string().max(40).optional(),
  /** The maintainer who asked for it. */
  by: z.string().max(100).optional(),
  instruction: z.string().max(MAX_INSTRUCTION_LENGTH).optional(),
  override: z.boolean().optional(),
  dryRun: z.boolean().optional(),
  /** The schedule took up the discussion, so the run counts only once we have commented. */
  late: z.boolean().optional(),
  /** No model is asked. The discussion holds a secret, and only `apply` can say so there. */
  warnOnly: z.boolean().optional(),
});

/** One question for the model, as `event` chose it. */
export type Task = z.output<typeof task>;

const result = z.discriminatedUnion('outcome', [
  z.strictObject({ outcome: z.literal('answered'), engine: z.enum(ENGINE_NAMES), answer: z.unknown() }),
  z.strictObject({ outcome: z.enum(['skipped', 'failed']), reason: z.string() }),
]);

/** What `analyze` made of the task at the same place in the list. */
export type Result = z.output<typeof result>;

export const WARNING_ONLY: Result = { outcome: 'skipped', reason: 'The task only warns of a pasted secret.' };

export function targetOfTask({ name, number }: Task): Target {
  return `${name === 'discussion-answer' ? 'discussion' : 'issue'}:${number}`;
}

/** One line of JSON that the runner, which shows it in the next job's log, cannot take for a command. */
export function toJobOutput(list: readonly (Task | Result)[]): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(list).replace(/#(?=\[)|:(?=:)|[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, escaped);
}

export function parseTasks(text: string): Task[] {
  try {
    return z.array(task).max(MAX_TASKS).parse(parseStrictJson(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UserError(`SALLYPORT_TASKS cannot be read: ${cause}`, 'Set it to the output "tasks" of "issues event".');
  }
}

/** The result for the task at this place in the list. One that is missing or damaged is a failure of that task. */
export function resultAt(text: string, at: number): Result {
  try {
    return result.parse(z.array(z.unknown()).parse(parseStrictJson(text))[at]);
  } catch {
    return {
      outcome: 'failed',
      reason: 'SALLYPORT_RESULTS holds no readable result: see the log of "issues analyze".',
    };
  }
}

/** A run on demand needs write access, and a second comment more. */
export async function requireRights(github: GitHubReader, { by, override }: Task): Promise<void> {
  const needed = override ? 'maintain' : 'write';
  if (isAtLeast(await roleOf(github, by), needed)) return;
  throw new UserError(`${by} may not start this run.`, `Ask someone with the role "${needed}" or higher.`);
}

export function judgedComment({ comment }: Task, { comments }: Thread): IssueComment | undefined {
  return comments.find(({ id }) => id === comment);
}

/** Why a task no longer fits its issue, if it does not. Asked before the model runs, and again before any write. */
export function obstacle(task: Task, thread: Thread, { forms }: Settings): string | undefined {
  const { issue } = thread;
  if (issue.locked) return 'The issue is locked.';
  if ((issue.state === 'closed') !== (task.name === 'release-reply')) return `The issue is ${issue.state}.`;
  if (!task.by && isMuted(thread, forms)) return 'The assistant is muted on this issue.';
  if (task.name === 'triage') return undefined;
  const comment = judgedComment(task, thread);
  if (task.name === 'follow-up') {
    const hasJoined = replies(thread, comment).some((reply) => byMaintainer(thread, reply));
    return hasJoined && !task.by ? 'A maintainer has joined the conversation.' : undefined;
  }
  if (task.name === 'maintainer-reply' && hasOptedOut(thread.comments, comment)) return 'Its author opted out.';
  const hasRightAuthor = task.name === 'release-reply' ? byReporter : byMaintainer;
  return comment && hasRightAuthor(thread, comment) ? undefined : 'The comment is gone, or has the wrong author.';
}

/** The same for a discussion. */
export async function discussionObstacle(
  github: GitHubReader,
  task: Task,
  discussion: Discussion,
  { discussions, forms }: Settings,
): Promise<string | undefined> {
  if (discussion.closed || discussion.locked || discussion.isAnswered) return 'It is closed, locked or answered.';
  if (!hasName(discussions.answer_categories, discussion.category.name)) return 'Its category is not answered.';
  if (!task.by && !task.warnOnly && isUnwanted(discussion, forms)) return 'Its author opted out.';
  if (task.override) return undefined;
  for (const login of new Set(discussion.comments.map(({ user }) => user?.login))) {
    if (sameName(login, github.login) || (await mayWrite(github, login))) return 'It has a reply from the project.';
  }
  return undefined;
}
