// Changes that loosen or remove the gate itself.
import { CODEOWNERS_PATHS } from '../../../config/code-owners.ts';
import { CONFIG_PATH, SETTINGS_FOLDER, type TrustedFiles } from '../../../config/source.ts';
import type { FileChange } from '../../../git/change.ts';
import { introduced } from '../patch/sides.ts';
import { isPipeline } from './ci.ts';
import { holdsHooks, isCodeOwners, isOurs } from './gate-files.ts';
import { editOf, gained, matching } from './lines.ts';

const SYMLINK = '120000';

/** An added CODEOWNERS file hides one in a place where GitHub looks later. */
async function hidesCodeOwners(path: string, base: TrustedFiles): Promise<boolean> {
  const later = CODEOWNERS_PATHS.slice(CODEOWNERS_PATHS.indexOf(path) + 1);
  return (await Promise.all(later.map((other) => base(other)))).some((text) => text !== undefined);
}

async function ofCodeOwners(change: FileChange, base: TrustedFiles): Promise<string | undefined> {
  if (change.status === 'added' || change.oldPath !== undefined) {
    return (await hidesCodeOwners(change.path, base)) ? 'replaces the CODEOWNERS file that GitHub read' : undefined;
  }
  return (await mayLoosen(change, 'loosensCodeOwners')) ? 'changes who must approve some files' : undefined;
}

/** Without the whole file, every edit that is more than comments counts. */
async function mayLoosen(change: FileChange, test: keyof typeof import('./loosening.ts')): Promise<boolean> {
  const versions = change.binary ? undefined : await change.versions();
  if (versions) return (await import('./loosening.ts'))[test](versions.before, versions.after);
  return change.binary || change.hunks().some(({ lines }) => lines.some((line) => /^[+-]\s*[^#\s]/.test(line)));
}

async function ofOurFile(change: FileChange): Promise<string | undefined> {
  // A file that is renamed into place shows none of its lines as new.
  if (change.path !== CONFIG_PATH || change.oldPath !== undefined)
    return "is a part of Sallyport's installation, and is changed";
  return (await mayLoosen(change, 'loosensSettings')) ? 'is changed in a way that may let more through' : undefined;
}

async function ofStarter(change: FileChange, isGone: boolean, base: TrustedFiles): Promise<string | undefined> {
  const { path, oldPath = path } = change;
  const edit = editOf(change);
  const versions = await change.versions();
  // A rename to a place where the file runs arrives as a new file, without its old side.
  const before = versions?.before || (isGone ? await base(oldPath) : undefined);
  if (!holdsHooks(path) && !/sallyport/i.test(before ?? edit.lines.map(({ text }) => text).join())) return undefined;
  const { guardsIn, STARTS_US, TURNS_HOOKS_OFF } = await import('./guards.ts');
  if (holdsHooks(path) && gained(edit, TURNS_HOOKS_OFF)) return 'turns every hook off';
  const isUnrunnable = change.oldMode === '100755' && change.mode === '100644';
  const lost =
    before !== undefined && (versions || isGone)
      ? introduced(
          guardsIn(oldPath, before),
          isGone || isUnrunnable ? [] : guardsIn(path, versions?.after ?? ''),
          String,
        )
      : [STARTS_US, /^(?:- )?uses:.*sallyport/i].flatMap((pattern) => matching(edit.removed, pattern));
  return lost.length > 0 ? 'no longer starts Sallyport as it did' : undefined;
}

/** The files that `init` manages outside our own folders, such as the firewall's policy. */
export async function installedPaths(base: TrustedFiles): Promise<string[]> {
  try {
    return Object.keys(JSON.parse((await base(`${SETTINGS_FOLDER}/installed.json`)) ?? '{}').files ?? {});
  } catch {
    // Our own folders are guarded without the record, and `check` reports that it is damaged.
    return [];
  }
}

/** The path by which a change loosens the gate, and how. `base` reads the repository as it was before. */
export async function gateLoosenedBy(
  change: FileChange,
  base: TrustedFiles,
  installed: readonly string[],
): Promise<{ path: string; how: string } | undefined> {
  const { path, oldPath = path, status } = change;
  const isOwned = (name: string): boolean => isOurs(name) || installed.includes(name);
  const isGone = status === 'deleted' || oldPath !== path || change.mode === SYMLINK;
  if (isGone && (isOwned(oldPath) || isCodeOwners(oldPath))) return { path: oldPath, how: 'is removed' };
  if (holdsHooks(oldPath) || isPipeline(oldPath)) {
    const how = await ofStarter(change, isGone, base);
    if (how) return { path: oldPath, how };
  }
  const how = isOwned(path) ? await ofOurFile(change) : isCodeOwners(path) && (await ofCodeOwners(change, base));
  return how ? { path, how } : undefined;
}
