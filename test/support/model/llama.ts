// A real llama-server with a model of random weights. It judges nothing, but its grammars and its context are real.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { vi } from 'vitest';
import { whenDone } from '../cleanup.ts';
import { scratch } from '../scratch.ts';
import { tool } from '../tools.ts';

const [WIDTH, ALIGNMENT] = [32, 32];
const GGUF_TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const TOKEN_TYPE = { normal: 1, unknown: 2, control: 3, user: 4, byte: 6 };

/** The server works out the form of a tool call, and its grammar, from the template. */
const TEMPLATE = `{%- if tools %}<|tools|>{% for tool in tools %}{{ tool | tojson }}{% endfor %}{% endif %}
{%- for message in messages %}<|{{ message.role }}|>{{ message.content or '' }}
{%- if message.tool_calls %}{% set call = message.tool_calls[0] %}<call>{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}</call>{% endif %}{{ eos_token }}
{%- endfor %}
{%- if add_generation_prompt %}<|assistant|>{% endif %}`;

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const float32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const string = (text: string) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const ENCODE = { uint32, int32: uint32, float32, string } as Record<string, (value: never) => Buffer>;

function entry(key: string, type: keyof typeof GGUF_TYPE, value: unknown) {
  const encode = ENCODE[type] as (value: unknown) => Buffer;
  const body = Array.isArray(value)
    ? [uint32(GGUF_TYPE.array), uint32(GGUF_TYPE[type]), uint64(value.length), ...value.map((item) => encode(item))]
    : [uint32(GGUF_TYPE[type]), encode(value)];
  return Buffer.concat([string(key), ...body]);
}

/** The token that the model likes to start with, and those that it likes after that, the favourite first. */
interface Habits {
  first: string;
  later: readonly string[];
}

/** Opens a call, and closes every string, list and object as soon as the grammar lets it. The rest is chance. */
const TERSE: Habits = { first: '<call>', later: ['</s>', '"', ']', '}', ',', ':', '{', '[', 'f', 't'] };

/** A one-layer Llama whose tokens are single bytes, in the GGUF format. */
function tinyModel(habits: Habits) {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
  const tokens = ['<unk>', '<s>', '</s>', '▁', '<|assistant|>', '<call>', ...bytes];
  const { unknown, control, normal, user, byte } = TOKEN_TYPE;
  const sizes = {
    context_length: 32_768,
    embedding_length: WIDTH,
    feed_forward_length: WIDTH,
    block_count: 1,
    'attention.head_count': 1,
  };
  const metadata = [
    entry('general.architecture', 'string', 'llama'),
    ...Object.entries(sizes).map(([name, size]) => entry(`llama.${name}`, 'uint32', size)),
    entry('llama.attention.layer_norm_rms_epsilon', 'float32', 1e-5),
    entry('tokenizer.ggml.model', 'string', 'llama'),
    entry('tokenizer.ggml.tokens', 'string', tokens),
    entry('tokenizer.ggml.token_type', 'int32', [
      unknown,
      control,
      control,
      normal,
      control,
      user,
      ...bytes.map(() => byte),
    ]),
    entry('tokenizer.chat_template', 'string', TEMPLATE),
  ];
  const layer = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  const tensors: [string, number[]][] = [
    ['token_embd', [WIDTH, tokens.length]],
    ['output', [WIDTH, tokens.length]],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name): [string, number[]] => [name, [WIDTH]]),
    ...layer.map((name): [string, number[]] => [`blk.0.${name}`, [WIDTH, WIDTH]]),
  ];
  let count = 0;
  const descriptions = tensors.map(([name, shape]) => {
    const offset = 4 * count;
    count += shape.reduce((product, size) => product * size);
    return Buffer.concat([
      string(`${name}.weight`),
      uint32(shape.length),
      ...shape.map(uint64),
      uint32(0),
      uint64(offset),
    ]);
  });
  const head = Buffer.concat([
    Buffer.from('GGUF'),
    uint32(3),
    uint64(tensors.length),
    uint64(metadata.length),
    ...metadata,
    ...descriptions,
  ]);
  const weights = Float32Array.from({ length: count }, (_, index) => Math.sin(index ** 2) / 100);
  // The first two numbers of an embedding say whether the reply has just begun, and the output's weigh a token by that.
  for (const [id, token] of tokens.entries()) {
    const text = id < tokens.length - bytes.length ? token : String.fromCharCode(id - tokens.length + bytes.length);
    const rank = (liked: readonly string[]) => (liked.includes(text) ? 4 * (liked.length - liked.indexOf(text)) : 0);
    weights.set(token === '<|assistant|>' ? [10, 0] : [0, 10], id * WIDTH);
    weights.set([rank([habits.first]), rank(habits.later)], (tokens.length + id) * WIDTH);
  }
  weights.fill(1, 2 * tokens.length * WIDTH, (2 * tokens.length + 1) * WIDTH);
  return Buffer.concat([head, Buffer.alloc(-head.length & (ALIGNMENT - 1)), Buffer.from(weights.buffer)]);
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Gives the address of the server's API. It stops when the current test ends. */
export async function startLlama(contextTokens: number, habits = TERSE) {
  const HOME = scratch({ 'tiny.gguf': tinyModel(habits) });
  const port = await freePort();
  const args = [
    ...['--model', join(HOME, 'tiny.gguf'), '--host', '127.0.0.1', '--port', String(port), '--offline'],
    ...['--ctx-size', String(contextTokens), '--parallel', '1', '--threads', '1', '--seed', '1', '--n-predict', '400'],
  ];
  const server = spawn(tool('llama-server'), args, { env: { HOME }, stdio: ['ignore', 'ignore', 'pipe'] });
  whenDone(() => void server.kill('SIGKILL'));
  let log = '';
  server.stderr.on('data', (chunk) => {
    log = (log + chunk).slice(-3000);
  });
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(
    async () => {
      if (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) throw new Error(`It has not started:\n${log}`);
    },
    { timeout: 60_000, interval: 100 },
  );
  return `${url}/v1`;
}
