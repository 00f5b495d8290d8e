import type { Action } from '../../gate/actions.ts';
import type { Gate } from '../../gate/gate.ts';
import { readOwnComments } from '../../github/marked.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { paragraph } from '../../markdown/parts.ts';
import { UserError } from '../../text/errors.ts';
import { languageOf } from '../language.ts';
import { dataOf, marked, type Run } from '../markers.ts';
import type { Rules } from '../reconcile/rules.ts';
import type { Thread } from '../thread.ts';
import { wordingIn } from '../wording.ts';
import { authorOf, exceededLimit } from './limits.ts';
import { readTally } from './tally.ts';

/** A marker has room for this many. */
const MOST_RUNS_KEPT = 30;

export interface EventContext extends Rules {
  github: GitHubReader;
  gate: Gate;
  log(line: string): void;
}

async function reasonToWait(check: () => Promise<string | undefined>): Promise<string | undefined> {
  try {
    const limit = await check();
    return limit && `The limit ${limit} is reached.`;
  } catch (error) {
    if (error instanceof UserError) return `The day's runs cannot be counted. ${error.message}`;
    throw error;
  }
}

/** Why a new issue or discussion must wait, or nothing. It is its own record. */
export function admitNew({ github, settings }: EventContext, number: number, by: string): Promise<string | undefined> {
  return reasonToWait(async () =>
    exceededLimit(await readTally(github, settings), { number, by, counts: 'as-new' }, settings.engine),
  );
}

/** Sets the runs in our latest comment, and posts one for the purpose if there is none. */
function record(issue: number, own: Thread['own'], runs: Run[]): Action {
  const latest = own.at(-1);
  if (latest) return { kind: 'comment-state', issue, commentId: Number(latest.id), data: { runs } };
  return { kind: 'comment', issue, body: marked('queued', { runs }, [paragraph(wordingIn(languageOf(own)).queued)]) };
}

/**
 * Why any other run must wait, or nothing. It is recorded first and counted after, so that of two runs that start
 * together at least one sees the other. One that then finds no room takes its record back.
 */
export function admitRecorded(
  context: EventContext,
  { issue, own }: Thread,
  counts: Run['task'],
): Promise<string | undefined> {
  const claim = { number: issue.number, by: authorOf(issue), counts };
  const { github, gate, settings } = context;
  return reasonToWait(async () => {
    const limit = exceededLimit(await readTally(github, settings), claim, settings.engine);
    if (limit) return limit;
    const latest = own.at(-1);
    const earlier = ((latest && dataOf(latest).runs) ?? []).slice(1 - MOST_RUNS_KEPT);
    const run = { at: (await github.now()).getTime() / 1000, task: claim.counts, by: claim.by };
    await gate.apply([record(claim.number, own, [...earlier, run])]);

    const tally = await readTally(github, settings);
    const mine = tally.runs.findLast(
      ({ number, at, task }) => number === claim.number && at === run.at && task === run.task,
    );
    const lateLimit = exceededLimit(
      { ...tally, runs: tally.runs.filter((other) => other !== mine) },
      claim,
      settings.engine,
    );
    if (lateLimit)
      await gate.apply([record(claim.number, latest ? own : await readOwnComments(github, claim.number), earlier)]);
    return lateLimit;
  });
}
