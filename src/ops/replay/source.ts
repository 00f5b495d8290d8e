import { type Artifact, findArtifact, readArtifactFiles } from '../../github/artifacts.ts';
import { hasStatus, orMissing } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Schemas } from '../../github/routes.ts';
import { UserError } from '../../text/errors.ts';

/** @limit An artifact that `replay` downloads, packed or unpacked | An error. */
const MAX_ARTIFACT_BYTES = 512 * 1024 * 1024;
const RUN_URL = /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/actions\/runs\/(\d{1,15})(?:\/attempts\/(\d{1,4}))?(?:[/?#].*)?$/;

export type Files = ReadonlyMap<string, Buffer>;
type Role = 'agent' | 'activation' | 'experiment' | 'detection';

/** A role with no name is left out. */
export type ArtifactNames = Partial<Record<Role, string>>;

interface Download {
  artifact: Artifact;
  files: Files;
}

export interface Source {
  run: Schemas['workflow-run'];
  downloads: Partial<Record<Role, Download>>;
  /** Why the original detection artifact is not among them. */
  noOriginal?: string;
}

/** A run's number, or the address of its page. */
export function parseRunReference(text: string): { id: number; repository?: string; attempt?: string } {
  if (/^\d{1,15}$/.test(text)) return { id: Number(text) };
  const [, repository, id, attempt] = RUN_URL.exec(text) ?? [];
  if (!id) throw new UserError(`"${text}" names no workflow run.`, "Give the run's number, or its address.");
  return { id: Number(id), repository, attempt };
}

async function readRun(github: GitHubReader, id: number, attempt?: string): Promise<Schemas['workflow-run']> {
  const run = await orMissing(github.get('/repos/{owner}/{repo}/actions/runs/{run_id}', { run_id: id }));
  if (!run) {
    const advice = 'Check the number and --repo, and that the token can read Actions there.';
    throw new UserError(`${github.repository} has no workflow run ${id}.`, advice);
  }
  const latest = run.run_attempt ?? 1;
  if (!attempt || attempt === String(latest)) return run;
  const cause =
    /^[1-9]\d*$/.test(attempt) && Number(attempt) < latest
      ? `Attempt ${attempt} is an older attempt of run ${id}, and GitHub does not keep artifacts apart by attempt.`
      : `Run ${id} has no attempt ${attempt}.`;
  throw new UserError(cause, `Replay the latest attempt, which is ${latest}.`);
}

async function download(github: GitHubReader, runId: number, name: string): Promise<Download | string> {
  const artifact = await findArtifact(github, runId, name);
  if (!artifact) return `Run ${runId} has no artifact named "${name}".`;
  const expired = `The artifact "${name}" of run ${runId} has expired.`;
  if (artifact.expired) return expired;
  try {
    return { artifact, files: await readArtifactFiles(github, artifact, MAX_ARTIFACT_BYTES) };
  } catch (error) {
    if (hasStatus(error, 410)) return expired;
    throw error;
  }
}

function adviceFor(role: Role): string {
  return role === 'activation'
    ? 'gh-aw keeps it for one day. With "--activation-artifact none" the replay uses the prompt in the agent\'s artifact.'
    : `Replay a more recent run, or give the artifact's name with --${role}-artifact.`;
}

/** The inputs must be there. The original verdict is only for the comparison, so a replay goes on without it. */
export async function readSource(
  github: GitHubReader,
  { id, attempt, names }: { id: number; attempt?: string; names: ArtifactNames },
): Promise<Source> {
  const source: Source = { run: await readRun(github, id, attempt), downloads: {} };
  for (const [role, name] of Object.entries(names) as [Role, string][]) {
    const found = await download(github, id, name);
    if (typeof found !== 'string') source.downloads[role] = found;
    else if (role === 'detection') source.noOriginal = found;
    else throw new UserError(found, adviceFor(role));
  }
  return source;
}
