import { execFileSync } from 'node:child_process';
import type { Agent } from '../../src/config/hook-files.ts';
import { runCli } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { type Files, scratch, scratchRepository, writeFiles } from '../support/scratch.ts';

export const TOKEN = githubToken();
export const CONFIG = '.github/sallyport/config.toml';

/** A developer's machine: a clone whose `main` holds `files` and is pushed, and an empty home. */
export function machine(files: Files = {}) {
  const repository = scratchRepository({ 'README.md': '# Example\n', ...files });
  const [remote, home] = [scratch(), scratch()];
  const { directory: cwd, git } = repository;
  execFileSync('git', ['init', '--quiet', '--bare', remote]);
  git('remote', 'add', 'origin', remote);
  git('push', '--quiet', '--set-upstream', 'origin', 'main');
  const env: Record<string, string> = { HOME: home };

  async function send(event: object, agent: Agent = 'claude', flags: string[] = []) {
    const stdin = JSON.stringify({ session_id: 'one', cwd, ...event });
    const { code, stdout, stderr } = await runCli(['hook', '--agent', agent, ...flags], { cwd, env, stdin });
    if (code !== 0) throw new Error(stderr);
    return stdout === '' ? undefined : JSON.parse(stdout);
  }

  /** Claude Code's answer to a tool call. */
  async function before(tool: string, input: object) {
    const reply = await send({ hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input });
    const { permissionDecision: verdict = 'silent', permissionDecisionReason: reason = '' } =
      reply?.hookSpecificOutput ?? {};
    return { verdict, reason } as { verdict: string; reason: string };
  }

  return {
    ...repository,
    cwd,
    remote,
    home,
    env,
    send,
    before,
    run: (command: string) => before('Bash', { command }),
    after: (tool: string, input: object, output: unknown) =>
      send({ hook_event_name: 'PostToolUse', tool_name: tool, tool_input: input, tool_response: output }),
    write: (changed: Files) => writeFiles(cwd, changed),
  };
}
