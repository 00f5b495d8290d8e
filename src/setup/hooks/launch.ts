// The words with which a hook starts Sallyport.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Agent } from '../../config/hook-files.ts';
import type { GitContext } from '../../git/run.ts';
import { realPathOf } from '../../hook/guarded.ts';

export type Host = Agent | 'git';

export interface Launch {
  /** The start of a shell command. */
  wordsFor(host: Host): string;
  /** Whether the words work on this machine only. */
  isLocal: boolean;
}

const IN_PROJECT = 'node_modules/.bin/sallyport';
/** These run a hook in the agent's current folder. The others run it in the project's root. */
const ROOTS: Partial<Record<Host, string>> = {
  claude: '"$CLAUDE_PROJECT_DIR"/',
  codex: '"$(git rev-parse --show-toplevel)"/',
};

const quoted = (word: string): string => (/^[\w./@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** Where a command is found, leaving out the folders that `npx` and `npm run` add for their own run. */
export function findOnPath(name: string, env: GitContext['env']): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => folder && !folder.includes('node_modules'));
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

/** `self` starts this program, and `root` is the project's, unless the hooks are the user's. */
export function launchOf(self: readonly string[], root: string | undefined, env: GitContext['env']): Launch {
  const program = realPathOf(self.at(-1) ?? '');
  if (root !== undefined && realPathOf(join(root, IN_PROJECT)) === program) {
    return { wordsFor: (host) => `${ROOTS[host] ?? './'}${IN_PROJECT}`, isLocal: false };
  }
  if (findOnPath('sallyport', env)) return { wordsFor: () => 'sallyport', isLocal: false };
  const words = [...self.slice(0, -1), program].map((word) => quoted(word.replaceAll('\\', '/')));
  return { wordsFor: () => words.join(' '), isLocal: true };
}
