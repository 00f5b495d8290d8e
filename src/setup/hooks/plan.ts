// What `init hooks` writes.
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { AGENTS, type Agent, HOOK_FILES, userFileOf, userFolderOf } from '../../config/hook-files.ts';
import type { GitContext } from '../../git/run.ts';
import { realPathOf } from '../../hook/guarded.ts';
import { UserError } from '../../text/errors.ts';
import { type Plan, rewrite, type Step } from '../step.ts';
import type { Workspace } from '../workspace.ts';
import { withHooks, withoutHooks } from './agents.ts';
import {
  GIT_HOOK_NAMES,
  type GitHookPlace,
  gitHookCommand,
  gitHookPlaceOf,
  isShellScript,
  lefthookWith,
  scriptWithHook,
  scriptWithoutHook,
  userGitHookPlaceOf,
} from './git.ts';
import { findOnPath, type Host, type Launch } from './launch.ts';
import { HOOK_RECORD_PATH, HOSTS, hostsIn, recordOf } from './record.ts';

export interface HookRequest {
  /** The repository's root, or with `user` the home folder. The workspace is there too. */
  root: string;
  env: GitContext['env'];
  user: boolean;
  remove: boolean;
  /** Without them, the agents in use. */
  hosts: readonly Host[] | undefined;
  launch: Launch;
}

/** Files that show that a project is worked on with an agent, beside the agent's own folder. */
const SIGNS: Record<Agent, string[]> = {
  claude: ['CLAUDE.md'],
  codex: [],
  gemini: ['GEMINI.md'],
  copilot: ['.github/copilot-instructions.md', '.github/copilot'],
  cursor: ['.cursorrules'],
};

const TO_TRUST: Partial<Record<Host, string>> = {
  codex: 'Codex runs a new hook only once you trust it: start Codex, and open /hooks.',
  gemini: "Gemini CLI runs a project's hooks only in a folder that you have trusted.",
  copilot: "Copilot CLI runs a project's hooks only in a folder that you have trusted.",
};

function isInUse(agent: Agent, { root, env, user }: HookRequest): boolean {
  const inProject = user ? [] : [dirname(HOOK_FILES[agent].project), ...SIGNS[agent]].map((path) => join(root, path));
  return [...inProject, userFolderOf(agent, env)].some(existsSync) || findOnPath(agent, env) !== undefined;
}

class Planner {
  readonly plan: Plan = { steps: [], notes: [], remaining: [] };
  readonly #request: HookRequest;
  readonly #workspace: Workspace;

  constructor(request: HookRequest, workspace: Workspace) {
    this.#request = request;
    this.#workspace = workspace;
  }

  /** `change` gives the file's new text, or nothing for a file that is not needed. */
  async edit(
    location: string,
    change: (text: string | undefined, path: string) => string | undefined | Step,
    executable = false,
  ): Promise<void> {
    const { root, user } = this.#request;
    // A user's settings are often links into a repository of dotfiles, and are edited there.
    const path = relative(root, user ? realPathOf(location) : location).replaceAll(sep, '/');
    const before = await this.#workspace.read(path);
    const after = change(before, path);
    if (typeof after === 'object') this.plan.steps.push(after);
    else if (after !== undefined)
      this.plan.steps.push({ ...rewrite(path, before, after), ...(executable && { executable }) });
    else if (before !== undefined) this.plan.steps.push({ verb: 'removed', path });
  }

  agent(agent: Agent): Promise<void> {
    const { root, env, user, remove, launch } = this.#request;
    return this.edit(user ? userFileOf(agent, env) : join(root, HOOK_FILES[agent].project), (text, path) =>
      remove ? text && withoutHooks(agent, text, path) : withHooks(agent, text ?? '', path, launch.wordsFor(agent)),
    );
  }

  async git(place: GitHookPlace): Promise<void> {
    const launch = this.#request.remove ? undefined : this.#request.launch.wordsFor('git');
    if (place.manager === 'lefthook') {
      if (launch) this.plan.remaining.push('Run "lefthook install", so that git starts the new pre-push hook.');
      return this.edit(place.file, (text = '', path) => lefthookWith(text, path, launch));
    }
    for (const name of GIT_HOOK_NAMES) {
      const change = (text: string | undefined, path: string): string | undefined | Step => {
        if (launch === undefined) return text && scriptWithoutHook(text);
        if (isShellScript(text ?? '')) return scriptWithHook(text, launch, name);
        const advice = `Have it run "${gitHookCommand(launch, name)}" with its own arguments and stdin, and fail if that does.`;
        return { verb: 'kept', path, why: 'it is not a shell script', advice };
      };
      await this.edit(join(place.folder, name), change, true);
    }
  }
}

export async function planHooks(
  request: HookRequest,
  workspace: Workspace,
): Promise<{ plan: Plan; hosts: readonly Host[] }> {
  const { root, env, user, remove, launch } = request;
  const place = await (user ? userGitHookPlaceOf(env) : gitHookPlaceOf(root, env));
  if (!place && request.hosts?.includes('git') && !remove) {
    throw new UserError(
      'Git has no hooks for all repositories unless core.hooksPath is set globally.',
      'Leave out --user for git.',
    );
  }
  const found = remove ? HOSTS : AGENTS.filter((agent) => isInUse(agent, request));
  const hosts = HOSTS.filter((host) => (request.hosts ?? found).includes(host));
  if (hosts.length === 0)
    throw new UserError('No agent seems to be in use here.', `Name one with --agent: ${HOSTS.join(', ')}.`);

  const planner = new Planner(request, workspace);
  for (const host of hosts) await (host === 'git' ? place && planner.git(place) : planner.agent(host));
  const { plan } = planner;
  if (!user) {
    // Hooks in .git are no part of the project: a new clone has none.
    const isShared = (host: Host): boolean => host !== 'git' || place?.manager !== 'git';
    await planner.edit(join(root, HOOK_RECORD_PATH), (text) =>
      recordOf(
        remove ? hostsIn(text).filter((host) => !hosts.includes(host)) : [...hostsIn(text), ...hosts.filter(isShared)],
      ),
    );
  }
  if (remove) return { plan, hosts };
  plan.remaining.push(...hosts.flatMap((host) => (!user || host === 'codex' ? (TO_TRUST[host] ?? []) : [])));
  if (launch.isLocal && !user) {
    plan.remaining.push(
      'The hooks name a path on this machine. Before you share them, put sallyport on the PATH and run this again.',
    );
  }
  if (!request.hosts && !user)
    plan.notes.push(`Found ${hosts.join(', ')}. For git's own hooks too, run this with --agent git.`);
  return { plan, hosts };
}
