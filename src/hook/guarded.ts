// The files that decide whether, and by which settings, the hooks judge.
import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  AGENT_SETTINGS,
  AGENTS,
  conversationsOf,
  GIT_HOOKS,
  HOOK_FILES,
  userFileOf,
  userSettingsOf,
} from '../config/hook-files.ts';
import type { HookContext } from './event.ts';

const OURS =
  /\/(?:\.github\/(?:sallyport(?:\/|$)|workflows\/sallyport-)|\.git\/(?:config|refs\/remotes\/.*|packed-refs)$)/i;
/** Removing or renaming one of these folders takes the settings in it along. */
const HOLDING_FOLDERS = [
  ...AGENTS.flatMap((agent) => [dirname(HOOK_FILES[agent].project), HOOK_FILES[agent].user.folder]),
  ...['.github', '.copilot/hooks', '.git/hooks', '.husky'],
];

/** A command that has none of these, and runs in no folder that has, names no guarded file. */
export const GUARD_WORDS = [...new Set(HOLDING_FOLDERS.map((folder) => folder.replace(/\/.*/, '/')))]
  .map((word) => (word === '.github/' ? '.github' : word))
  .concat('sallyport', 'lefthook', 'pre-commit', 'pre-push', 'hookspath', 'settings.json', 'hooks.json');

/** Where a path leads once links are followed, even if its last parts do not exist yet. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
  }
}

const comparable = (path: string): string => path.replaceAll('\\', '/').toLowerCase();

/** `shared` is a file of git hooks, which matters only if it starts Sallyport. The path is absolute. */
export function guardOf(path: string, env: HookContext['env']): 'own' | 'shared' | undefined {
  const usersOwn = [
    dirname(userSettingsOf(env)),
    dirname(conversationsOf(env)),
    ...AGENTS.map((agent) => userFileOf(agent, env)),
  ];
  const names = [path, realPathOf(path)].map(comparable);
  const isOwn = (name: string): boolean =>
    AGENT_SETTINGS.test(name) ||
    OURS.test(name) ||
    HOLDING_FOLDERS.some((folder) => name.endsWith(`/${folder}`)) ||
    usersOwn.some((own) => `${name}/`.startsWith(`${comparable(own)}/`));
  return names.some(isOwn) ? 'own' : names.some((name) => GIT_HOOKS.test(name)) ? 'shared' : undefined;
}
