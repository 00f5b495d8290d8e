import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SETTINGS_FOLDER } from '../config/source.ts';
import { filesIn } from '../read/text.ts';
import { UserError } from '../text/errors.ts';
import type { Io } from './io.ts';

/**
 * The locations, in these folders, of a copy of this very program. It holds the rules' own word lists, which a scan
 * would report in every repository that installs it.
 */
export async function ownCodeBelow(folders: readonly string[], io: Io): Promise<string[]> {
  const own: string[] = [];
  for (const root of folders.map((folder) => resolve(io.cwd, folder))) {
    if (!existsSync(join(root, SETTINGS_FOLDER, 'action'))) continue;
    const [{ readBuild }, { ownCodeIn }] = await Promise.all([
      import('./install.ts'),
      import('../setup/action/own-code.ts'),
    ]);
    try {
      own.push(...(await ownCodeIn(filesIn(root), await readBuild(io))).map((path) => join(root, path)));
    } catch (error) {
      // Without a build or a record to compare with, the copy is scanned like any other file.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return own;
}
