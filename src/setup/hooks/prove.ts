// Runs each installed command as its agent would, on a made-up token.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Agent, HOOK_FILES, userFileOf } from '../../config/hook-files.ts';
import { Git } from '../../git/run.ts';
import { readText } from '../../read/text.ts';
import { UserError } from '../../text/errors.ts';
import { installedIn, parseAgentSettings } from './agents.ts';
import { gitHookCommand } from './git.ts';
import type { Host } from './launch.ts';
import type { HookRequest } from './plan.ts';

const RULE = 'secret/github-token';

function madeUpToken(): string {
  const characters = randomBytes(200).toString('base64').replace(/\W/g, '');
  return ['github', 'pat', characters.slice(0, 22), characters.slice(22, 81)].join('_');
}

function eventOf(agent: Agent, command: string, cwd: string): object {
  const events = {
    gemini: { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command } },
    copilot: { toolName: 'bash', toolArgs: { command } },
    cursor: { hook_event_name: 'beforeShellExecution', command },
  };
  const toolUse = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } };
  return { cwd, ...(agent === 'claude' || agent === 'codex' ? toolUse : events[agent]) };
}

async function trialOf(
  host: Host,
  { root, env, user, launch }: HookRequest,
  scratch: string,
): Promise<{ command: string; input: string; variables: object }> {
  writeFileSync(join(scratch, 'notes.txt'), `${madeUpToken()}\n`);
  if (host === 'git') {
    const variables = { GIT_DIR: join(scratch, '.git'), GIT_WORK_TREE: scratch, GIT_INDEX_FILE: undefined };
    const git = new Git({ cwd: scratch, env: { ...env, ...variables } });
    for (const args of [
      ['init', '--quiet'],
      ['add', '--force', 'notes.txt'],
    ])
      await git.text(args);
    return { command: gitHookCommand(launch.wordsFor(host), 'pre-commit'), input: '', variables };
  }
  const file = user ? userFileOf(host, env) : join(root, HOOK_FILES[host].project);
  const [{ command = '' } = {}] = installedIn(parseAgentSettings(readText(file), file));
  const input = JSON.stringify(eventOf(host, 'gh gist create notes.txt', scratch));
  return { command, input, variables: { CLAUDE_PROJECT_DIR: root } };
}

/** Throws unless the hook denies. The token is only ever shown to the hook. */
export async function proveHook(host: Host, request: HookRequest): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'sallyport-proof-'));
  try {
    const { command, input, variables } = await trialOf(host, request, scratch);
    const options = {
      cwd: request.root,
      env: { ...request.env, ...variables },
      input,
      encoding: 'utf8',
      timeout: 60_000,
    } as const;
    const { status, stdout, stderr, error } = spawnSync('sh', ['-c', command], options);
    const denies =
      host === 'git' ? status === 1 && stderr.includes(RULE) : stdout?.includes('"deny"') && stdout.includes(RULE);
    if (denies) return;
    const [cause] = (error?.message ?? (stderr || stdout || 'it said nothing')).trim().split('\n');
    throw new UserError(
      `The hook for ${host} is installed, but did not deny a made-up token: ${cause}`,
      `Check that this command works: ${command}`,
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
