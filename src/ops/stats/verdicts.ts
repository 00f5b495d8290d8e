import type { Verdict } from '../../detect/verdict.ts';
import { type Artifact, findArtifact, readArtifactFiles } from '../../github/artifacts.ts';
import { GitHubError } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { RESULT_ARTIFACT, RESULT_FILE, resultIn } from '../published.ts';
import { secondsOf } from './day.ts';
import type { Detection } from './jobs.ts';
import { CutOff } from './pacer.ts';
import type { Availability } from './schema.ts';

/**
 * Older hosts upload the engine's log beside the result.
 * @limit A `detection` artifact that `stats` reads | It is counted as `unreadable`.
 */
const MAX_ARTIFACT_BYTES = 64 * 1024 * 1024;

export interface Published {
  availability: Availability;
  verdict?: Verdict;
}

async function download(github: GitHubReader, artifact: Artifact): Promise<Published> {
  let file: Buffer | undefined;
  try {
    file = (await readArtifactFiles(github, artifact, MAX_ARTIFACT_BYTES)).get(RESULT_FILE);
  } catch (error) {
    if (error instanceof CutOff) throw error;
    if (!(error instanceof GitHubError)) return { availability: 'unreadable' };
    return { availability: error.status === 410 ? 'expired' : 'download_failed' };
  }
  if (!file) return { availability: 'absent' };
  const verdict = resultIn(file);
  return verdict ? { availability: 'present', verdict } : { availability: 'malformed' };
}

export async function readPublished(github: GitHubReader, { run, job }: Detection): Promise<Published> {
  let artifact: Artifact | undefined;
  try {
    artifact = await findArtifact(github, run.id, RESULT_ARTIFACT);
  } catch (error) {
    if (error instanceof GitHubError) return { availability: 'lookup_failed' };
    throw error;
  }
  // What an earlier attempt published is not this job's verdict.
  if (!artifact || (run.attempt > 1 && secondsOf(artifact.created_at ?? '') < secondsOf(job.startedAt))) {
    return { availability: 'absent' };
  }
  return artifact.expired ? { availability: 'expired' } : download(github, artifact);
}
