import { readShell } from '../../code/shell/read.ts';
import type { GitContext } from '../../git/run.ts';
import { builtin } from '../../text/builtins.ts';
import { type Content, unknown } from './content.ts';
import type { Publication } from './publication.ts';
import { Shell } from './shell.ts';
import { type AliasOf, Walker } from './walk.ts';

export interface CommandEffects {
  publications: Publication[];
  /** Every path that it may write. */
  touched: ReadonlySet<string>;
  /** The files that it fills with content that is known, by their paths. */
  written: ReadonlyMap<string, Content | undefined>;
  /** Other things that it does to the guard, as the ends of sentences. */
  tampering: ReadonlySet<string>;
  /** Whether it writes or commits before it publishes. */
  isCompound: boolean;
}

function aliasesIn(env: GitContext['env']): AliasOf {
  return (name, cwd) => {
    const options = { cwd, env, encoding: 'utf8', timeout: 5000 } as const;
    return (
      builtin('node:child_process')
        .spawnSync('git', ['config', '--get', `alias.${name}`], options)
        .stdout?.trim() || undefined
    );
  };
}

/** What a command line would publish and write. No part of it is run. */
export function readCommand(command: string, { cwd, env }: GitContext): CommandEffects {
  const shell = new Shell(cwd, env);
  const walker = new Walker(shell, aliasesIn(env));
  walker.script(readShell(command));
  const { publications, touched, tampering, written, work } = shell;
  // A placeholder such as <id> is an error in every shell. Any other may be syntax that only the agent's shell knows.
  const error = walker.errors.find((message) => !message.includes('redirect target'));
  if (error && publications.some((each) => each.kind === 'push' || each.role !== 'argument')) {
    shell.publish('what this publishes', unknown(`a line that cannot be read as shell (${error})`), 'text');
  }
  const isCompound = written.size > 0 || [...work.values()].some(({ tips }) => tips.length > 0);
  return { publications, touched, written, tampering, isCompound };
}
