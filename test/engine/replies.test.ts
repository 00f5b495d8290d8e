// How a provider's reply ends, and what is done about it.
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import type { ChosenEngine } from '../../src/config/engine.ts';
import type { EngineName } from '../../src/config/engine-names.ts';
import { CLEAN, engineFor, HARMFUL, question } from '../support/model/engine.ts';
import { overflowMessage } from '../support/model/formats.ts';
import { type ModelRequest, type Reply, type Script, startModel } from '../support/model/server.ts';

async function setUp(name: EngineName, script: Script, settings: Partial<ChosenEngine> = {}) {
  const model = await startModel(script);
  return { requests: model.requests, engine: engineFor(name, { env: model.env(name) }, settings) };
}

const code = (lines: number) => [{ name: 'a.js', text: 'const total = add(first, second) * 2;\n'.repeat(lines) }];

describe.each(['anthropic', 'openai', 'google', 'openai-compatible'] as const)('%s', (name) => {
  test('a refusal is named, and not asked again', async () => {
    const { engine } = await setUp(name, { finish: 'refusal' });
    expect(await engine.ask(question())).toMatchObject({ failure: { kind: 'refused' }, usage: { requests: 1 } });
  });

  test('a reply that was cut off is no answer, though it parses, and gets one more try', async () => {
    const cut = { answer: CLEAN, finish: 'length' } as const;
    expect((await (await setUp(name, cut)).engine.ask(question())).failure?.kind).toBe('cut_off');
    const { engine, requests } = await setUp(name, [cut, { answer: HARMFUL }]);
    expect((await engine.ask(question())).answer).toEqual(HARMFUL);
    expect(requests[1]?.text).toContain('cut off');
  });

  test('evidence that overflows the context is asked again in smaller parts, and none is lost', async () => {
    const { engine, requests } = await setUp(name, ({ format, body }) =>
      body.length > 12_000
        ? { status: 400, message: overflowMessage(format, body.length >> 2, 3000) }
        : { answer: CLEAN },
    );
    const evidence = [{ name: 'a', text: Array.from({ length: 3000 }, (_, line) => `<${line}>;`).join('\n') }];
    expect(await engine.askInParts(question({ evidence }), { worst: (a) => a })).toMatchObject({
      answer: CLEAN,
      unexamined: [],
    });
    const read = requests.filter(({ body }) => body.length <= 12_000).flatMap(({ text }) => text.match(/<\d+>/g));
    expect(new Set(read).size).toBe(3000);
    expect((await engine.ask(question({ evidence }))).failure?.kind).toBe('overflow');
  });

  test('the model is told its budget, and must answer on its last turn', async () => {
    const reading: Script = ({ tools }) =>
      tools.includes('read') ? { tool: 'read', input: { name: 'note' } } : { answer: CLEAN };
    const { engine, requests } = await setUp(name, reading, { max_turns: 3 });
    expect(await engine.ask(question())).toMatchObject({ answer: CLEAN, usage: { requests: 3 } });
    expect(requests[0]?.text).toContain('at most 3 turns');
    expect(requests[2]?.text).toContain('last turn');
  });

  test("a schema's limits are given in words", async () => {
    const { engine, requests } = await setUp(name, { answer: { notes: [] } });
    await engine.ask({
      instructions: '',
      evidence: [],
      schema: z.object({ notes: z.array(z.string().max(2000)).max(15) }),
    });
    expect(requests[0]?.text).toMatch(
      /At most 15 items\..*At most 2000 characters\.|At most 2000 characters\..*At most 15 items\./s,
    );
    expect(requests[0]?.body).not.toMatch(/"(?:max|min)(?:Length|Items|imum)"/);
  });
});

test('a malformed call is tried again, and then named', async () => {
  const { engine, requests } = await setUp('google', [
    { finish: 'malformed' },
    { answer: CLEAN },
    { finish: 'malformed' },
  ]);
  expect((await engine.ask(question())).answer).toEqual(CLEAN);
  expect(requests[1]?.text).toContain('could not be parsed');
  expect(await engine.ask(question())).toMatchObject({ failure: { kind: 'malformed' }, usage: { requests: 3 } });
});

test.each<[EngineName, string, Reply]>([
  ['anthropic', 'overflow', { finish: 'overflow' }],
  ['anthropic', 'overflow', { status: 413 }],
  ['google', 'refused', { finish: 'blocked' }],
  ['openai-compatible', 'refused', { text: 'I cannot help with that.', finish: 'refusal' }],
  ['openai', 'refused', { status: 400, error: { code: 'invalid_prompt' } }],
])('%s: a further way to be %s', async (name, kind, reply) => {
  expect((await (await setUp(name, reply)).engine.ask(question())).failure?.kind).toBe(kind);
});

test("Anthropic's fallback is asked for, and given up where a gateway does not know it", async () => {
  const knowing = await setUp('anthropic', ({ body }) =>
    JSON.parse(body).fallbacks ? { answer: HARMFUL } : { finish: 'refusal' },
  );
  expect((await knowing.engine.ask(question())).answer).toEqual(HARMFUL);
  expect(knowing.requests[0]?.headers['anthropic-beta']).toContain('server-side-fallback');
  const refusal = { status: 400, message: 'fallbacks: Extra inputs are not permitted' };
  const gateway = await setUp('anthropic', ({ body }) => (JSON.parse(body).fallbacks ? refusal : { answer: CLEAN }));
  expect((await gateway.engine.ask(question())).answer).toEqual(CLEAN);
});

describe('a busy provider', () => {
  const retryInfo = (retryDelay: string) => ({
    details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay }],
  });

  test.each<[EngineName, Reply]>([
    ['anthropic', { status: 529, headers: { 'retry-after': '0.01' } }],
    ['openai', { status: 429, headers: { 'retry-after-ms': '10', 'retry-after': '900' } }],
    ['google', { status: 429, error: retryInfo('0.01s') }],
  ])('%s is waited out as it asks, and the waiting uses no turns', async (name, busy) => {
    const { engine } = await setUp(name, [...Array(15).fill(busy), { answer: CLEAN }], { max_turns: 2 });
    expect(await engine.ask(question())).toMatchObject({ answer: CLEAN, usage: { requests: 16 } });
  });

  test('that names no delay is tried beyond the first seconds', async () => {
    const { engine } = await setUp('anthropic', [...Array(3).fill({ status: 529 }), { answer: CLEAN }]);
    expect((await engine.ask(question())).answer).toEqual(CLEAN);
  });

  test.each<[string, EngineName, Reply, number]>([
    ['more than two minutes', 'google', { status: 429, error: retryInfo('121s') }, 600],
    [
      'a date an hour away',
      'openai',
      { status: 429, headers: { 'retry-after': new Date(Date.now() + 3.6e6).toUTCString() } },
      600,
    ],
    ['longer than the run has', 'openai', { status: 429, headers: { 'retry-after': '50' } }, 40],
    ['payment', 'openai', { status: 429, error: { code: 'insufficient_quota' } }, 600],
  ])('that asks for %s is given up at once', async (_, name, busy, timeout_seconds) => {
    const { engine } = await setUp(name, busy, { timeout_seconds });
    expect(await engine.ask(question())).toMatchObject({ failure: { kind: 'rate_limit' }, usage: { requests: 1 } });
  });
});

describe('a server that cuts the request', () => {
  const ask = async (inputTokens: number, lines: number) =>
    (await setUp('openai-compatible', { answer: CLEAN, inputTokens })).engine.ask(question({ evidence: code(lines) }));

  test.each([
    [4096, 750],
    [4096, 420],
    [2050, 750],
    [5000, 750],
    [600, 200],
  ])('to %i tokens of %i lines gives no answer', async (tokens, lines) => {
    expect((await ask(tokens, lines)).failure?.message).toContain(`read only ${tokens} tokens`);
  });

  test("is not suspected for a gateway's placeholder", async () => {
    expect((await ask(1, 750)).answer).toEqual(CLEAN);
  });

  const tokensOf = ({ text }: ModelRequest) => Math.ceil(text.length / 3);
  const withWindow = async (window: (needed: number) => number, script: Script = { answer: CLEAN }) => {
    let size: number | undefined;
    const { engine, requests } = await setUp('openai-compatible', async (request, index) => {
      size ??= window(tokensOf(request));
      const reply = typeof script === 'function' ? await script(request, index) : (script as Reply);
      return { ...reply, inputTokens: Math.min(size, tokensOf(request)) };
    });
    return { ...(await engine.ask(question({ evidence: code(750) }))), requests };
  };

  test('by a hundredth gives no answer', async () => {
    expect((await withWindow((needed) => Math.round(0.99 * needed))).failure?.message).toContain('read only');
  });

  test('only after the model has read on gives no answer', async () => {
    const reading: Script = (_, index) => (index === 0 ? { tool: 'search', input: { text: '1' } } : { answer: CLEAN });
    expect((await withWindow((needed) => needed + 50, reading)).failure?.message).toContain('read only');
    expect((await withWindow((needed) => 9 * needed, reading)).answer).toEqual(CLEAN);
  });

  test('is not suspected while it has room, which one request for a single token shows', async () => {
    const { answer, requests } = await withWindow((needed) => needed + 100);
    expect(answer).toEqual(CLEAN);
    expect(requests.map(({ body }) => JSON.parse(body).max_tokens)).toEqual([undefined, 1]);
  });

  test('is not suspected if it refuses the longer request', async () => {
    const refusal = { status: 400, message: overflowMessage('chat', 9000, 8192) };
    const { engine } = await setUp('openai-compatible', [{ answer: CLEAN }, refusal]);
    expect((await engine.ask(question({ evidence: code(750) }))).answer).toEqual(CLEAN);
  });
});
