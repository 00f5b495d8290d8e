import type { Settings } from '../config/schema.ts';
import { type Discussion, readDiscussion } from '../github/discussions.ts';
import type { GitHubReader } from '../github/reader.ts';
import { discussionObstacle, obstacle, type Task } from './tasks.ts';
import { readThread, type Thread } from './thread.ts';

export type Subject = { thread: Thread; discussion?: undefined } | { thread?: undefined; discussion: Discussion };

/** A task's issue or discussion as it is now, or the reason why the task no longer fits it. */
export async function readSubject(github: GitHubReader, task: Task, settings: Settings): Promise<Subject | string> {
  if (task.name === 'discussion-answer') {
    const discussion = await readDiscussion(github, task.number);
    if (!discussion) return 'There is no such discussion.';
    return (await discussionObstacle(github, task, discussion, settings)) ?? { discussion };
  }
  const thread = await readThread(github, task.number, settings.labels);
  return thread ? (obstacle(task, thread, settings) ?? { thread }) : 'There is no such issue.';
}
