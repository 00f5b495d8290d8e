import type { Engine } from '../../engine/engine.ts';
import { hasName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { isAtLeast, roleOf } from '../../github/roles.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { messageOf, UserError } from '../../text/errors.ts';
import { isAdmittedBot } from '../intake/intake.ts';
import type { Purse } from '../lenses/opinion.ts';
import { bounded, failedReview } from '../result.ts';
import { reviewChange } from '../review.ts';
import type { Subject } from '../subject.ts';
import { ANALYSIS_SCHEMA, type Analysis, type Entry, entryFor } from './artifact.ts';
import { identify } from './identity.ts';
import { readThreads } from './line-comments.ts';
import { readComment } from './memory.ts';
import { fetchCommits, type Site, withSubject } from './objects.ts';
import { counts } from './override.ts';
import { authorOf, type Candidate, type Pull, proposalOf, readCandidates, reviewableAt } from './pulls.ts';
import { type Run, wasRerun } from './runs.ts';
import { Spending } from './spending.ts';
import { groupOf, headsOf, type Wake, wakeOf } from './wake.ts';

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
  open: readonly Pull[];
  spending: Spending;
  isRerun: boolean;
  at: number;
}

const mayWrite = async (github: GitHubReader, login: string | undefined): Promise<boolean> =>
  isAtLeast(await roleOf(github, login), 'write');

async function isMaintainersRerun(github: GitHubReader, wake: Wake, { intake, run }: AnalyzeOptions): Promise<boolean> {
  if (wake.kind === 'manual') return true;
  if (run.attempt > 1) return mayWrite(github, run.startedBy);
  return (await wasRerun(github, intake)) && mayWrite(github, intake.triggering_actor?.login);
}

async function judge(round: Round, candidate: Candidate, subject: Subject): Promise<Entry> {
  const { site, open, spending, isRerun, at } = round;
  const { github } = site;
  const { head, pull } = candidate;
  const settings = subject.settings.review;
  const judged = await identify(github, candidate, settings.lanes, subject.mergeBase);
  if (!pull) return { ...entryFor(candidate, await reviewChange(subject)), judged };

  const author = authorOf(pull);
  const memory = (await readComment(github, pull.number))?.memory;
  const override = judged.labellings.find(
    (set) => hasName(settings.review_override_owners, set.by) && counts(set, memory, head, judged.digest),
  );
  const isCapped = async (): Promise<boolean> =>
    !isRerun && !override && !isAdmittedBot(settings, author) && !(await mayWrite(github, author));
  const purse: Purse = {
    recall: async () => spending.recall(pull, memory, await isCapped()),
    fetch: (commits) => fetchCommits(site, subject.repository, commits),
    refusal: async () => ((await isCapped()) ? spending.refusal(pull, memory, settings) : undefined),
  };
  const threads = await readThreads(github, pull.number);
  const options = { engine: await round.engine(), purse: isRerun ? undefined : purse, override, threads };
  const review = await reviewChange({ ...subject, proposal: proposalOf(github, pull, open) }, options);
  if (review.opinion && review.model?.use === 'asked') review.opinion.at = at;
  const charged = Boolean(review.model?.requests) && (await isCapped());
  return { ...entryFor(candidate, review, charged), judged };
}

/** One candidate's trouble becomes its result, and leaves the others theirs. */
async function analyzeOne(round: Round, candidate: Candidate): Promise<Entry> {
  const { site } = round;
  const entry = await withSubject(site, candidate, (subject) => judge(round, candidate, subject)).catch((error) => {
    const advice = error instanceof UserError && error.advice ? ` ${error.advice}` : '';
    const secrets = [{ name: 'GITHUB_TOKEN', value: site.connection.token }];
    return entryFor(candidate, failedReview(maskSecrets(messageOf(error) + advice, secrets)));
  });
  return { ...entry, review: bounded(entry.review) };
}

/** Reviews what the intake run woke us for, from GitHub's own word and the default branch's settings. It cannot write. */
export async function analyze(site: Site, options: AnalyzeOptions): Promise<Analysis> {
  const { github } = site;
  const wake = wakeOf(options.intake);
  const all = await readCandidates(github, groupOf(wake));
  const at = Math.floor((await github.now()).getTime() / 1000);
  const { picked, changed } = await headsOf(github, wake, all, async () => (await site.settings()).review.lanes);
  const entries: Entry[] = [];
  const spending = new Spending(github, { id: options.run.id, entries, candidates: all });
  const open = all.flatMap(({ pull }) => pull ?? []);
  const round = { site, open, spending, at, isRerun: await isMaintainersRerun(github, wake, options), ...options };
  for (const candidate of picked.flatMap((head) => reviewableAt(all, head))) {
    entries.push(await analyzeOne(round, candidate));
  }
  const { id: run, attempt } = options.run;
  return { schema: ANALYSIS_SCHEMA, run, attempt, at, entries, changed, earlier: spending.tally };
}
