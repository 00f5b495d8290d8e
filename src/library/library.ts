import { configFiles } from '../cli/report/flags.ts';
import { detect as runFlow } from '../detect/detect.ts';
import type { Detection } from '../detect/detection.ts';
import type { Report } from '../scan/finding.ts';
import type { DetectOptions, ScanOptions } from './options.ts';
import { scanWatched } from './scan.ts';

/** The verdict on an agent's run. An unknown revision or an unreadable settings file rejects with a `UserError`. */
export async function detect(options: DetectOptions): Promise<Detection> {
  const { config, cwd = process.cwd(), env = process.env, ...rest } = options;
  return runFlow({ ...rest, cwd, env, settings: config === undefined ? undefined : configFiles(config, cwd) });
}

/** Examines files, patches, bundles and commits by rules alone. It rejects as `detect` does. */
export function scan(options: ScanOptions): Promise<Report> {
  return scanWatched(options, (changes) => changes);
}
