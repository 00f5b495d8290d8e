import type { Node } from '../../../workflow/yaml.ts';
import { claudeFileGrants, type ReadFile } from './agent-files.ts';
import { claudeShell, codexShell, copilotShell, geminiShell, type Shell } from './agent-tools.ts';
import type { Command } from './shell.ts';
import type { Scope } from './sources.ts';

export interface Agent {
  name: string;
  shell: Shell;
  /** A file that was not read and can grant more than `shell`, in words. */
  unread?: string | undefined;
  /** The action's own test of who started it: `lifted` names the input that turns it off. */
  actorCheck: 'none' | 'holds' | { lifted: string; hurdle?: string };
  line: number;
  /** The outputs that hold the model's words. */
  outputs?: readonly string[];
  closedFields?: readonly string[];
  /** The input that prints the whole transcript, if it is on. */
  transcript?: string | undefined;
  /** It exchanges `id-token: write` for an app's token, which can write whatever the job's permissions are. */
  obtainsToken?: boolean;
}

interface Inputs {
  text(name: string): string;
  given(name: string): boolean;
  read: ReadFile | undefined;
}

type Profile = (inputs: Inputs) => Omit<Agent, 'line'>;

const firstOn = ({ text }: Inputs, ...names: string[]): string | undefined =>
  names.find((name) => /^true$/im.test(text(name)));
const isWildcard = (text: string): boolean => /^\s*\*\s*$/m.test(text);

/** Fields that a JSON schema holds to a number, a boolean or a list of values. */
function closedFieldsIn(schema: string): string[] {
  const closed = /"([\w-]+)"\s*:\s*\{[^{}]{0,400}?(?:"type"\s*:\s*"(?:boolean|number|integer)"|"enum")/g;
  return [...schema.matchAll(closed)].map(([, name = '']) => name.toLowerCase());
}

function claudeActorCheck({ text, given }: Inputs): Agent['actorCheck'] {
  // The action ignores the list unless it is also given a token.
  if (isWildcard(text('allowed_non_write_users')) && given('github_token'))
    return { lifted: 'allowed_non_write_users' };
  return isWildcard(text('allowed_bots'))
    ? { lifted: 'allowed_bots', hurdle: 'the need to act as a GitHub App' }
    : 'holds';
}

const claudeBase: Profile = (inputs) => {
  const { text } = inputs;
  const older = `--allowedTools ${text('allowed_tools')} --disallowedTools ${text('disallowed_tools')}`;
  const { flags, unread } = claudeFileGrants(text('prompt') || text('direct_prompt'), text('settings'), inputs.read);
  const args = text('claude_args').replace(/^\s*#.*/gm, '');
  return {
    name: 'Claude',
    shell: claudeShell(`${args} ${older} ${flags} --settings ${text('settings')}`),
    unread,
    actorCheck: 'none',
    outputs: ['structured_output', 'result', 'response'],
    closedFields: closedFieldsIn(text('claude_args')),
    transcript: firstOn(inputs, 'show_full_output', 'display_report'),
  };
};

const claude: Profile = (inputs) => ({
  ...claudeBase(inputs),
  actorCheck: claudeActorCheck(inputs),
  obtainsToken: !inputs.given('github_token'),
});

const codex: Profile = ({ text }) => {
  const strategy = text('safety-strategy');
  const sandbox = strategy === 'read-only' ? strategy : text('sandbox') || 'workspace-write';
  // With sudo, even a read-only shell can read the key from memory.
  const keepsSudo = strategy === 'unsafe' || strategy === 'read-only';
  return {
    name: 'Codex',
    shell: codexShell(`${keepsSudo ? 'danger' : sandbox} ${text('codex-args')}`),
    actorCheck: isWildcard(text('allow-users')) ? { lifted: 'allow-users' } : 'holds',
    outputs: ['final-message'],
    closedFields: closedFieldsIn(text('output-schema')),
  };
};

const gemini: Profile = (inputs) => ({
  name: 'Gemini',
  shell: geminiShell(inputs.text('settings') + inputs.text('settings_json'), true),
  actorCheck: 'none',
  outputs: ['summary', 'error', 'gemini_response'],
  transcript: firstOn(inputs, 'gemini_debug'),
});

const inference: Profile = ({ text }) => ({
  name: 'AI inference',
  shell: copilotShell(`--allow-tool ${text('copilot-allow-tools')}`),
  actorCheck: 'none',
  outputs: ['response'],
});

const copilot: Profile = ({ text }) => {
  const all = text('allow-all-tools') === 'false' ? '' : '--allow-all-tools';
  const flags = `${all} --allow-tool ${text('allowed-tools')} --deny-tool ${text('denied-tools')}`;
  return { name: 'Copilot', shell: copilotShell(flags), actorCheck: 'none' };
};

const ACTIONS: ReadonlyMap<string, Profile> = new Map([
  ['anthropics/claude-code-action', claude],
  ['anthropics/claude-code-action/base-action', claudeBase],
  ['anthropics/claude-code-base-action', claudeBase],
  ['openai/codex-action', codex],
  ['google-github-actions/run-gemini-cli', gemini],
  ['google-gemini/gemini-cli-action', gemini],
  ['actions/ai-inference', inference],
  ['austenstone/copilot-cli', copilot],
]);

export function agentOfAction(action: string, step: Node, scope: Scope, read?: ReadFile): Agent | undefined {
  const input = (name: string): Node => step.get('with', name);
  const text = (name: string): string =>
    // Naming whoever started the run admits everyone.
    name.startsWith('allow') && /github\.(?:actor|triggering_actor|event\.[\w.]+\.login)\b/.test(input(name).text)
      ? '*'
      : scope.literal(input(name));
  const agent = ACTIONS.get(action)?.({ text, read, given: (name) => input(name).text !== '' });
  return agent && { ...agent, line: step.get('uses').line };
}

interface Program {
  name: string;
  /** Its name as a command or a package, and the arguments that make it work unattended. */
  command: RegExp;
  shell(flags: string): Shell;
}

function started(names: string, unattended: string): RegExp {
  const start = String.raw`(?:^|[|;&(\x60]\s{0,8}|\b(?:npx|bunx|dlx|exec|sudo|then|do|if|timeout \S{1,40}|\w{1,60}=\S{0,120}) (?:! |-\S{1,60} ){0,4}|\.cjs"? |-- )`;
  return new RegExp(
    String.raw`${start}(?:[\w./-]{0,80}/)?(?:${names})(?:@[\w.-]+)?(?= )(?=.{0,2000}? (?:${unattended})(?![\w-]))`,
  );
}

const PROGRAMS: readonly Program[] = [
  {
    name: 'Claude',
    command: started('claude|@anthropic-ai/claude-code', '-p|--print|--dangerously-skip-permissions'),
    shell: claudeShell,
  },
  { name: 'Codex', command: started('codex|@openai/codex', 'exec|e|--full-auto|-q'), shell: codexShell },
  {
    name: 'Gemini',
    command: started('gemini|@google/gemini-cli', '-p|--prompt|-y|--yolo|--approval-mode'),
    shell: (flags) => geminiShell(flags, / (?:-y|--yolo|--approval-mode[ =]yolo)\b/.test(flags)),
  },
  {
    name: 'Copilot',
    command: started('copilot|@github/copilot', '-p|--prompt|--prompt-file|--allow-all-tools'),
    shell: copilotShell,
  },
  { name: 'OpenCode', command: started('opencode|opencode-ai', 'run'), shell: () => 'any' },
  {
    name: 'Cursor',
    command: started('cursor-agent', '-p|--print'),
    shell: (flags) => (/ (?:-f|--force)\b/.test(flags) ? 'any' : 'none'),
  },
  { name: 'Aider', command: started('aider', '-m|--message|--message-file'), shell: () => 'none' },
];

function programIn(text: string): Program | undefined {
  if (!/(?:claude|claude-code|codex|gemini|gemini-cli|copilot|opencode|opencode-ai|cursor-agent|aider)[@ ]/.test(text))
    return undefined;
  // Each pattern is dear to compile.
  return PROGRAMS.find(({ name, command }) => text.includes(name.toLowerCase()) && command.test(text));
}

export function agentNamedIn(text: string): string | undefined {
  return programIn(text)?.name;
}

export function agentOfScript(commands: readonly Command[], read?: ReadFile): Agent | undefined {
  const at = commands.findIndex(({ sources, text }) => sources[0]?.kind === 'model' && programIn(text));
  const first = commands[at];
  const program = first && programIn(first.text);
  if (!first || !program) return undefined;
  // A quoted prompt can run over many lines, with flags after it. gh-aw quotes its flags twice.
  const rest = commands.slice(at).map(({ text }) => text.replaceAll("'\\''", "'"));
  const prompt =
    program.name === 'Claude' ? / (?:-p|--print) ["']?(\/[\w:-]+)(?![\w/.])/.exec(first.text)?.[1] : undefined;
  const { flags, unread } = claudeFileGrants(prompt ?? '', '', read);
  const shell = program.shell([...rest, flags].join('\n'));
  return { name: program.name, shell, unread, actorCheck: 'none', line: first.line };
}
