// Hooks that are missing or broken.
import { existsSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { commandsIn } from '../code/shell/invocation.ts';
import { readShell } from '../code/shell/read.ts';
import { AGENTS, type Agent, HOOK_FILES, userFileOf } from '../config/hook-files.ts';
import { type GitContext, GitError } from '../git/run.ts';
import { readOptionalText } from '../read/text.ts';
import { INSTALL } from '../scan/installation-rules.ts';
import { flawIn, installedIn, parseAgentSettings } from '../setup/hooks/agents.ts';
import { GIT_HOOK_NAMES, gitHookPlaceOf } from '../setup/hooks/git.ts';
import { findOnPath, type Host } from '../setup/hooks/launch.ts';
import { HOOK_RECORD_PATH, hostsIn } from '../setup/hooks/record.ts';
import { messageOf, UserError } from '../text/errors.ts';
import type { Problem } from './problem.ts';

interface Place {
  root: string;
  /** Absent in CI, where no developer's programs and settings are to be found. */
  machine: GitContext['env'] | undefined;
}

const STARTS_HOOK = /^[^#\n]*sallyport[^#\n]* hook --agent/m;

function problem(path: string, host: Host, flaw: string, { root }: Place): Problem {
  const message = `Sallyport's hooks for ${host} do not work: ${flaw}.`;
  return {
    rule: INSTALL.hooks,
    confidence: 'certain',
    message,
    path: relative(root, path),
    evidence: '',
    identity: host,
  };
}

/** The words before `hook` are the program, or Node and its script. */
function missingProgramIn(script: string, { root, machine }: Place): string | undefined {
  for (const { command } of machine ? commandsIn(readShell(script).body) : []) {
    const end = command.words.findIndex(({ literal }) => literal === 'hook');
    for (const [at, { literal, parts }] of command.words.slice(0, Math.max(0, end)).entries()) {
      // What an expansion starts is a path from the project's root.
      const last = parts.at(-1);
      const word = literal ?? (last?.kind === 'text' ? `.${last.value}` : '.');
      const exists = word.includes('/') ? existsSync(resolve(root, word)) : at > 0 || findOnPath(word, machine ?? {});
      if (!exists) return `${word} is not found on this machine`;
    }
  }
  return undefined;
}

function flawOfAgent(agent: Agent, file: string, isExpected: boolean, place: Place): string | undefined {
  const text = readOptionalText(file) ?? '';
  if (!/sallyport[^\n]* hook --agent/i.test(text)) return isExpected ? 'they are missing' : undefined;
  try {
    const settings = parseAgentSettings(text, 'the file');
    const local = readOptionalText(join(dirname(file), 'settings.local.json')) ?? '';
    if (parseAgentSettings(local, 'settings.local.json').disableAllHooks) return 'settings.local.json turns hooks off';
    return (
      flawIn(agent, settings) ??
      installedIn(settings)
        .map(({ command }) => missingProgramIn(command, place))
        .find(Boolean)
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return messageOf(error).replace(/\.$/, '');
  }
}

async function gitProblems(isExpected: boolean, place: Place, env: GitContext['env']): Promise<Problem[]> {
  if (!existsSync(join(place.root, '.git'))) return [];
  const hooks = await gitHookPlaceOf(place.root, env).catch((error: unknown) => {
    // Where git cannot read the repository, it runs no hooks either.
    if (!(error instanceof GitError)) throw error;
  });
  if (!hooks) return [];
  const files = GIT_HOOK_NAMES.map((name) => {
    const file = hooks.manager === 'lefthook' ? hooks.file : join(hooks.folder, name);
    const line = readOptionalText(file)
      ?.split('\n')
      .find((text) => STARTS_HOOK.test(text) && text.includes(`git ${name}`));
    // In a linked work tree or a submodule, .git is a file.
    const usual = join(place.root, '.git/hooks', name);
    const isIdle = existsSync(usual) && STARTS_HOOK.test(readOptionalText(usual) ?? '');
    return { name, file, line, isIdle };
  });
  if (!isExpected && files.every(({ line, isIdle }) => !line && !isIdle)) return [];
  return files.flatMap(({ name, file, line }) => {
    const isUnrunnable = line && hooks.manager === 'git' && sep === '/' && !(statSync(file).mode & 0o100);
    const flaw = line ? missingProgramIn(line.replace(/^\s*run:/, ''), place) : `there is none for ${name}`;
    const found = isUnrunnable ? `${name} is not executable` : flaw;
    return found ? problem(file, 'git', found, place) : [];
  });
}

/** The problems of the project's hooks, and outside CI of the user's own. */
export async function hookProblems(root: string, env: GitContext['env']): Promise<Problem[]> {
  const place = { root, machine: env.CI ? undefined : env };
  const expected = hostsIn(readOptionalText(join(root, HOOK_RECORD_PATH)));
  const ofAgents = AGENTS.flatMap((agent) => {
    const own = place.machine?.HOME ? [userFileOf(agent, env)] : [];
    return [join(root, HOOK_FILES[agent].project), ...own].flatMap((file, at) => {
      const flaw = flawOfAgent(agent, file, at === 0 && expected.includes(agent), place);
      return flaw ? problem(file, agent, flaw, place) : [];
    });
  });
  return [...ofAgents, ...(await gitProblems(expected.includes('git'), place, env))];
}
