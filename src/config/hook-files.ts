// Where each agent is told of its hooks. A hook's prefilter loads this on every tool call, so it imports next to nothing.
import { join } from 'node:path';
import { builtin } from '../text/builtins.ts';

export const AGENTS = ['claude', 'codex', 'gemini', 'copilot', 'cursor'] as const;
export type Agent = (typeof AGENTS)[number];

type Environment = Readonly<Record<string, string | undefined>>;

interface HookFiles {
  /** From the repository's root. */
  project: string;
  /** The agent's folder in the user's home, the variable that moves it, and the file in it. */
  user: { folder: string; variable?: string; file: string };
}

export const HOOK_FILES: Record<Agent, HookFiles> = {
  claude: {
    project: '.claude/settings.json',
    user: { folder: '.claude', variable: 'CLAUDE_CONFIG_DIR', file: 'settings.json' },
  },
  codex: { project: '.codex/hooks.json', user: { folder: '.codex', variable: 'CODEX_HOME', file: 'hooks.json' } },
  gemini: { project: '.gemini/settings.json', user: { folder: '.gemini', file: 'settings.json' } },
  copilot: {
    project: '.github/hooks/sallyport.json',
    user: { folder: '.copilot', variable: 'COPILOT_HOME', file: 'hooks/sallyport.json' },
  },
  cursor: { project: '.cursor/hooks.json', user: { folder: '.cursor', file: 'hooks.json' } },
};

/** Every file in which an agent's hooks can be set or turned off. It is tried on paths with forward slashes. */
export const AGENT_SETTINGS =
  /(?:^|\/)(?:\.(?:claude|gemini|copilot|github\/copilot)\/(?:settings(?:\.local)?|config)\.json|\.(?:codex|cursor)\/hooks\.json|\.codex\/config\.toml|\.(?:github|copilot)\/hooks\/[^/]+\.json)$/i;

/** Files that may start Sallyport before a commit or a push, among a project's other hooks. */
export const GIT_HOOKS =
  /(?:^|\/)(?:(?:\.husky|\.?(?:git-?)?hooks)\/pre-(?:commit|push)|\.?lefthook(?:-local)?\.ya?ml|\.pre-commit-config\.ya?ml)$/i;

export const homeOf = (env: Environment): string => env.HOME ?? env.USERPROFILE ?? builtin('node:os').homedir();

export function userFolderOf(agent: Agent, env: Environment): string {
  const { folder, variable } = HOOK_FILES[agent].user;
  return (variable && env[variable]) || join(homeOf(env), folder);
}

export const userFileOf = (agent: Agent, env: Environment): string =>
  join(userFolderOf(agent, env), HOOK_FILES[agent].user.file);

/** The user's own settings, which a hook adds to those of the default branch. */
export const userSettingsOf = (env: Environment): string =>
  join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'sallyport', 'config.toml');

/** Where hooks remember what each conversation has read. */
export const conversationsOf = (env: Environment): string =>
  join(env.XDG_STATE_HOME || join(homeOf(env), '.local', 'state'), 'sallyport', 'conversations');
