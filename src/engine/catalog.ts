import type { ChosenEngine } from '../config/engine.ts';
import type { EngineName } from '../config/engine-names.ts';
import type { Variables } from './task.ts';

export interface EngineFacts {
  kind: 'cli' | 'api';
  title: string;
  vendor: string;
  /** Any one of them holds the key. Workflows use the first. */
  keyVariables: readonly [string, ...string[]];
  /** Any one of them names another endpoint. */
  urlVariables: readonly [string, ...string[]];
  /** What a firewall must let through, unless `base_url` is set. */
  hosts: readonly string[];
  /** The npm package of a CLI. */
  package?: string;
  /** The oldest version of a CLI that is tested to be confined. */
  oldestVersion?: string;
  defaultModel?: string;
  /** The vendor's id in the list of prices. */
  priceList?: string;
}

export const ENGINES: Record<EngineName, EngineFacts> = {
  copilot: {
    kind: 'cli',
    title: 'GitHub Copilot',
    vendor: 'GitHub',
    priceList: 'github-copilot',
    keyVariables: ['COPILOT_GITHUB_TOKEN', 'COPILOT_PROVIDER_API_KEY', 'COPILOT_PROVIDER_BEARER_TOKEN'],
    urlVariables: ['COPILOT_PROVIDER_BASE_URL'],
    hosts: [
      'api.github.com',
      'api.githubcopilot.com',
      'api.individual.githubcopilot.com',
      'api.business.githubcopilot.com',
      'api.enterprise.githubcopilot.com',
    ],
    package: '@github/copilot',
    oldestVersion: '1.0.102',
  },
  claude: {
    kind: 'cli',
    title: 'Claude Code',
    vendor: 'Anthropic',
    priceList: 'anthropic',
    keyVariables: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN'],
    urlVariables: ['ANTHROPIC_BASE_URL'],
    hosts: ['api.anthropic.com'],
    package: '@anthropic-ai/claude-code',
    oldestVersion: '2.1.247',
  },
  codex: {
    kind: 'cli',
    title: 'Codex',
    vendor: 'OpenAI',
    priceList: 'openai',
    keyVariables: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
    urlVariables: ['OPENAI_BASE_URL'],
    hosts: ['api.openai.com'],
    package: '@openai/codex',
    oldestVersion: '0.150.1',
  },
  gemini: {
    kind: 'cli',
    title: 'Gemini CLI',
    vendor: 'Google',
    priceList: 'google',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    urlVariables: ['GOOGLE_GEMINI_BASE_URL'],
    hosts: ['generativelanguage.googleapis.com'],
    package: '@google/gemini-cli',
    oldestVersion: '0.72.0',
  },
  anthropic: {
    kind: 'api',
    title: 'Claude',
    vendor: 'Anthropic',
    priceList: 'anthropic',
    keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
    urlVariables: ['ANTHROPIC_BASE_URL'],
    hosts: ['api.anthropic.com'],
    defaultModel: 'claude-sonnet-5-5',
  },
  openai: {
    kind: 'api',
    title: 'GPT',
    vendor: 'OpenAI',
    priceList: 'openai',
    keyVariables: ['OPENAI_API_KEY'],
    urlVariables: ['OPENAI_BASE_URL'],
    hosts: ['api.openai.com'],
    defaultModel: 'gpt-5.5',
  },
  google: {
    kind: 'api',
    title: 'Gemini',
    vendor: 'Google',
    priceList: 'google',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    urlVariables: ['GOOGLE_GEMINI_BASE_URL'],
    hosts: ['generativelanguage.googleapis.com'],
    defaultModel: 'gemini-flash-latest',
  },
  'openai-compatible': {
    kind: 'api',
    title: 'an OpenAI-compatible model',
    vendor: 'the operator of the configured endpoint',
    keyVariables: ['OPENAI_API_KEY'],
    urlVariables: ['OPENAI_BASE_URL'],
    hosts: [],
  },
};

type Endpoint = Pick<ChosenEngine, 'name' | 'base_url'>;

/** Actions passes a secret that does not exist as an empty variable. */
function firstSet(names: readonly string[], env: Variables): string | undefined {
  return names.map((name) => env[name]?.trim()).find(Boolean);
}

export function keyOf({ name }: Endpoint, env: Variables): string | undefined {
  return firstSet(ENGINES[name].keyVariables, env);
}

export function urlOf({ name, base_url }: Endpoint, env: Variables): string | undefined {
  return (base_url ?? firstSet(ENGINES[name].urlVariables, env))?.replace(/\/$/, '');
}

/** Whether the environment lets the engine run. A local OpenAI-compatible server needs no key. */
export function hasKey(engine: Endpoint, env: Variables): boolean {
  return (engine.name === 'openai-compatible' ? urlOf(engine, env) : keyOf(engine, env)) !== undefined;
}

export function hostsOf({ name, base_url }: Endpoint): readonly string[] {
  return base_url ? [new URL(base_url).hostname] : ENGINES[name].hosts;
}
