import * as z from 'zod';
import { orMissing } from '../../github/errors.ts';
import { sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { UserError } from '../../text/errors.ts';
import { commitId } from '../result.ts';
import { WORKFLOWS } from '../workflows.ts';

const person = z.object({ login: z.string() }).nullish();
const repository = z.object({ full_name: z.string() }).nullish();

/** What GitHub itself says of a workflow run, in an event or through the API. */
const runSchema = z.object({
  id: z.int(),
  event: z.string(),
  path: z.string().default(''),
  display_title: z.string().default(''),
  head_sha: commitId,
  head_branch: z.string().nullish(),
  conclusion: z.string().nullish(),
  run_attempt: z.int().default(1),
  run_started_at: z.string().optional(),
  created_at: z.string().optional(),
  actor: person,
  triggering_actor: person,
  repository,
  head_repository: repository,
});

export type Run = z.output<typeof runSchema>;

export interface WebhookEvent {
  name: string;
  payload: unknown;
}

export function upstreamOf({ name, payload }: WebhookEvent): Run {
  const parsed = z.object({ workflow_run: runSchema }).safeParse(payload);
  if (name === 'workflow_run' && parsed.success) return parsed.data.workflow_run;
  throw new UserError(
    name === 'workflow_run'
      ? 'The event describes no workflow run.'
      : `This stage runs on "workflow_run", not "${name}".`,
    `Put every other trigger on ${WORKFLOWS.intake.path}; docs/review.md shows the chain.`,
  );
}

export async function readRun(github: GitHubReader, id: number): Promise<Run> {
  return runSchema.parse(await github.get('/repos/{owner}/{repo}/actions/runs/{run_id}', { run_id: id }));
}

/** Approving a fork's held run starts its next attempt in the maintainer's name, and that is no rerun. */
export async function wasRerun(github: GitHubReader, { id, run_attempt }: Run): Promise<boolean> {
  if (run_attempt === 1) return false;
  const route = '/repos/{owner}/{repo}/actions/runs/{run_id}/attempts/{attempt_number}';
  const before = await orMissing(github.get(route, { run_id: id, attempt_number: run_attempt - 1 }));
  return before?.conclusion !== 'action_required';
}

/** Why a run is not our own analysis, if it is not. Its name proves nothing: a fork can give any workflow that name. */
export function whyForeign(github: GitHubReader, run: Run): string | undefined {
  if (run.event !== 'workflow_run') return `its event is "${run.event}", not "workflow_run"`;
  // GitHub may add the ref after an @.
  const isOurFile = run.path === WORKFLOWS.review.path || run.path.startsWith(`${WORKFLOWS.review.path}@refs/`);
  if (!isOurFile) return `its workflow is not ${WORKFLOWS.review.path}`;
  const isHere = [run.repository, run.head_repository].every((place) => sameName(place?.full_name, github.repository));
  return isHere ? undefined : `it is not a run of ${github.repository}`;
}
