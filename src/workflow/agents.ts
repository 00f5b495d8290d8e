import { claudeAccess, type ReadFile } from './agent-files.ts';
import { NAMES_AN_AGENT } from './agent-programs.ts';
import { codexShell, copilotShell, geminiShell, type Shell } from './agent-tools.ts';
import type { Script } from './script.ts';
import type { Scope } from './sources.ts';
import type { Node } from './yaml.ts';

export interface Agent {
  name: string;
  shell: Shell;
  /** What could grant more than `shell`, and why that is not sure. */
  doubt?: string | undefined;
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
  const args = text('claude_args').replace(/^\s*#.*/gm, '');
  const [prompt, settings] = [text('prompt') || text('direct_prompt'), text('settings')];
  return {
    name: 'Claude',
    ...claudeAccess({ flags: `${args} ${older} --settings ${settings}`, prompt, settings }, inputs.read),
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

export const AGENT_ACTIONS: readonly string[] = [...ACTIONS.keys()];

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

export function agentOfScript(script: Script, read?: ReadFile): Agent | undefined {
  const command = script.commandsIf(NAMES_AN_AGENT).find(({ agent }) => agent);
  if (!command?.agent) return undefined;
  const { agent, args, text, line } = command;
  const prompt = args.find((_, at) => /^(?:-p|--print)$/.test(args[at - 1] ?? '')) ?? '';
  const access =
    agent.name === 'Claude' ? claudeAccess({ flags: text, prompt, settings: '' }, read) : { shell: agent.shell(text) };
  return { name: agent.name, ...access, actorCheck: 'none', line };
}
