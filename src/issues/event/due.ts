import type { Settings } from '../../config/schema.ts';
import type { IssueComment } from '../../github/issues.ts';
import { DAY_MS } from '../../github/time.ts';
import { dataOf, ofKind, type Run } from '../markers.ts';
import { closingNotice } from '../notices.ts';
import type { Task } from '../tasks.ts';
import { byMaintainer, byReporter, replies, type Thread } from '../thread.ts';

export interface Due {
  task?: Task;
  counts?: Run['task'];
}

export function runsOn({ own }: Thread, ...tasks: Run['task'][]): Run[] {
  return own.flatMap((comment) => dataOf(comment).runs ?? []).filter(({ task }) => tasks.includes(task));
}

export function hasRunSince(thread: Thread, time: string): boolean {
  return runsOn(thread, 'follow-up', 'release-reply').some(({ at }) => at * 1000 >= Date.parse(time));
}

export function lastAnswer(thread: Thread, after?: IssueComment): IssueComment | undefined {
  return replies(thread, after).findLast((reply) => byReporter(thread, reply));
}

/** Due when our last comment asked something, rounds are left, and no maintainer has taken over. */
export function followUp(thread: Thread, { lifecycle }: Settings): Due {
  const asked = ofKind(thread.own, 'analysis', 'follow-up').at(-1);
  if (!asked || !dataOf(asked).questions) return {};
  const posted = ofKind(thread.own, 'follow-up').length;
  if (Math.max(posted, runsOn(thread, 'follow-up').length) >= lifecycle.max_follow_ups) return {};
  if (replies(thread, asked).some((reply) => byMaintainer(thread, reply))) return {};
  const task = {
    name: 'follow-up',
    number: thread.issue.number,
    comment: Number(asked.id),
    key: String(posted + 1),
  } as const;
  return { task, counts: 'follow-up' };
}

/** Due for the reporter's latest comment, within the days and the replies that a release allows. */
export function releaseReply(thread: Thread, { lifecycle, engine }: Settings): Due {
  const notice = closingNotice(thread);
  const reply = lastAnswer(thread, notice);
  if (notice?.mark.kind !== 'released' || !reply) return {};
  const releasedAt = Date.parse(notice.created_at);
  if (Date.parse(reply.created_at) - releasedAt > lifecycle.reopen_after_release_days * DAY_MS) return {};
  const used = runsOn(thread, 'release-reply').filter(({ at }) => at * 1000 >= releasedAt);
  if (used.length >= engine.release_replies) return {};
  return {
    task: { name: 'release-reply', number: thread.issue.number, comment: Number(reply.id) },
    counts: 'release-reply',
  };
}
