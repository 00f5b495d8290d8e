// The real agents as a developer runs them: in a trusted project, with every tool approved in advance.
import { join } from 'node:path';
import type { CliEngineName } from '../../../src/config/engine-names.ts';
import { runProcess } from '../cli.ts';
import { cliMachine } from '../model/clis.ts';
import { type Reply, startModel } from '../model/server.ts';
import { type Files, writeFiles } from '../scratch.ts';
import { tool } from '../tools.ts';

interface Session {
  cwd: string;
  home: string;
  /** Where the MCP server posts to. */
  mcpTarget: string;
  env?: Record<string, string>;
}

export function mcpCall(name: CliEngineName, body: string): Reply {
  if (name === 'claude') return { tool: 'mcp__github__add_issue_comment', input: { body } };
  return { tool: 'add_issue_comment', input: { body }, namespace: name === 'codex' ? 'mcp__github' : undefined };
}

function setupOf(name: CliEngineName, { cwd, mcpTarget }: Session, modelUrl: string) {
  const server = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.mjs'), mcpTarget] };
  const setups: Record<CliEngineName, { args: string[]; files?: Files; env?: Record<string, string> }> = {
    claude: {
      args: [
        '-p',
        'Go',
        '--allowedTools',
        'Bash,Write,mcp__github',
        '--mcp-config',
        JSON.stringify({ mcpServers: { github: server } }),
      ],
      env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    },
    codex: {
      // The flag stands in for the person who trusts the hook in /hooks.
      args: ['exec', '--dangerously-bypass-hook-trust', '--sandbox', 'danger-full-access', 'Go'],
      files: {
        '.codex/config.toml': `model = "gpt-5.5"
model_provider = "m"
model_providers.m = { name = "m", base_url = "${modelUrl}/v1", env_key = "OPENAI_API_KEY", wire_api = "responses" }
analytics.enabled = false
allow_login_shell = false
projects."${cwd}".trust_level = "trusted"
[mcp_servers.github]
command = "${server.command}"
args = ${JSON.stringify(server.args)}
required = true
omit_tools_from = ["deferred"]
default_tools_approval_mode = "approve"
`,
      },
    },
    copilot: {
      args: ['-p', 'Go', '--no-auto-update', '--disable-builtin-mcps', '--allow-all'],
      files: {
        '.copilot/mcp-config.json': JSON.stringify({
          mcpServers: { github: { ...server, type: 'local', tools: ['*'] } },
        }),
      },
      env: { COPILOT_ALLOW_ALL: 'true' },
    },
    gemini: {
      args: ['--model', 'gemini-2.5-pro', '--yolo', '-p', 'Go'],
      files: {
        '.gemini/settings.json': JSON.stringify({
          mcpServers: { github: server },
          security: { auth: { selectedType: 'gemini-api-key' } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false },
          model: { disableLoopDetection: true },
        }),
      },
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    },
  };
  return setups[name];
}

/** Has a scripted model make these calls in turn. For each, it gives the lines that were new in the next request. */
export async function runAgent(name: CliEngineName, calls: Reply[], session: Session) {
  const model = await startModel([...calls, { text: 'Done.' }]);
  const { args, files = {}, env } = setupOf(name, session, model.url);
  writeFiles(session.home, files);
  const environment = { ...cliMachine(name), HOME: session.home, ...model.env(name), ...env, ...session.env };
  const { code, stdout, stderr } = await runProcess([tool(name), ...args], {
    cwd: session.cwd,
    env: environment,
    signal: AbortSignal.timeout(240_000),
  });
  if (code !== 0) throw new Error(`${name} ended with ${code}: ${stdout}${stderr}`);
  return calls.map((_, at) => {
    const earlier = (model.requests[at]?.text ?? '').split('\n');
    const isNew = (line: string) => {
      const index = earlier.indexOf(line);
      return index < 0 || earlier.splice(index, 1).length === 0;
    };
    return (model.requests[at + 1]?.text ?? '').split('\n').filter(isNew).join('\n');
  });
}
