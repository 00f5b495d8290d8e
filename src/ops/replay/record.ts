import { boundedResult } from '../../detect/result.ts';
import { type Verdict, verdictFrom } from '../../detect/verdict.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { sha256 } from '../../text/digest.ts';
import { isSameVerdict } from './original.ts';
import type { Replay } from './replay.ts';
import type { Files } from './source.ts';

export type Comparison = { matches: boolean; original: Verdict; replay: Verdict } | { matches: null; reason: string };

const booleansOf = (verdict: Verdict): Verdict => verdictFrom((category) => verdict[category]);

export function comparisonOf({ original, result }: Replay): Comparison {
  if (!result) return { matches: null, reason: 'The replay reached no verdict.' };
  if (typeof original === 'string') return { matches: null, reason: original };
  return { matches: isSameVerdict(original, result), original: booleansOf(original), replay: booleansOf(result) };
}

function manifestOf({ request, source: { run, downloads }, outcome, exit }: Replay): object {
  const { repository, detector, settings } = request;
  const artifacts = Object.entries(downloads).map(([role, { artifact }]) => {
    const { id, name, size_in_bytes, created_at } = artifact;
    return [role, { id: Number(id), name, size_in_bytes, created_at }];
  });
  return {
    version: 1,
    source: {
      repository,
      run_id: Number(run.id),
      run_attempt: run.run_attempt ?? 1,
      run_url: run.html_url,
      workflow: maskSecrets(run.path),
      event: run.event,
      head_sha: run.head_sha,
      conclusion: run.conclusion,
    },
    artifacts: Object.fromEntries(artifacts),
    replay: {
      detector_source: detector.source,
      detector_ref: detector.ref,
      engine: settings.engine,
      model: settings.model ?? null,
      custom_prompt: Boolean(settings.customPrompt),
      use_awf: settings.useAwf,
      outcome,
      exit_code: exit,
    },
  };
}

function inventoryOf({ source, inputs }: Replay): object[] {
  const downloaded = Object.entries(source.downloads).map(([role, { files }]): [string, Files] => [role, files]);
  return [...downloaded, ['input', inputs] as const].flatMap(([area, files]) =>
    [...files].map(([path, bytes]) => ({
      area,
      // The agent chose the names.
      path: maskSecrets(path),
      size_in_bytes: bytes.length,
      sha256: sha256(bytes),
    })),
  );
}

export const RECORD_FILES = [
  'manifest.json',
  'file-inventory.json',
  'result.json',
  'original-result.json',
  'comparison.json',
] as const;

/** What may be uploaded. It is built field by field, so that no reason and no log can be in it. */
export function recordOf(replay: Replay): Record<(typeof RECORD_FILES)[number], object | undefined> {
  const { result, original } = replay;
  const warnings = result?.warnings.map((warning) => ({ ...warning, message: maskSecrets(warning.message) }));
  return {
    'manifest.json': manifestOf(replay),
    'file-inventory.json': inventoryOf(replay),
    'result.json': result && boundedResult(result, [], warnings ?? []),
    'original-result.json': typeof original === 'string' ? undefined : boundedResult(original, [], []),
    'comparison.json': comparisonOf(replay),
  };
}
