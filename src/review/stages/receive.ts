import { orMissing } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { UserError } from '../../text/errors.ts';
import { failedReview } from '../result.ts';
import { ARTIFACTS, REVIEW_RUN_NAME, readReviewTitle, WORKFLOWS } from '../workflows.ts';
import { ANALYSIS_SCHEMA, type Analysis, type Entry, entryFor, readAnalysis } from './artifact.ts';
import type { Site } from './objects.ts';
import { type Candidate, readCandidates, reviewableAt } from './pulls.ts';
import { type Run, readRun, whyForeign } from './runs.ts';
import { groupOf, headsOf, type Wake, wakeOf } from './wake.ts';

const NO_RESULT =
  "The analysis left no usable result. The schedule tries again, and so does a push or a maintainer's rerun.";

type Stage = Pick<Site, 'github' | 'settings'>;

export interface Received {
  analysis: Analysis;
  /** As they are now. */
  candidates: Candidate[];
  /** The commits whose status this run may have to change. */
  heads: string[];
  /** Why the analysis is only a stand-in that reports an error. */
  fault?: unknown;
}

/** The event's own head is the default branch's, so the title leads back to the run that has the right one. */
async function wakeBehind(github: GitHubReader, { display_title }: Run): Promise<Wake> {
  const named = readReviewTitle(display_title);
  if (!named) {
    const advice = `Give ${WORKFLOWS.review.path} the line "run-name: ${REVIEW_RUN_NAME}".`;
    throw new UserError("The analysis run's title does not name an intake run.", advice);
  }
  const intake = await orMissing(readRun(github, named.run));
  return intake ? wakeOf(intake) : { kind: 'head', head: named.head };
}

function isCalledFor({ head, pull }: Entry, wake: Wake, all: readonly Candidate[]): boolean {
  // A merge group is reviewed without intake, so nothing else may pass for one.
  if (!pull && wake.kind !== 'sweep' && !all.some((other) => !other.pull && other.head === head)) return false;
  return !('head' in wake) || head === wake.head;
}

async function readResult(
  github: GitHubReader,
  upstream: Run,
  wake: Wake,
  all: readonly Candidate[],
): Promise<Analysis> {
  const artifacts = await github.list('/repos/{owner}/{repo}/actions/runs/{run_id}/artifacts', { run_id: upstream.id });
  const [newest] = artifacts
    .filter(({ name }) => Object.values<string>(ARTIFACTS).includes(name))
    .sort((a, b) => Number(b.id) - Number(a.id));
  if (!newest) throw new UserError('The analysis left no artifact.', `Read the log of run ${upstream.id}.`);
  const analysis = await readAnalysis(github, newest);
  if (analysis.run !== upstream.id || analysis.attempt !== upstream.run_attempt) {
    throw new UserError('The artifact was written by another run or attempt.', `Read the log of run ${upstream.id}.`);
  }
  if (!analysis.entries.every((entry) => isCalledFor(entry, wake, all))) {
    throw new UserError('The artifact is about a commit that its run was not started for.');
  }
  return analysis;
}

/** An error for each head that the run was, or would have been, about. */
async function standIn(site: Stage, upstream: Run, wake: Wake, all: readonly Candidate[]): Promise<Analysis> {
  const { github } = site;
  const { picked, changed, unstamped } = await headsOf(
    github,
    wake,
    all,
    async () => (await site.settings()).review.lanes,
  );
  // A verdict from before there were stamps may well hold, and a run that died knows nothing against it.
  const entries = picked
    .filter((head) => !unstamped.includes(head))
    .flatMap((head) => reviewableAt(all, head))
    .map((candidate) => entryFor(candidate, failedReview(NO_RESULT)));
  const started = Date.parse(upstream.run_started_at ?? upstream.created_at ?? '') || (await github.now()).getTime();
  return {
    schema: ANALYSIS_SCHEMA,
    run: upstream.id,
    attempt: upstream.run_attempt,
    at: Math.floor(started / 1000),
    entries,
    changed,
    earlier: [],
  };
}

/** The result of our own analysis, checked against what GitHub says. Any other run is refused before it is read. */
export async function receive(site: Stage, upstream: Run): Promise<Received> {
  const { github } = site;
  const objection = whyForeign(github, upstream);
  if (objection)
    throw new UserError(`Run ${upstream.id} is not Sallyport's analysis: ${objection}.`, 'Nothing was posted.');
  const wake = await wakeBehind(github, upstream);
  const candidates = await readCandidates(github, groupOf(wake));
  const { analysis, fault } = await readResult(github, upstream, wake, candidates).then(
    (result) => ({ analysis: result, fault: undefined }),
    async (error: unknown) => ({ analysis: await standIn(site, upstream, wake, candidates), fault: error }),
  );
  // The waking head is there even with no entry: a draft is not analysed, but may have outlived its verdict.
  const woken = 'head' in wake ? [wake.head] : [];
  const heads = [...new Set([...woken, ...analysis.entries.map(({ head }) => head), ...analysis.changed])];
  return { analysis, candidates, heads, fault };
}
