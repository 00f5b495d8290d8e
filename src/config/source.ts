import type { Settings } from './schema.ts';

export const SETTINGS_FOLDER = '.github/sallyport';
export const CONFIG_PATH = `${SETTINGS_FOLDER}/config.toml`;

/** Reads a file by its path in a trusted revision of the repository; `undefined` means that it does not exist. */
export interface TrustedFiles {
  (path: string): Promise<string | undefined>;
  /** What errors call the settings, if they come from another file than the usual one. */
  configName?: string;
}

export async function settingsFrom(text: string, { configName = CONFIG_PATH }: TrustedFiles): Promise<Settings> {
  const { parseSettings } = await import('./schema.ts');
  return parseSettings(text, configName);
}

export async function loadSettings(files: TrustedFiles): Promise<Settings> {
  return settingsFrom((await files(CONFIG_PATH)) ?? '', files);
}
