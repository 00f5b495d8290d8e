import { calcPrice } from '@pydantic/genai-prices';
import { describe, expect, test } from 'vitest';
import { type ChosenEngine, engineSettings } from '../../src/config/engine.ts';
import type { EngineName } from '../../src/config/engine-names.ts';
import { ENGINES } from '../../src/engine/catalog.ts';
import { describeUsage } from '../../src/engine/ending.ts';
import { tariffFor } from '../../src/engine/prices.ts';
import { CLEAN, engineFor, question } from '../support/model/engine.ts';
import { type Script, startModel } from '../support/model/server.ts';

const VENDORS = ['anthropic', 'openai', 'google'] as const;
const worst = { worst: <Answer>(a: Answer) => a };
const textOf = (word: string, kilobytes: number) =>
  `${word} is here.\n`.repeat((kilobytes * 1000) / (word.length + 10));

async function setUp(name: EngineName, script: Script, settings: Partial<ChosenEngine> = {}) {
  const model = await startModel(script);
  return { requests: model.requests, engine: engineFor(name, { env: model.env(name) }, settings) };
}

describe.each(VENDORS)('%s', (name) => {
  test('prices its default model by the list, with cached tokens at their own rate', async () => {
    const { engine } = await setUp(name, { answer: CLEAN, inputTokens: 10_000, cachedTokens: 8000 });
    const tokens = { input_tokens: 10_000, cache_read_tokens: 8000, output_tokens: 20 };
    const { usage } = await engine.ask(question());
    expect(usage).toMatchObject({ inputTokens: 10_000, cachedTokens: 8000, estimated: false });
    expect(usage.usd).toBeCloseTo(calcPrice(tokens, ENGINES[name].defaultModel ?? '')?.total_price ?? -1, 6);
  });

  test('keeps to the dollar cap with no prices set', async () => {
    const { engine } = await setUp(name, { answer: CLEAN }, { max_budget_usd: 0.01, part_bytes: 4000 });
    const result = await engine.askInParts(question({ evidence: [{ name: 'a', text: textOf('code', 100) }] }), worst);
    expect(result.failure?.message).toContain('max_budget_usd');
    expect(result.usage.usd).toBeGreaterThan(0.003);
    expect(result.usage.usd).toBeLessThanOrEqual(0.01);
  });

  test('pays for both passes of a review with an unknown model, which counts as a dear one', async () => {
    const known = await setUp(name, { answer: CLEAN });
    const { engine } = await setUp(name, { answer: CLEAN }, { model: 'unheard-of' });
    const task = question({ evidence: [{ name: 'a', text: textOf('code', 100) }] });
    for (const _pass of [1, 2])
      expect(await engine.ask(task)).toMatchObject({ answer: CLEAN, usage: { estimated: true } });
    expect(engine.usage.usd).toBeGreaterThan(2 * ((await known.engine.ask(task)).usage.usd ?? Number.NaN));
  });

  test('sends nothing past the cap for an unknown model', async () => {
    const { engine } = await setUp(name, { answer: CLEAN }, { model: 'unheard-of', max_budget_usd: 0.01 });
    expect(await engine.ask(question({ evidence: [{ name: 'a', text: textOf('code', 50) }] }))).toMatchObject({
      failure: { kind: 'budget', message: expect.stringContaining('usd_per_million_tokens') },
      usage: { requests: 0 },
    });
  });

  test('reads the stable start from the cache, though it is listed last', async () => {
    const { engine } = await setUp(name, { answer: CLEAN });
    const guidance = { name: 'AGENTS.md', text: textOf('guidance', 20), stable: true };
    const ask = (text: string) => engine.ask(question({ evidence: [{ name: 'change', text }, guidance] }));
    await ask('One change.');
    expect((await ask('Another change.')).usage.cachedTokens).toBeGreaterThan(5000);
  });

  test('reads all the evidence from the cache in a second pass, and the shared evidence in later parts', async () => {
    const { engine } = await setUp(name, { answer: CLEAN }, { part_bytes: 50_000 });
    const evidence = [
      { name: 'task', text: textOf('task', 20), shared: true },
      { name: 'change', text: textOf('code', 50) },
    ];
    const pass = async (focus: string) =>
      (await engine.askInParts(question({ evidence, focus, repeated: true }), worst)).usage;
    expect((await pass('Look for flaws.')).cachedTokens).toBeGreaterThan(5000);
    const second = await pass('Refute.');
    expect(second.cachedTokens / second.inputTokens).toBeGreaterThan(0.95);
  });
});

test('Anthropic gets no more than its four cache marks, and none on evidence that is sent once', async () => {
  const script = [{ tool: 'search', input: { text: 'word' } }, { answer: CLEAN }];
  const { engine, requests } = await setUp('anthropic', script, { part_bytes: 8000 });
  const evidence = [
    { name: 'guide', text: 'Guide.', stable: true, shared: true },
    { name: 'task', text: 'Task.', shared: true },
    { name: 'change', text: textOf('code', 10) },
  ];
  await engine.askInParts(question({ evidence, repeated: true }), worst);
  await engine.ask(question());
  expect(requests.map(({ body }) => body.split('"cache_control"').length - 1)).toEqual([3, 4, 3, 1]);
});

describe('a model that reads on', () => {
  const reading: Script = ({ tools }) =>
    tools.includes('read') ? { tool: 'read', input: { name: 'a' } } : { answer: CLEAN };
  const evidence = [{ name: 'a', text: textOf('code', 20) }];

  test('is made to answer before the money runs out', async () => {
    const { engine } = await setUp('anthropic', reading, { max_budget_usd: 0.1 });
    const result = await engine.ask(question({ evidence }));
    expect(result.answer).toEqual(CLEAN);
    expect(result.usage.usd).toBeLessThanOrEqual(0.1);
  });

  test('leaves the money that a later question needs', async () => {
    const { engine } = await setUp('anthropic', reading, { model: 'unheard-of', max_budget_usd: 0.3 });
    await engine.ask(question({ evidence, reserveTurns: 1 }));
    expect((await engine.ask(question({ evidence }))).answer).toEqual(CLEAN);
  });
});

describe('the tariff', () => {
  const priced = (name: EngineName, models: (string | undefined)[], base_url?: string) =>
    tariffFor({ ...engineSettings.parse({ base_url }), name }, {})({ input: 1000, output: 1000 }, models);
  const LOCAL = 'http://localhost:11434/v1';

  test.each(['llama3.3', 'gpt-oss:20b', 'gemma3', 'deepseek-r1'])('has no price for a local %s', (model) => {
    expect(priced('openai-compatible', [model], LOCAL)).toBeUndefined();
  });

  test("knows a vendor's model behind a gateway, and a vendor by its address", () => {
    expect(priced('openai-compatible', ['openai/gpt-5.5'], LOCAL)).toEqual(priced('openai', ['gpt-5.5']));
    expect(priced('openai-compatible', ['unheard-of'], 'https://openrouter.ai/api/v1')?.isGuess).toBe(true);
  });

  test('counts an unlisted model of a dear line like the latest of that line', () => {
    expect(priced('openai', ['gpt-99-pro'])?.usd).toBeGreaterThan(2 * (priced('openai', ['gpt-99'])?.usd ?? 1));
  });

  test("counts a CLI's own unlisted default as the dearest of its line", () => {
    expect(priced('claude', ['claude-haiku-99', undefined])?.usd).toBeLessThan(
      priced('claude', ['claude-haiku-99'])?.usd ?? 0,
    );
  });
});

test('usage is described with its dollars, if there are any', () => {
  const usage = { requests: 2, inputTokens: 12_000, cachedTokens: 8000, outputTokens: 400, estimated: false };
  expect(describeUsage({ ...usage, usd: 0.0312 })).toBe('2 requests, 12,400 tokens (8,000 cached), $0.0312');
  expect(describeUsage(usage)).toBe('2 requests, 12,400 tokens (8,000 cached)');
});
