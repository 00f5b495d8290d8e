import type { LanguageModel } from 'ai';
import type { ChosenEngine } from '../config/engine.ts';
import { ENGINES, keyOf, urlOf } from './catalog.ts';
import { authFailure, EngineError } from './failure.ts';
import type { Variables } from './task.ts';
import { fetchThrough, proxyFor } from './transport.ts';

type Model = Extract<LanguageModel, { specificationVersion: 'v3' }>;
export type CallOptions = Parameters<Model['doGenerate']>[0];
export type Generated = Awaited<ReturnType<Model['doGenerate']>>;

export interface Connection {
  model: Model;
  options: Pick<CallOptions, 'providerOptions' | 'maxOutputTokens'>;
  /** Set on a part of the prompt, it ends a stretch for the cache. Other providers find the stretches themselves. */
  cacheMark?: CallOptions['providerOptions'];
}

/** Anthropic requires a limit, and its largest makes a request wait too long without streaming. */
const ANTHROPIC_OUTPUT_TOKENS = 16_000;

/** The vendors' own tools take an address without the API's version, and the AI SDK one with it. */
function withVersion(url: string, version: string): string {
  return /\/v\d\w*$/.test(url) ? url : `${url}/${version}`;
}

/** Loads the one provider that the settings name. Keys and addresses are always passed, never read by the SDK. */
export async function connect(
  settings: ChosenEngine,
  id: string | undefined,
  env: Variables,
  cacheKey: string,
): Promise<Connection> {
  const { name } = settings;
  const [apiKey, url, effort] = [keyOf(settings, env), urlOf(settings, env), settings.effort || undefined];
  const { hosts, keyVariables, urlVariables } = ENGINES[name];
  if (!id) throw new EngineError('setup', `The ${name} engine has no default model. Set --model or engine.model.`);
  if (url ? !/^https?:\/\//.test(url) || !URL.canParse(url) : name === 'openai-compatible') {
    const advice = `Set --base-url, engine.base_url or ${urlVariables[0]}, for example to http://localhost:11434/v1.`;
    throw new EngineError('setup', `The ${name} engine needs the full address of its endpoint. ${advice}`);
  }
  const origin = url ?? `https://${hosts[0]}`;
  const proxy = proxyFor(origin, env);
  if (proxy && !(/^https?:/i.test(proxy) && URL.canParse(proxy))) {
    throw new EngineError(
      'setup',
      'The proxy must have an http:// or https:// address. Correct HTTPS_PROXY or HTTP_PROXY.',
    );
  }
  const fetch = await fetchThrough(proxy);
  if (name === 'openai-compatible') {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    const model = createOpenAICompatible({ name: 'compatible', apiKey, baseURL: origin, fetch })(id);
    return { model, options: { providerOptions: { compatible: { reasoningEffort: effort } } } };
  }

  if (!apiKey) throw authFailure(name, env, `${keyVariables[0]} is not set`);
  if (name === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const credential = env.ANTHROPIC_API_KEY?.trim() ? { apiKey } : { authToken: apiKey };
    const model = createAnthropic({ ...credential, baseURL: withVersion(origin, 'v1'), fetch })(id);
    // With `fallbacks`, a request that the safety classifiers block goes on to a model that may judge it.
    const providerOptions = { anthropic: { effort, fallbacks: 'default' } };
    const cacheMark = { anthropic: { cacheControl: { type: 'ephemeral' } } };
    return { model, cacheMark, options: { maxOutputTokens: ANTHROPIC_OUTPUT_TOKENS, providerOptions } };
  }
  if (name === 'google') {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    const model = createGoogleGenerativeAI({ apiKey, baseURL: withVersion(origin, 'v1beta'), fetch })(id);
    const thinkingLevel = effort === 'xhigh' || effort === 'max' ? 'high' : effort;
    return {
      model,
      options: { providerOptions: { google: thinkingLevel ? { thinkingConfig: { thinkingLevel } } : {} } },
    };
  }
  const { createOpenAI } = await import('@ai-sdk/openai');
  const model = createOpenAI({ apiKey, baseURL: url ?? `${origin}/v1`, fetch })(id);
  return {
    model,
    options: { providerOptions: { openai: { reasoningEffort: effort, store: false, promptCacheKey: cacheKey } } },
  };
}
