import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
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
import { homeOf } from './environment.ts';

// Never COPILOT_ALLOW_ALL, which trusts the directory, nor the job's own GITHUB_TOKEN.
const OWN_VARIABLES =
  /^(?:COPILOT_(?:GITHUB_TOKEN|MODEL|OFFLINE|PROVIDER_\w+|API_(?:URL|KEY)|GH_HOST)|GH_HOST|GITHUB_COPILOT_INTEGRATION_ID)$/;
const LOGIN_SETTINGS = [
  ...['loggedInUsers', 'lastLoggedInUser', 'copilotTokens'],
  ...['logged_in_users', 'last_logged_in_user', 'copilot_tokens'],
];

async function launch(setup: Setup): Promise<Launch> {
  const { env, home, shell } = setup;
  const folder = env.COPILOT_HOME || join(homeOf(env), '.copilot');
  const login = await readSettings(join(folder, 'config.json'), parseCommentedJson);
  const own = await readSettings(join(folder, 'settings.json'), parseCommentedJson);
  const servers = { [SERVER_NAME]: { type: 'http', url: setup.toolboxUrl, tools: ['*'] } };
  await writeFile(join(home, 'config.json'), JSON.stringify(pick(login, LOGIN_SETTINGS)));
  await writeFile(
    join(home, 'settings.json'),
    JSON.stringify({ ...pick(own, ['model', 'proxyUrl']), disableAllHooks: true }),
  );
  await writeFile(join(home, 'mcp-config.json'), JSON.stringify({ mcpServers: servers }));

  const available = [
    ...TOOL_NAMES.map((name) => `${SERVER_NAME}-${name}`),
    ...(shell ? ['bash'] : []),
    ...(shell?.writableFile ? ['create'] : []),
  ];
  const allowed = [
    SERVER_NAME,
    ...(shell ? [`shell(${shell.command}:*)`] : []),
    ...(shell?.writableFile ? [`write(${shell.writableFile})`] : []),
  ];
  return {
    args: [
      `--available-tools=${available.join(',')}`,
      ...allowed.map((tool) => `--allow-tool=${tool}`),
      ...option('--add-dir', shell?.writableFile && shell.directory),
      ...['--no-auto-update', '--no-custom-instructions', '--disable-builtin-mcps', '--no-ask-user'],
      ...['--disallow-temp-dir', '--no-remote-export', '--output-format', 'json'],
      ...option('--reasoning-effort', setup.effort),
    ],
    inherits: [OWN_VARIABLES],
    env: {
      COPILOT_HOME: home,
      ...(setup.model && { COPILOT_MODEL: setup.model }),
      ...(setup.baseUrl && { COPILOT_PROVIDER_BASE_URL: setup.baseUrl }),
    },
  };
}

/** Copilot reports a filtered reply as a message of the model's. */
const FILTERED = /^The model returned no content because .* content filter/;

const isTransient = (status = 500): boolean => status === 429 || status >= 500;

function read(line: unknown): CliEvent {
  switch (field.text(line, 'type')) {
    case 'user.message':
    case 'system.message':
      return { quiet: true };
    case 'assistant.message':
      if (FILTERED.test(field.text(line, 'data.content') ?? '')) return errorIn(field.text(line, 'data.content') ?? '');
      return {
        reply: { output: field.number(line, 'data.outputTokens') },
        model: field.text(line, 'data.model'),
        calls: [field.at(line, 'data.toolRequests') ?? []]
          .flat()
          .map((call) => ({ name: field.text(call, 'name'), input: field.at(call, 'arguments') })),
        text: field.text(line, 'data.content'),
      };
    case 'tool.execution_complete':
      return { toolResult: true };
    case 'model.call_failure':
      return {
        retry: isTransient(field.number(line, 'data.statusCode')),
        ...errorIn(field.text(line, 'data.errorMessage') ?? '', field.number(line, 'data.statusCode')),
      };
    case 'session.error':
      return errorIn(field.text(line, 'data.message') ?? '', field.number(line, 'data.statusCode'));
    default:
      return { quiet: field.at(line, 'ephemeral') === true };
  }
}

export const copilot: Adapter = { launch, read };
