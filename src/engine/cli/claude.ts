import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Variables } from '../task.ts';
import { estimateTokens } from '../tokens.ts';
import { TOOL_NAMES } from '../tool-schema.ts';
import {
  type Adapter,
  type CliEvent,
  errorIn,
  field,
  type Launch,
  option,
  parseCommentedJson,
  pick,
  readSettings,
  SERVER_NAME,
  type Setup,
} from './adapter.ts';
import { AWS_VARIABLES, GOOGLE_CLOUD_VARIABLES, homeOf } from './environment.ts';

const OWN_VARIABLES =
  /^(?:ANTHROPIC_(?!ADMIN)\w+|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(?:OAUTH_TOKEN|USE_\w+|SKIP_\w+_AUTH|CLIENT_\w+|MAX_OUTPUT_TOKENS|DISABLE_EXPERIMENTAL_BETAS))$/;
const LOGIN_SETTINGS = ['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'gcpAuthRefresh', 'model'];
const CONFINEMENT = ['--restricted', '--permission-prompts', 'none'];
/** Before those flags existed: load no settings file but ours, and deny whatever would have been asked. */
const OLDER_CONFINEMENT = ['--setting-sources=', '--permission-mode', 'dontAsk'];

function ownVariables(env: Variables): RegExp[] {
  return [
    OWN_VARIABLES,
    ...(env.CLAUDE_CODE_USE_BEDROCK ? [AWS_VARIABLES] : []),
    ...(env.CLAUDE_CODE_USE_VERTEX ? [GOOGLE_CLOUD_VARIABLES, /^VERTEX_REGION_/] : []),
    ...(env.CLAUDE_CODE_USE_FOUNDRY ? [/^AZURE_(?:CLIENT|TENANT|FEDERATED)_/] : []),
  ];
}

async function launch(setup: Setup): Promise<Launch> {
  const { env, home, shell } = setup;
  // --restricted ignores the user's settings, the login and provider among them, so those are passed again.
  const folder = env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
  const own = await readSettings(join(folder, 'settings.json'), parseCommentedJson);
  const stored = field.at(own, 'env') as Variables | undefined;
  const [settingsFile, serversFile] = [join(home, 'settings.json'), join(home, 'mcp.json')];
  await writeFile(settingsFile, JSON.stringify({ ...pick(own, LOGIN_SETTINGS), disableAllHooks: true }));
  await writeFile(
    serversFile,
    JSON.stringify({ mcpServers: { [SERVER_NAME]: { type: 'http', url: setup.toolboxUrl } } }),
  );

  const allowed = [
    ...TOOL_NAMES.map((name) => `mcp__${SERVER_NAME}__${name}`),
    ...(shell ? [`Bash(${shell.command}:*)`] : []),
    ...(shell?.writableFile ? [`Edit(/${shell.writableFile})`] : []),
  ];
  return {
    args: [
      ...['--print', '--strict-mcp-config', '--disable-slash-commands', '--no-session-persistence'],
      ...(setup.unknown.size > 0 ? OLDER_CONFINEMENT : CONFINEMENT),
      ...['--tools', [shell && 'Bash', shell?.writableFile && 'Write'].filter(Boolean).join(',')],
      ...['--allowed-tools', allowed.join(','), '--mcp-config', serversFile],
      ...option('--add-dir', shell?.writableFile && shell.directory),
      ...['--settings', settingsFile, '--system-prompt-file', setup.roleFile],
      ...option('--model', setup.model),
      ...option('--effort', setup.effort),
      ...option('--max-turns', setup.turnsLeft),
      ...option('--max-budget-usd', setup.usdLeft),
      ...['--verbose', '--output-format', 'stream-json'],
    ],
    inherits: ownVariables({ ...stored, ...env }),
    stored,
    env: {
      ...(setup.baseUrl && { ANTHROPIC_BASE_URL: setup.baseUrl.replace(/\/v1$/, '') }),
      // Otherwise "@path" in the evidence pastes that file into the request.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '2',
      ENABLE_TOOL_SEARCH: 'false',
    },
  };
}

function readReply(line: unknown): CliEvent {
  const count = (name: string): number => field.number(line, `message.usage.${name}_tokens`) ?? 0;
  const content = [field.at(line, 'message.content') ?? []].flat();
  return {
    reply: {
      id: field.text(line, 'message.id'),
      input: count('input') + count('cache_creation_input') + count('cache_read_input'),
      cacheRead: count('cache_read_input'),
      cacheWrite: count('cache_creation_input'),
      // While it streams, the count is only a placeholder.
      output: Math.max(count('output'), estimateTokens(JSON.stringify(content))),
    },
    model: field.text(line, 'message.model'),
    calls: content.map((block) => ({ name: field.text(block, 'name'), input: field.at(block, 'input') })),
    text: content.map((block) => field.text(block, 'text') ?? '').join(''),
  };
}

function read(line: unknown): CliEvent {
  const [type, subtype] = [field.text(line, 'type'), field.text(line, 'subtype')];
  if (type === 'assistant') return field.at(line, 'error') ? {} : readReply(line);
  if (type === 'user') return { toolResult: true };
  if (subtype === 'api_retry') {
    return { retry: true, ...errorIn(field.text(line, 'error') ?? '', field.number(line, 'error_status')) };
  }
  if (subtype === 'init') return { model: field.text(line, 'model') };
  if (type !== 'result') return {};
  const failed = subtype === 'success' && field.at(line, 'is_error') === true;
  return {
    text: failed ? undefined : field.text(line, 'result'),
    usd: field.number(line, 'total_cost_usd'),
    overspent: subtype === 'error_max_budget_usd',
    ...(failed && errorIn(field.text(line, 'result') ?? '', field.number(line, 'api_error_status'))),
  };
}

export const claude: Adapter = { launch, read, canDoWithout: (option) => CONFINEMENT.includes(option) };
