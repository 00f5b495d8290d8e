// The one road by which trusted settings reach the scanner.
import type { Settings } from '../config/schema.ts';
import type { SecretShape } from '../config/secret-shapes.ts';
import { CONFIG_PATH, settingsFrom, type TrustedFiles } from '../config/source.ts';
import { compileExceptions, type Exceptions } from './exceptions.ts';
import type { Policy, PolicyOptions } from './rules/policy/index.ts';

export interface ScanSettings {
  exceptions?: Exceptions;
  policy?: Policy;
  /** The organisation's own credentials. Whatever masks or refuses text needs them too, among its `secrets`. */
  shapes?: readonly SecretShape[];
}

/** Give `policy` where the changes are an agent's work or a pull request. `settings` is absent if there is no file. */
export async function compileScanSettings(
  settings: Settings | undefined,
  { file, policy }: { file?: string | undefined; policy?: PolicyOptions | undefined } = {},
): Promise<ScanSettings> {
  return {
    exceptions: await compileExceptions(settings?.scan.exceptions ?? [], file, settings?.scan.secrets),
    shapes: settings?.scan.secrets,
    policy: policy && new (await import('./policy.ts')).Policy(settings, policy),
  };
}

/** Loads the settings' schema only if there are settings: a plain scan must start fast. */
export async function loadScanSettings(files: TrustedFiles, policy?: PolicyOptions): Promise<ScanSettings> {
  const text = await files(CONFIG_PATH);
  const settings = text === undefined ? undefined : await settingsFrom(text, files);
  return compileScanSettings(settings, { file: files.configName, policy });
}
