import { expect, test } from 'vitest';
import * as z from 'zod';
import { stage } from '../support/artifacts.ts';
import { runCli } from '../support/cli.ts';
import { engineFor, question } from '../support/model/engine.ts';
import { startLlama } from '../support/model/llama.ts';

const engineAt = (base_url: string, settings = {}) =>
  engineFor('openai-compatible', { env: {} }, { base_url, ...settings });
const lines = (count: number) => [{ name: 'note', text: 'total += next(value);\n'.repeat(count) }];

test("on its last turn the server's grammar makes the model answer, and a repeated request is read from the cache", async () => {
  const engine = engineAt(await startLlama(4096));
  const first = await engine.ask(question({ maxTurns: 1 }));
  expect(first).toMatchObject({ answer: { harmful: expect.any(Boolean) }, usage: { requests: 2, estimated: false } });
  expect(first.usage.usd).toBeUndefined();
  expect((await engine.ask(question({ maxTurns: 1 }))).usage.cachedTokens).toBeGreaterThan(first.usage.inputTokens / 2);
});

test('limits that would break its grammar are given in words', async () => {
  const url = await startLlama(4096);
  const schema = z.object({ remarks: z.array(z.object({ quote: z.string().max(2000) })).max(15) });
  const tools = [{ type: 'function', function: { name: 'answer', parameters: z.toJSONSchema(schema) } }];
  const body = JSON.stringify({ messages: [{ role: 'user', content: 'Answer.' }], tools, tool_choice: 'required' });
  const raw = await fetch(`${url}/chat/completions`, { method: 'POST', body });
  // The server drops a grammar that it cannot build, and the model then makes no call at all.
  expect(await raw.text()).not.toContain('tool_calls');
  const result = await engineAt(url).ask({ instructions: 'Judge.', evidence: lines(1), schema, maxTurns: 1 });
  expect(result).toMatchObject({ answer: { remarks: [] } });
});

test("detect's own request fits its template and grammar", async () => {
  const url = await startLlama(16_384);
  const flags = ['--engine=openai-compatible', '--model=tiny', `--base-url=${url}`, '--max-turns=1', '--format=json'];
  const { failure, usage } = JSON.parse((await runCli(['detect', stage(), ...flags])).stdout);
  expect(usage).toMatchObject({ estimated: false });
  // The three answers are random, and a threat with no quote is unverified.
  expect([undefined, 'rejected']).toContain(failure?.kind);
});

test('evidence beyond its context is asked again in parts that fit', async () => {
  const engine = engineAt(await startLlama(6144));
  const result = await engine.askInParts(question({ evidence: lines(300), maxTurns: 1 }), { worst: (a) => a });
  expect(result).toMatchObject({ failure: undefined, unexamined: [] });
  expect(result.usage.inputTokens).toBeGreaterThan(300 * 22);
});

test('a context that holds no part is named as that', async () => {
  const engine = engineAt(await startLlama(512));
  const result = await engine.askInParts(question({ evidence: lines(300) }), { worst: (a) => a });
  expect(result).toMatchObject({ answer: undefined, failure: { kind: 'overflow' } });
});

test('a reply that reaches its limit on output is cut off, and no answer', async () => {
  const engine = engineAt(await startLlama(4096, { first: 'a', later: ['a'] }));
  expect(await engine.ask(question())).toMatchObject({ failure: { kind: 'cut_off' }, usage: { requests: 2 } });
});

test('a call that the server cannot parse is malformed, and is tried again', async () => {
  const engine = engineAt(await startLlama(4096, { first: '\xff', later: ['\xff'] }));
  expect(await engine.ask(question())).toMatchObject({ failure: { kind: 'malformed' }, usage: { requests: 3 } });
});
