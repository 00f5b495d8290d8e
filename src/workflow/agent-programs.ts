import { claudeShell, codexShell, copilotShell, geminiShell, type Shell } from './agent-tools.ts';

/** An agent that a script starts. */
export interface AgentProgram {
  name: string;
  /** Its names as a command and as a package. */
  commands: readonly string[];
  /** The arguments that make it work unattended. */
  unattended: readonly string[];
  shell(flags: string): Shell;
}

const PROGRAMS: readonly AgentProgram[] = [
  {
    name: 'Claude',
    commands: ['claude', 'claude-code'],
    unattended: ['-p', '--print', '--dangerously-skip-permissions'],
    shell: claudeShell,
  },
  { name: 'Codex', commands: ['codex'], unattended: ['exec', 'e', '--full-auto', '-q'], shell: codexShell },
  {
    name: 'Gemini',
    commands: ['gemini', 'gemini-cli'],
    unattended: ['-p', '--prompt', '-y', '--yolo', '--approval-mode'],
    shell: (flags) => geminiShell(flags, / (?:-y|--yolo|--approval-mode[ =]yolo)\b/.test(flags)),
  },
  {
    name: 'Copilot',
    commands: ['copilot'],
    unattended: ['-p', '--prompt', '--prompt-file', '--allow-all-tools'],
    shell: copilotShell,
  },
  { name: 'OpenCode', commands: ['opencode', 'opencode-ai'], unattended: ['run'], shell: () => 'any' },
  {
    name: 'Cursor',
    commands: ['cursor-agent'],
    unattended: ['-p', '--print'],
    shell: (flags) => (/ (?:-f|--force)\b/.test(flags) ? 'any' : 'none'),
  },
  { name: 'Aider', commands: ['aider'], unattended: ['-m', '--message', '--message-file'], shell: () => 'none' },
];

const BY_COMMAND = new Map(PROGRAMS.flatMap((program) => program.commands.map((command) => [command, program])));
/** A script without this starts no agent. */
export const NAMES_AN_AGENT: RegExp = new RegExp(`(?:${[...BY_COMMAND.keys()].join('|')})["']?[@\\s\\\\]`);
/** What starts the program named after it: package runners, and gh-aw's drivers. */
const LAUNCHER = /^(?:npx|bunx|uvx|dlx|exec|--)$|\.cjs$/;

export function agentStartedBy(words: readonly string[]): AgentProgram | undefined {
  let isProgram = true;
  for (const [at, word] of words.entries()) {
    const program = isProgram ? BY_COMMAND.get(word.slice(word.lastIndexOf('/') + 1).replace(/@.*/, '')) : undefined;
    if (program && words.slice(at + 1).some((arg) => program.unattended.includes(arg.replace(/[=$].*/s, ''))))
      return program;
    isProgram = LAUNCHER.test(word) || (isProgram && at > 0 && word[0] === '-');
  }
  return undefined;
}
