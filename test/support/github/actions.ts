import { repositoryView } from './repository.ts';
import { found, Reply, type Resource, refusal, route } from './route.ts';
import { perRepo, type Repo, user } from './world.ts';
import { zip } from './zip.ts';

interface NewRun {
  path: string;
  event: string;
  head_sha: string;
  name?: string;
  head_branch?: string;
  /** `OWNER/NAME` of a fork. */
  head_repository?: string;
  display_title?: string;
  conclusion?: string;
  actor?: string;
  created_at?: string;
}

interface NewJob {
  name: string;
  status?: 'completed' | 'in_progress' | 'queued';
  labels?: string[];
  created_at?: string;
  runner_name?: string;
  conclusion?: 'success' | 'failure' | 'cancelled' | 'skipped' | 'timed_out' | null;
  steps?: { name: string; conclusion: string }[];
}

const named = (full_name: string) => ({ id: user(full_name).id, full_name });

function runOf(repo: Repo, { head_repository = repo.name, actor = 'maintainer', ...given }: NewRun) {
  const id = ++repo.lastId;
  return {
    id,
    name: given.path,
    display_title: 'A run',
    head_branch: repo.defaultBranch,
    status: 'completed',
    conclusion: 'success',
    run_attempt: 1,
    created_at: repo.clock.stamp(),
    ...given,
    actor: user(actor),
    triggering_actor: user(actor),
    repository: named(repo.name),
    head_repository: named(head_repository),
    // As for a fork, whose pull requests GitHub never lists here.
    pull_requests: [],
    run_started_at: repo.clock.stamp(),
    html_url: `${repo.htmlUrl}/actions/runs/${id}`,
  };
}

/** Tests may change it, to make it a second attempt for instance. */
export type StoredRun = ReturnType<typeof runOf>;

interface StoredArtifact {
  id: number;
  name: string;
  created_at: string;
  expired: boolean;
  run: StoredRun;
  archive: Buffer;
  /** Where its download redirects to, as all of GitHub's do. Without it the stand-in answers at once. */
  location?: string;
}

/** Newest first, like the lists below. */
const runsOf = perRepo((): StoredRun[] => []);
const jobsOf = perRepo((): (NewJob & { id: number; run_id: number })[] => []);
export const artifactsOf = perRepo((): StoredArtifact[] => []);

export function addRun(repo: Repo, given: NewRun) {
  const run = runOf(repo, given);
  runsOf(repo).unshift(run);
  return run;
}

const attemptsOf = perRepo((): StoredRun[] => []);

/** A rerun, or the approval of a run that was held as `action_required`. */
export function addAttempt(repo: Repo, run: StoredRun, by: string) {
  attemptsOf(repo).push({ ...run });
  return Object.assign(run, { run_attempt: run.run_attempt + 1, triggering_actor: user(by), conclusion: 'success' });
}

export function deleteRun(repo: Repo, run: StoredRun) {
  runsOf(repo).splice(runsOf(repo).indexOf(run), 1);
}

/** The payload of the `workflow_run` event that the end of this run sends. */
export function runEvent(repo: Repo, run: StoredRun) {
  return { action: 'completed', workflow_run: run, repository: repositoryView(repo), sender: run.actor };
}

export function addJob(repo: Repo, run: StoredRun, given: NewJob) {
  const usual = { status: 'completed', conclusion: 'success', started_at: repo.clock.stamp() } as const;
  const job = { id: ++repo.lastId, run_id: run.id, ...usual, ...given };
  jobsOf(repo).unshift(job);
  return job;
}

export function addArtifact(repo: Repo, run: StoredRun, name: string, files: Parameters<typeof zip>[0] | Buffer) {
  const archive = Buffer.isBuffer(files) ? files : zip(files);
  const artifact: StoredArtifact = {
    id: ++repo.lastId,
    name,
    created_at: repo.clock.stamp(),
    expired: false,
    run,
    archive,
  };
  artifactsOf(repo).unshift(artifact);
  return artifact;
}

const withId = <T extends { id: number }>(items: T[], wanted: string) =>
  found(items.find(({ id }) => id === Number(wanted)));

function listArtifacts(repo: Repo, name: string | null, runId?: number) {
  return artifactsOf(repo)
    .filter((artifact) => artifact.name === (name ?? artifact.name) && artifact.run.id === (runId ?? artifact.run.id))
    .map(({ run, archive, ...artifact }) => {
      const { id, head_branch, head_sha } = run;
      const repositories = { repository_id: run.repository.id, head_repository_id: run.head_repository.id };
      return {
        ...artifact,
        size_in_bytes: archive.length,
        workflow_run: { id, head_branch, head_sha, ...repositories },
      };
    });
}

export const actions: Resource = {
  routes: [
    // A filtered list ends after 1,000 runs, and its count at 2,500.
    route('get', '/repos/{owner}/{repo}/actions/runs', ({ repo, need, page, query }) => {
      need('read', 'actions');
      const [from, to] = query.get('created')?.split('..') ?? [];
      if (!from || !to) throw refusal(400, 'The stand-in needs created=FROM..TO');
      const runs = runsOf(repo).filter(({ created_at }) => created_at >= from && created_at <= to);
      return { total_count: Math.min(runs.length, 2500), workflow_runs: page(runs.slice(0, 1000)) };
    }),
    route(
      'get',
      '/repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs',
      ({ repo, need, page, params, query }) => {
        need('read', 'actions');
        const runs = runsOf(repo).filter(
          ({ path, status }) => path.endsWith(`/${params.workflow_id}`) && status === (query.get('status') ?? status),
        );
        return { total_count: runs.length, workflow_runs: page(runs) };
      },
    ),
    route('get', '/repos/{owner}/{repo}/actions/runs/{run_id}', ({ repo, need, params }) => {
      need('read', 'actions');
      return withId(runsOf(repo), params.run_id);
    }),
    route('get', '/repos/{owner}/{repo}/actions/runs/{run_id}/attempts/{attempt_number}', ({ repo, need, params }) => {
      need('read', 'actions');
      const all = [...attemptsOf(repo), ...runsOf(repo)];
      return withId(
        all.filter(({ run_attempt }) => run_attempt === Number(params.attempt_number)),
        params.run_id,
      );
    }),
    route('get', '/repos/{owner}/{repo}/actions/runs/{run_id}/jobs', ({ repo, need, page, params }) => {
      need('read', 'actions');
      const run = withId(runsOf(repo), params.run_id);
      const jobs = jobsOf(repo).filter(({ run_id }) => run_id === run.id);
      return { total_count: jobs.length, jobs: page(jobs) };
    }),
    route('get', '/repos/{owner}/{repo}/actions/runs/{run_id}/artifacts', ({ repo, need, page, params, query }) => {
      need('read', 'actions');
      const artifacts = listArtifacts(repo, query.get('name'), withId(runsOf(repo), params.run_id).id);
      return { total_count: artifacts.length, artifacts: page(artifacts) };
    }),
    route('get', '/repos/{owner}/{repo}/actions/artifacts', ({ repo, need, page, query }) => {
      need('read', 'actions');
      const artifacts = listArtifacts(repo, query.get('name'));
      return { total_count: artifacts.length, artifacts: page(artifacts) };
    }),
    route('get', '/repos/{owner}/{repo}/actions/artifacts/{artifact_id}/{archive_format}', ({ repo, need, params }) => {
      need('read', 'actions');
      const { expired, archive, location } = withId(artifactsOf(repo), params.artifact_id);
      if (expired) return refusal(410, 'Artifact has expired');
      return location ? new Reply(302, undefined, { location }) : new Reply(200, archive);
    }),
  ],
};
