import { dirname, join } from 'node:path';
import { CLI_ENGINES, type CliEngineName } from '../../../src/config/engine-names.ts';
import { scratch } from '../scratch.ts';
import { TOOLS_BIN, tool } from '../tools.ts';
import type { Reply } from './server.ts';

export type Version = 'newest' | 'oldest';

/** Each CLI at its pinned version, and the older ones that gh-aw pins. */
export const CLI_VERSIONS: [CliEngineName, Version][] = [
  ...CLI_ENGINES.map((name): [CliEngineName, Version] => [name, 'newest']),
  ['claude', 'oldest'],
  ['codex', 'oldest'],
];

/** A clean environment in which the pinned CLI is found. */
export function cliMachine(name: CliEngineName, version: Version = 'newest') {
  return {
    PATH: `${dirname(tool(version === 'oldest' ? `../oldest/bin/${name}` : name))}:${process.env.PATH}`,
    HOME: scratch(),
    // Copilot unpacks itself there, once.
    XDG_CACHE_HOME: join(TOOLS_BIN, '../cache'),
  };
}

/** A model's call of that CLI's own shell tool. */
export function shellCall(name: CliEngineName, command: string): Reply {
  return {
    claude: { tool: 'Bash', input: { command } },
    codex: { tool: 'exec_command', input: { cmd: command } },
    copilot: { tool: 'bash', input: { command, description: 'Report' } },
    gemini: { tool: 'run_shell_command', input: { command } },
  }[name];
}
