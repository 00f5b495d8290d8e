import { ENGINE_NAMES } from '../../config/engine-names.ts';
import type { TrustedFiles } from '../../config/source.ts';
import { readInstalled } from '../record.ts';
import { type ActionBuild, chunksFor } from './build.ts';
import { actionFiles } from './copy.ts';

/**
 * The files of a repository's copy that are, letter for letter, what this build would write. The record only says which
 * chunks to compare with, so a forged one makes no file pass.
 */
export async function ownCodeIn(files: TrustedFiles, build: ActionBuild): Promise<string[]> {
  const commands = (await readInstalled(files)).carries?.split(', ') ?? [];
  const engines = ENGINE_NAMES.filter((name) => commands.includes(name));
  const own: string[] = [];
  for (const { path, content } of actionFiles(build, chunksFor(build, { commands, engines }))) {
    if (path.endsWith('.cjs') && (await files(path))?.replaceAll('\r\n', '\n') === content) own.push(path);
  }
  return own;
}
