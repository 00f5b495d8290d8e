import { type Discussion, readDiscussion } from '../../github/discussions.ts';
import { sameName } from '../../github/issues.ts';
import { looksLikeInsider } from '../../github/roles.ts';
import { DAY_MS } from '../../github/time.ts';
import { holdsSecret } from '../notices.ts';
import { isBeforeInstallation } from '../reconcile/rules.ts';
import { discussionObstacle, type Task } from '../tasks.ts';
import { mayWrite } from '../thread.ts';
import { admitNew, type EventContext } from './admission.ts';
import { authorOf, exceededLimit } from './limits.ts';
import type { EventNamed } from './payload.ts';
import { LATE_DISCUSSION_MS, readRecentDiscussions, readTally } from './tally.ts';

/** @limit Late discussions that one scheduled run reads | The rest waits for the next run. */
const MOST_EXAMINED = 30;

/** This job cannot write to a discussion, so the warning of a pasted secret is a task too. */
async function warningFor({ github, settings }: EventContext, discussion: Discussion): Promise<Task[]> {
  const task: Task = { name: 'discussion-answer', number: discussion.number, warnOnly: true };
  return holdsSecret(discussion, settings) && !(await discussionObstacle(github, task, discussion, settings))
    ? [task]
    : [];
}

export async function onDiscussion(
  context: EventContext,
  { discussion: { number }, sender }: EventNamed<'discussion'>,
): Promise<Task[]> {
  const { github, settings, hasModel, log } = context;
  const discussion = await readDiscussion(github, number);
  if (!discussion) return [];
  // When a maintainer turns an issue into a discussion, its author did not ask for an answer.
  if (!hasModel || !sameName(discussion.user?.login, sender.login) || (await mayWrite(github, sender.login)))
    return warningFor(context, discussion);
  const task: Task = { name: 'discussion-answer', number };
  const reason =
    (await discussionObstacle(github, task, discussion, settings)) ?? (await admitNew(context, number, sender.login));
  if (reason) log(`Discussion #${number} gets no answer now. ${reason}`);
  return reason ? warningFor(context, discussion) : [task];
}

/** Discussions that are a day old and still unanswered, oldest first, as far as the limits have room. */
export async function* lateDiscussions(context: EventContext): AsyncGenerator<Task> {
  const { github, settings, hasModel } = context;
  const now = (await github.now()).getTime();
  const recent = hasModel ? await readRecentDiscussions(github, settings, now - LATE_DISCUSSION_MS) : [];
  const waiting = recent.filter(
    ({ created_at, comments }) =>
      Date.parse(created_at) <= now - DAY_MS &&
      !isBeforeInstallation(created_at, context) &&
      !comments.some(
        ({ user, author_association }) => sameName(user?.login, github.login) || looksLikeInsider(author_association),
      ),
  );
  if (waiting.length === 0) return;
  const tally = await readTally(github, settings);
  let examined = 0;
  for (const post of waiting.toReversed()) {
    const claim = { number: post.number, by: authorOf(post), counts: 'retry' } as const;
    if (exceededLimit(tally, claim, settings.engine)) continue;
    if (++examined > MOST_EXAMINED) return;
    const task: Task = { name: 'discussion-answer', number: post.number, late: true };
    const discussion = await readDiscussion(github, post.number);
    if (!discussion || (await mayWrite(github, claim.by))) continue;
    if (await discussionObstacle(github, task, discussion, settings)) continue;
    tally.runs.push({ ...claim, at: now / 1000, task: claim.counts });
    yield task;
  }
}
