import { symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { keyOf, urlOf } from '../catalog.ts';
import {
  type Adapter,
  type CliEvent,
  errorIn,
  field,
  type Launch,
  option,
  pick,
  readSettings,
  SERVER_NAME,
  type Setup,
} from './adapter.ts';
import { sandboxFor } from './codex-sandbox.ts';
import { homeOf } from './environment.ts';

const OWN_VARIABLES = /^(?:OPENAI_(?:API_KEY|BASE_URL|ORGANIZATION|PROJECT)|CODEX_(?:API_KEY|CA_CERTIFICATE))$/;
const LOGIN_SETTINGS = ['model', 'model_catalog_json', 'chatgpt_base_url', 'forced_chatgpt_workspace_id'];
const FEATURES_OFF = [
  ...['apps', 'browser_use', 'computer_use', 'goals', 'hooks', 'image_generation', 'plugins'],
  ...['shell_snapshot', 'sleep_tool', 'tool_suggest', 'unbounded_connection_retries', 'view_image'],
];
const TRACE = 'codex_otel.trace_safe';
const RETRIES = { request_max_retries: 2, stream_max_retries: 0 };

interface Provider {
  id?: string;
  table?: Record<string, unknown>;
}

/** The user's provider, or else one of ours for a key or an address. Without any, Codex uses its own login. */
function providerOf(own: unknown, { env, baseUrl }: Setup): Provider {
  const tables = (field.at(own, 'model_providers') ?? {}) as Record<string, Record<string, unknown>>;
  const [first, second] = Object.keys(tables);
  // gh-aw writes one provider for its proxy without selecting it.
  const id = field.text(own, 'model_provider') ?? (second ? undefined : first);
  if (id && id !== 'openai' && !baseUrl) {
    // gh-aw also writes these two keys, which no Codex knows, and which --strict-config therefore refuses.
    const { api_base, wss_base: _unused, ...table } = tables[id] ?? {};
    return { id, table: tables[id] && { ...RETRIES, base_url: api_base, ...table } };
  }

  const url = urlOf({ name: 'codex', base_url: baseUrl }, env) ?? field.text(own, 'openai_base_url');
  const keyVariable = ['CODEX_API_KEY', 'OPENAI_API_KEY'].find((name) => env[name]);
  if (!url && !keyOf({ name: 'codex' }, env)) return {};
  const credential = keyVariable ? { env_key: keyVariable } : { requires_openai_auth: true };
  const table = { name: SERVER_NAME, base_url: url ?? 'https://api.openai.com/v1', wire_api: 'responses' };
  return { id: SERVER_NAME, table: { ...table, ...credential, ...RETRIES } };
}

function variablesNamedBy({ table }: Provider): RegExp[] {
  const names = [table?.env_key, ...Object.values(table?.env_http_headers ?? {})];
  return names.filter((name) => /^\w+$/.test(String(name ?? ''))).map((name) => new RegExp(`^${name}$`));
}

async function launch(setup: Setup): Promise<Launch> {
  const { env, home, shell } = setup;
  const folder = resolve(env.CODEX_HOME || join(homeOf(env), '.codex'));
  const own = await readSettings(join(folder, 'config.toml'), parse);
  const provider = providerOf(own, setup);
  const off = FEATURES_OFF.filter((name) => !setup.unknown.has(`features.${name}`));
  const settings = {
    ...pick(own, LOGIN_SETTINGS),
    model_provider: provider.id,
    model_providers: provider.table && { [String(provider.id)]: provider.table },
    model_reasoning_effort: setup.effort,
    model_instructions_file: setup.roleFile,
    approval_policy: 'never',
    web_search: 'disabled',
    project_doc_max_bytes: 0,
    // TMPDIR may lie inside a repository, whose skills it would find by looking upwards.
    project_root_markers: [],
    allow_login_shell: false,
    analytics: { enabled: false },
    agents: { enabled: false },
    skills: { include_instructions: false, bundled: { enabled: false } },
    features: { ...Object.fromEntries(off.map((name) => [name, false])), shell_tool: shell !== undefined },
    mcp_servers: {
      [SERVER_NAME]: {
        url: setup.toolboxUrl,
        required: true,
        default_tools_approval_mode: 'approve',
        omit_tools_from: ['deferred', 'code_mode'],
      },
    },
    ...(await sandboxFor(setup)),
  };
  await writeFile(join(home, 'config.toml'), stringify(settings));
  // A link, so that a renewed login is saved where it came from.
  await symlink(join(folder, 'auth.json'), join(home, 'auth.json'));
  return {
    args: [
      'exec',
      '--json',
      '--ephemeral',
      '--skip-git-repo-check',
      '--strict-config',
      ...option('--model', setup.model),
    ],
    inherits: [OWN_VARIABLES, ...variablesNamedBy(provider)],
    // "$name" in the evidence would load a skill of that name from the user's home.
    env: { CODEX_HOME: home, HOME: home, RUST_LOG: `error,${TRACE}=info` },
  };
}

function read(line: unknown): CliEvent {
  if (field.text(line, 'type') === 'turn.failed') return errorIn(field.text(line, 'error.message') ?? '');
  if (field.text(line, 'item.type') === 'mcp_tool_call') {
    return { calls: [{ name: field.text(line, 'item.tool'), input: field.at(line, 'item.arguments') }] };
  }
  return field.text(line, 'item.type') === 'agent_message' ? { text: field.text(line, 'item.text') } : {};
}

/** Its JSON shows neither requests nor the scripts that its models run; only its trace does. */
function readDiagnostic(line: string): CliEvent {
  if (!line.includes(` ${TRACE}: `)) return { unknownOption: /unknown configuration field `([^`]+)`/.exec(line)?.[1] };
  const value = (name: string): string | undefined => new RegExp(` ${name}="?([^" ]+)`).exec(line)?.[1];
  if (value('event.name') === 'codex.api_request') {
    // Its own message for a server's error does not give the status.
    const status = Number(value('http.response.status_code'));
    return {
      quiet: true,
      retried: Number(value('attempt')) > 0,
      ...(status >= 500 && errorIn('server error', status)),
    };
  }
  const count = (name: string): number => Number(value(`${name}_token_count`));
  const common = { quiet: true, model: value('model') };
  if (Number.isNaN(count('input'))) return { ...common, toolResult: value('event.name') === 'codex.tool_result' };
  const tokens = { input: count('input'), cacheRead: count('cached') || 0, output: count('output') || 0 };
  return { ...common, reply: { id: line, ...tokens } };
}

export const codex: Adapter = {
  launch,
  read,
  readDiagnostic,
  secondAnswerMs: 150,
  // A feature that a version does not have needs no switching off.
  canDoWithout: (option) => FEATURES_OFF.some((name) => option === `features.${name}`),
};
