import { resolve } from 'node:path';
import { CONFIG_PATH, type TrustedFiles } from '../../config/source.ts';
import { readText } from '../../read/text.ts';
import { UserError } from '../../text/errors.ts';
import type { Environment } from '../io.ts';

/** @limit The file for `--config` | An error. */
const MAX_CONFIG_BYTES = 1024 * 1024;
const FORMATS = ['text', 'json', 'sarif', 'github'] as const;
export type Format = (typeof FORMATS)[number];

export const formatFlag = {
  format: { type: 'string', choices: FORMATS, default: 'text', help: 'How to print the result' },
} as const;

export const quietFlag = {
  quiet: { type: 'boolean', help: 'Print only the findings that block; the last line still counts the warnings' },
} as const;

/** What a scan reads. */
export const scopeFlags = {
  git: { type: 'string', value: 'RANGE', help: 'Every commit of A..B, or the whole history of one revision' },
  staged: { type: 'boolean', help: 'The changes that the next commit would hold' },
  tracked: { type: 'boolean', help: 'In folders, read only the files that git tracks' },
  exclude: { type: 'string', value: 'GLOB', multiple: true, help: 'Leave out these paths, written as in .gitignore' },
} as const;

export const secretEnvFlag = {
  'secret-env': { type: 'string', value: 'NAME', multiple: true, help: "Also look for this variable's exact value" },
} as const;

export const configFlag = {
  config: {
    type: 'string',
    value: 'FILE',
    help: `Take the settings from this file, not from the base's ${CONFIG_PATH}`,
  },
} as const;

export function knownSecrets(
  names: readonly string[] | undefined,
  env: Environment,
): { name: string; value: string }[] {
  return (names ?? []).map((name) => {
    const value = env[name];
    if (value) return { name, value };
    // What is not shaped like a name may be the secret itself, and stays out of the log.
    const named = /^[A-Z_][A-Z\d]*_[A-Z\d_]+$/.test(name) || /^[A-Z]{1,12}$/.test(name) ? name : 'a variable';
    throw new UserError(`--secret-env: ${named} is empty or not set.`, "Export it, and pass its name without a '$'.");
  });
}

/** The file that `--config` names, as the one trusted file. */
export function configFiles(path: string, cwd: string): TrustedFiles {
  const advice = 'Check the path after --config.';
  const text = readText(resolve(cwd, path), { name: path, advice, maxBytes: MAX_CONFIG_BYTES });
  const read: TrustedFiles = async (wanted) => (wanted === CONFIG_PATH ? text : undefined);
  return Object.assign(read, { configName: path });
}
