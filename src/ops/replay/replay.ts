import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Result } from '../../detect/result.ts';
import { threatsIn, type Verdict } from '../../detect/verdict.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Outcome } from '../../scan/finding.ts';
import { type CommandLine, type DetectorRun, type DetectorSettings, type Host, runDetector } from './detector.ts';
import { inputsOf, writeInputs } from './inputs.ts';
import { originalOf } from './original.ts';
import { type ArtifactNames, type Files, readSource, type Source } from './source.ts';

export interface Detector {
  source: 'current' | 'release' | 'file';
  /** Our version, the release, or the file's name. */
  ref: string;
  /** How to start it, or its bytes. */
  load(): Promise<CommandLine | Buffer>;
}

export interface ReplayRequest {
  repository: string;
  id: number;
  attempt?: string;
  names: ArtifactNames;
  detector: Detector;
  settings: DetectorSettings;
}

export interface Replay extends DetectorRun {
  request: ReplayRequest;
  source: Source;
  inputs: Files;
  outcome: Outcome;
  /** Or why there is none. */
  original: Verdict | string;
}

/** What the agent wrote and the detector could not read. In gh-aw's default mode, that is only a warning. */
export function unreadIn(result: Result | undefined): Result['warnings'] {
  return result?.warnings.filter(({ field }) => field === 'patch' || field === 'agent_output') ?? [];
}

function outcomeOf(result: Result | undefined): Outcome {
  if (!result) return 'failed';
  if (threatsIn(result).length > 0) return 'threat';
  return unreadIn(result).length > 0 ? 'incomplete' : 'clean';
}

async function install(detector: Detector, work: string): Promise<CommandLine> {
  const loaded = await detector.load();
  if (!Buffer.isBuffer(loaded)) return loaded;
  const binary = join(work, 'bin', 'threat-detect');
  await mkdir(join(work, 'bin'));
  await writeFile(binary, loaded, { mode: 0o700 });
  return [binary];
}

/** The artifacts, the reasons and a downloaded detector lie in a private directory, which is removed at the end. */
export async function replay(
  github: GitHubReader,
  request: ReplayRequest,
  { interruption, ...host }: Omit<Host, 'signal'> & { interruption(): AbortSignal },
): Promise<Replay> {
  const source = await readSource(github, request);
  const inputs = inputsOf(source.downloads);
  // Until here an interruption leaves nothing behind, and may end the process at once.
  const signal = interruption();
  const work = await mkdtemp(join(tmpdir(), 'sallyport-replay-'));
  try {
    const input = join(work, 'input');
    await writeInputs(input, inputs);
    const program = await install(request.detector, work);
    const settings = {
      ...request.settings,
      workflowName: request.settings.workflowName ?? source.run.name ?? undefined,
    };
    const ran = await runDetector(program, settings, { work, input }, { ...host, signal });
    return { ...ran, request, source, inputs, outcome: outcomeOf(ran.result), original: originalOf(source) };
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
