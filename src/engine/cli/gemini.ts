import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import type { Variables } from '../task.ts';
import { TOOL_NAMES } from '../tool-schema.ts';
import {
  type Adapter,
  type CliEvent,
  errorIn,
  field,
  type Launch,
  parseCommentedJson,
  readSettings,
  SERVER_NAME,
  type Setup,
} from './adapter.ts';
import { GOOGLE_CLOUD_VARIABLES, homeOf } from './environment.ts';

const OWN_VARIABLES =
  /^(?:GEMINI_(?:API_KEY\w*|CLI_CUSTOM_HEADERS)|GOOGLE_(?:API_KEY|GENAI_\w+|(?:GEMINI|VERTEX)_BASE_URL))$/;
const LOGIN_FILES = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json'];

function authType(own: unknown, env: Variables): string {
  if (env.GOOGLE_GENAI_USE_VERTEXAI === 'true') return 'vertex-ai';
  return (env.GEMINI_API_KEY ? undefined : field.text(own, 'security.auth.selectedType')) ?? 'gemini-api-key';
}

async function launch(setup: Setup): Promise<Launch> {
  const { home, shell } = setup;
  const [source, folder] = [resolve(setup.env.GEMINI_CLI_HOME || homeOf(setup.env), '.gemini'), join(home, '.gemini')];
  const own = await readSettings(join(source, 'settings.json'), parseCommentedJson);
  const stored = (await readSettings(join(source, '.env'), parseEnv)) as Variables;
  const env = { ...stored, ...setup.env };
  const selectedType = authType(own, env);
  const tools = [
    ...TOOL_NAMES.map((name) => `mcp_${SERVER_NAME}_${name}`),
    ...(shell ? [`run_shell_command(${shell.command})`] : []),
  ];
  const settings = {
    security: { auth: { selectedType } },
    mcpServers: { [SERVER_NAME]: { httpUrl: setup.toolboxUrl, trust: true } },
    tools: { core: tools, useRipgrep: false },
    skills: { enabled: false },
    hooksConfig: { enabled: false },
    experimental: { enableAgents: false },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, maxAttempts: 2 },
    context: { includeDirectoryTree: false, memoryBoundaryMarkers: [] },
    advanced: { ignoreLocalEnv: true },
  };
  await mkdir(folder);
  await writeFile(join(folder, 'settings.json'), JSON.stringify(settings));
  await Promise.all(LOGIN_FILES.map((name) => symlink(join(source, name), join(folder, name))));
  // Without a named model, it spends a request on choosing one.
  const model = setup.model ?? (env.GEMINI_MODEL || field.text(own, 'model.name') || 'flash');
  const usesKey = selectedType === 'gemini-api-key';
  return {
    args: ['--skip-trust', '--extensions', 'none', '--output-format', 'stream-json', '--model', model],
    inherits: usesKey ? [OWN_VARIABLES] : [OWN_VARIABLES, GOOGLE_CLOUD_VARIABLES],
    stored,
    env: {
      GEMINI_CLI_HOME: home,
      GEMINI_SYSTEM_MD: setup.roleFile,
      GEMINI_CLI_NO_RELAUNCH: 'true',
      ...(usesKey && { GEMINI_API_KEY: env.GEMINI_API_KEY || env.GOOGLE_API_KEY }),
      ...(setup.baseUrl && { GOOGLE_GEMINI_BASE_URL: setup.baseUrl }),
    },
  };
}

function read(line: unknown): CliEvent {
  const type = field.text(line, 'type');
  if (type === 'message') {
    return field.text(line, 'role') === 'user' ? { quiet: true } : { reply: {}, moreText: field.text(line, 'content') };
  }
  if (type === 'tool_use') {
    return { reply: {}, calls: [{ name: field.text(line, 'tool_name'), input: field.at(line, 'parameters') }] };
  }
  if (type === 'error' && field.text(line, 'severity') === 'error') return errorIn(field.text(line, 'message') ?? '');
  if (type === 'init') return { model: field.text(line, 'model') };
  if (type === 'tool_result') return { toolResult: true };
  if (type !== 'result') return {};
  const error = field.text(line, 'error.message');
  if (error) return errorIn(error);
  const count = (name: string): number => field.number(line, `stats.${name}_tokens`) ?? 0;
  return { totals: { input: count('input'), cacheRead: field.number(line, 'stats.cached'), output: count('output') } };
}

/** Only stderr gives the status of a failed request. */
function readDiagnostic(line: string): CliEvent {
  if (/^Attempt \d+ failed.*Retrying/.test(line)) return { retry: true, ...errorIn(line) };
  return line.startsWith('Error when talking to Gemini API') ? errorIn(line.replace(/^.*?\.json /, '')) : {};
}

export const gemini: Adapter = {
  launch,
  read,
  readDiagnostic,
  // "@path" would paste that file into the request.
  escape: (prompt) =>
    `${prompt}\nThe backslash before each at sign in this message is not part of the text.\n`.replace(
      /(?<!\\)@/g,
      '\\@',
    ),
};
