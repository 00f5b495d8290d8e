import type { Engine } from '../../engine/engine.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { isAtLeast, roleOf } from '../../github/roles.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import { isAdmittedBot } from '../intake/intake.ts';
import { bounded, failedReview, type Review } from '../result.ts';
import { type Purse, reviewChange } from '../review.ts';
import { ANALYSIS_SCHEMA, type Analysis, type Entry } from './artifact.ts';
import { readMemory } from './memory.ts';
import { type Site, withSubject } from './objects.ts';
import { findOverride } from './override.ts';
import { authorOf, type Pull, proposalOf, readOpenPulls } from './pulls.ts';
import { type Run, wasRerun } from './runs.ts';
import { Spending } from './spending.ts';
import { pullsOf, type Wake, wakeOf } from './wake.ts';

export interface AnalyzeOptions {
  /** The run that woke this one. */
  intake: Run;
  /** This run; `startedBy` is who set this attempt off. */
  run: { id: number; attempt: number; startedBy?: string };
  /** A new one for each pull request, so that each has the whole budget. */
  engine(): Promise<Engine | undefined>;
}

interface Round extends Pick<AnalyzeOptions, 'engine'> {
  site: Site;
  wake: Wake;
  open: readonly Pull[];
  spending: Spending;
  isRerun: boolean;
}

const mayWrite = async (github: GitHubReader, login: string | undefined): Promise<boolean> =>
  isAtLeast(await roleOf(github, login), 'write');

async function isMaintainersRerun(github: GitHubReader, wake: Wake, { intake, run }: AnalyzeOptions): Promise<boolean> {
  if (wake.kind === 'manual') return true;
  if (run.attempt > 1) return mayWrite(github, run.startedBy);
  return (await wasRerun(github, intake)) && mayWrite(github, intake.triggering_actor?.login);
}

/** One pull request's trouble becomes its result, and leaves the others theirs. */
async function orFailed({ connection }: Site, work: Promise<Review>): Promise<Review> {
  const review = await work.catch((error: unknown) => {
    const advice = error instanceof UserError && error.advice ? ` ${error.advice}` : '';
    return failedReview(maskSecrets(messageOf(error) + advice, [{ name: 'GITHUB_TOKEN', value: connection.token }]));
  });
  return bounded(review);
}

async function analyzePull({ site, wake, open, spending, isRerun, engine }: Round, pull: Pull): Promise<Entry> {
  const { github } = site;
  const target = { head: pull.head.sha, base: pull.base.ref };
  const author = authorOf(pull);
  let isCapped = false;
  const work = withSubject(site, target, async (subject) => {
    const settings = subject.settings.review;
    const memory = await readMemory(github, pull.number);
    const actor = wake.kind === 'head' ? wake.actor : undefined;
    const override = await findOverride(github, pull, { owners: settings.review_override_owners, memory, actor });
    const purse: Purse = {
      recall: (digest) => spending.recall(pull, memory, digest),
      async refusal() {
        isCapped = !override && !isAdmittedBot(settings, author) && !(await mayWrite(github, author));
        return isCapped ? spending.refusal(pull, memory, settings) : undefined;
      },
    };
    const options = { engine: await engine(), purse: isRerun ? undefined : purse, override };
    return reviewChange({ ...subject, proposal: proposalOf(github, pull, open) }, options);
  });
  const review = await orFailed(site, work);
  return {
    ...target,
    pull: { number: pull.number, author, charged: isCapped && Boolean(review.model?.requests) },
    review,
  };
}

/** Reviews what the intake run woke us for, from GitHub's own word and the default branch's settings. It cannot write. */
export async function analyze(site: Site, options: AnalyzeOptions): Promise<Analysis> {
  const { github } = site;
  const wake = wakeOf(options.intake);
  const open = wake.kind === 'queue' ? [] : await readOpenPulls(github);
  const at = Math.floor((await github.now()).getTime() / 1000);
  const entries: Entry[] = [];
  if (wake.kind === 'queue') {
    entries.push({
      head: wake.head,
      base: wake.base,
      review: await orFailed(site, withSubject(site, wake, reviewChange)),
    });
  } else {
    const isRerun = await isMaintainersRerun(github, wake, options);
    const spending = new Spending(github, { id: options.run.id, entries, open });
    const round = { site, wake, open, spending, isRerun, engine: options.engine };
    for (const pull of await pullsOf(github, wake, open)) entries.push(await analyzePull(round, pull));
  }
  return { schema: ANALYSIS_SCHEMA, run: options.run.id, attempt: options.run.attempt, at, entries };
}
