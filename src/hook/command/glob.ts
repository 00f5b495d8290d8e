import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { LimitReached } from '../../text/budget.ts';
import { statOf } from './content.ts';
import type { Shell } from './shell.ts';

/** @limit Files that one glob in a command is tried on | If the command may publish, it is refused. */
const MAX_NAMES = 100_000;

/** Escapes a text that stands in a glob as itself. */
export const literally = (text: string): string => text.replace(/[\\*?[\]()!+@|{}]/g, '\\$&');
const unescaped = (glob: string): string => glob.replace(/\\(.)/gs, '$1');

function namesIn(folder: string, shell: Shell): string[] {
  const written = [...shell.written].flatMap(([path, content]) => (content && dirname(path) === folder ? [path] : []));
  try {
    return [...new Set([...readdirSync(folder), ...written.map((path) => basename(path))])].sort();
  } catch {
    return written.map((path) => basename(path));
  }
}

/** The paths that a glob expands to. As in zsh, `**` reaches every depth. With no match it stays as written. */
export function expandGlob(glob: string, cwd: string, shell: Shell): string[] {
  const locate = (path: string): string => (path.startsWith('/') ? join(path) : join(cwd, path));
  const below = (path: string, name: string): string => (path === '' ? name : `${path.replace(/\/$/, '')}/${name}`);
  let left = MAX_NAMES;
  const childrenOf = (path: string, pattern: string): string[] => {
    const names = namesIn(locate(path), shell);
    left -= names.length;
    if (left < 0) throw new LimitReached(`a glob in it covers more than ${MAX_NAMES} files`);
    const matches = picomatch(pattern, { nonegate: true, flags: 's' });
    return names.filter((name) => matches(name)).map((name) => below(path, name));
  };
  let paths = [glob.startsWith('/') ? '/' : ''];
  for (const segment of glob.split('/').filter(Boolean)) {
    if (segment === '**') {
      for (const path of paths) for (const child of childrenOf(path, '*')) paths.push(child);
    } else if (/[*?[(]/.test(segment.replace(/\\./gs, ''))) paths = paths.flatMap((path) => childrenOf(path, segment));
    else paths = paths.map((path) => below(path, unescaped(segment)));
  }
  const found = paths.filter((path) => path !== '' && (shell.written.get(locate(path)) || statOf(locate(path))));
  return found.length > 0 ? found : [unescaped(glob)];
}
