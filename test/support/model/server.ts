import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import type { EngineName } from '../../../src/config/engine-names.ts';
import { whenDone } from '../cleanup.ts';
import { PrefixCache } from './cache.ts';
import { ENCODERS, errorBody, type Finish, type Format, formatOf, type Turn } from './formats.ts';

export interface ModelRequest {
  format: Format;
  path: string;
  headers: IncomingHttpHeaders;
  /** Exactly as it was sent. */
  body: string;
  /** Every string in the body, a line each. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
}

/** `tool` is matched against the end of the offered names; a string as `input` is sent as it is. */
type Call = { tool: string; input: unknown; namespace?: string };

type Said = { answer: unknown } | { text: string } | Call | { calls: Call[]; text?: string } | { finish: Finish };

export type Reply =
  | (Said & { inputTokens?: number; cachedTokens?: number; finish?: Finish })
  /** `error` holds further fields of the error, such as OpenAI's `code` or Google's `details`. */
  | { status: number; message?: string; headers?: Record<string, string>; error?: object }
  | { hang: true };

/** The last reply of a list repeats. */
export type Script = Reply | Reply[] | ((request: ModelRequest, index: number) => Reply | Promise<Reply>);

export const MODEL_KEY = ['stand', 'in', 'model', 'key', '5e1f'].join('-');

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}

// biome-ignore lint/suspicious/noExplicitAny: four vendors' request bodies.
function toolsIn(tools: any[] = []): string[] {
  return tools.flatMap((tool) => {
    const nested = tool.functionDeclarations ?? tool.tools;
    return nested ? toolsIn(nested) : (tool.name ?? tool.function?.name ?? tool.type ?? []);
  });
}

function turnOf(reply: Extract<Reply, Said>, request: ModelRequest, id: string, cache: PrefixCache): Turn {
  const wanted =
    'answer' in reply
      ? [{ tool: 'answer', input: reply.answer }]
      : 'calls' in reply
        ? reply.calls
        : 'tool' in reply
          ? [reply]
          : [];
  const calls = wanted.map(({ tool, input, namespace }: Call, index) => ({
    id: `call_${id}_${index}`,
    name: request.tools.find((name) => name.endsWith(tool)) ?? tool,
    // Codex keeps the tools of an MCP server in a namespace.
    namespace:
      namespace ?? (/^(read|search|answer)$/.test(tool) ? /mcp__sallyport/.exec(request.body)?.[0] : undefined),
    input: typeof input === 'string' ? input : JSON.stringify(input),
  }));
  const text = 'text' in reply ? reply.text : undefined;
  const inputTokens = reply.inputTokens || Math.ceil(request.body.length / 4);
  const { read, written } = reply.inputTokens ? { read: 0, written: 0 } : cache.take(request);
  const tokens = { inputTokens, outputTokens: 20, cachedTokens: reply.cachedTokens ?? read, writtenTokens: written };
  return { text, calls, finish: reply.finish, ...tokens };
}

function send(response: ServerResponse, reply: Reply, request: ModelRequest, id: string, cache: PrefixCache) {
  const json = { 'content-type': 'application/json' };
  if ('hang' in reply) return;
  if ('status' in reply) {
    const body = errorBody(request.format, reply.status, reply.message ?? 'The stand-in refused.', reply.error);
    response.writeHead(reply.status, { ...json, ...reply.headers }).end(JSON.stringify(body));
    return;
  }
  const encoded = ENCODERS[request.format](turnOf(reply, request, id, cache), id);
  if (!JSON.parse(request.body).stream && !request.path.includes(':stream')) {
    response.writeHead(200, json).end(JSON.stringify(encoded.whole));
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of encoded.events) {
    if (event === '[DONE]') response.write('data: [DONE]\n\n');
    else response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

/** The variables that point an engine at a server. */
export function modelEnvironment(engine: EngineName, url: string): Record<string, string> {
  if (engine === 'claude' || engine === 'anthropic') return { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: MODEL_KEY };
  if (engine === 'gemini' || engine === 'google') return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: MODEL_KEY };
  if (engine !== 'copilot') return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: MODEL_KEY };
  return {
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: MODEL_KEY,
    COPILOT_MODEL: 'gpt-4.1',
  };
}

/** A scripted model on loopback that speaks the wire formats of Anthropic, OpenAI (both) and Google. */
export async function listenModel(script: Script) {
  const requests: ModelRequest[] = [];
  const cache = new PrefixCache();
  const server = createServer(async (incoming, response) => {
    const { url: path = '', headers } = incoming;
    const [format, body] = [formatOf(path), await readText(incoming).catch(() => '')];
    if (!format || !body) return void response.writeHead(404).end();
    const json = JSON.parse(body);
    const tools = toolsIn(
      [json.tools ?? [], json.input?.filter?.((item: { tools?: unknown }) => item.tools) ?? []].flat(),
    );
    const request = { format, path, headers, body, text: stringsIn(json).join('\n'), tools };
    const index = requests.push(request) - 1;
    const replies = typeof script === 'function' ? [await script(request, index)] : [script].flat();
    send(response, replies[Math.min(index, replies.length - 1)] as Reply, request, String(index), cache);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    requests,
    env: (engine: EngineName) => modelEnvironment(engine, url),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** A model that stops when the current test ends. */
export async function startModel(script: Script) {
  const model = await listenModel(script);
  whenDone(model.close);
  return model;
}
