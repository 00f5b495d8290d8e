import type { Settings } from '../../config/schema.ts';
import { readDiscussion } from '../../github/discussions.ts';
import { readMentioned } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { UserError } from '../../text/errors.ts';
import { discussionObstacle, obstacle, requireRights, type Task } from '../tasks.ts';
import { byMaintainer, byReporter, replies, type Thread, threadOf } from '../thread.ts';
import type { EventNamed } from './payload.ts';

/** The reply tasks judge the latest comment of the right person. */
function withSubject(task: Task, thread: Thread): Task {
  if (task.name === 'triage') return task;
  if (task.name === 'follow-up') return { ...task, key: task.key ?? '1' };
  const isAuthor = task.name === 'release-reply' ? byReporter : byMaintainer;
  const comment = replies(thread).findLast((reply) => isAuthor(thread, reply));
  return { ...task, comment: comment && Number(comment.id) };
}

function cannotRun({ name, number }: Task, reason: string): UserError {
  return new UserError(`"${name}" cannot run on #${number}. ${reason}`, "Check the run's inputs.");
}

export async function manualTask(
  github: GitHubReader,
  settings: Settings,
  { inputs, sender }: EventNamed<'workflow_dispatch'>,
): Promise<Task> {
  const { issue: number, mode: name, instruction, override, dry_run: dryRun } = inputs;
  const key = override ? `manual-${(await github.now()).getTime() / 1000}` : undefined;
  const task: Task = { name, number, key, by: sender.login, instruction, override, dryRun };
  await requireRights(github, task);
  if (instruction && name !== 'triage' && name !== 'follow-up') throw cannotRun(task, 'It takes no instruction.');
  if (name === 'discussion-answer') {
    const discussion = await readDiscussion(github, number);
    const reason = discussion
      ? await discussionObstacle(github, task, discussion, settings)
      : 'There is no such discussion.';
    if (reason) throw cannotRun(task, reason);
    return task;
  }
  const issue = await readMentioned(github, number);
  if (!issue || issue.pull_request) throw cannotRun(task, 'There is no such issue.');
  const thread = await threadOf(github, issue, settings.labels);
  const complete = withSubject(task, thread);
  const reason = obstacle(complete, thread, settings);
  if (reason) throw cannotRun(task, reason);
  return complete;
}
