import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../cli/io.ts';
import { INPUTS_COPY } from '../../config/gh-aw.ts';
import { UserError } from '../../text/errors.ts';

/** Newer locks stage the inputs in the first, and keep the second for results. Older ones use the second for both. */
const INPUT_FOLDERS = ['threat-detection-inputs', 'threat-detection'];

export interface Layout {
  inputs: string;
  result: string;
  log: string;
}

/** Where gh-aw's detection job keeps its files, below `root`. */
export function layoutOf(root: string, env: Environment): Layout {
  // gh-aw's own model runs before our step and can write below `root`, so a copy made before it ran comes first.
  const roots = [...(env.RUNNER_TEMP ? [join(env.RUNNER_TEMP, INPUTS_COPY)] : []), root];
  const inputs = roots.flatMap((folder) => INPUT_FOLDERS.map((name) => join(folder, name))).find(existsSync);
  if (!inputs) {
    throw new UserError(
      `gh-aw has staged nothing in ${root}.`,
      'Run this under safe-outputs.threat-detection.post-steps, as "sallyport init gh-aw" prints it.',
    );
  }
  const results = join(root, 'threat-detection');
  return { inputs, result: join(results, 'detection_result.json'), log: join(results, 'detection.log') };
}
