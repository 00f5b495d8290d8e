import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { createMcpHandler, type McpHttpHandler, Server } from '@modelcontextprotocol/server';
import type { ToolDefinition, ToolResult } from '../tool-schema.ts';
import { SERVER_NAME } from './adapter.ts';

type Call = (name: string, input: unknown) => Promise<ToolResult>;

function mcpServer(definitions: readonly ToolDefinition[], call: Call): Server {
  const server = new Server({ name: SERVER_NAME, version: '1' }, { capabilities: { tools: {} } });
  const tools = definitions.map((tool) => ({ ...tool, annotations: { readOnlyHint: true } }));
  server.setRequestHandler('tools/list', () => ({ tools }));
  server.setRequestHandler('tools/call', async ({ params }) => {
    const { text, isError } = await call(params.name, params.arguments ?? {});
    return { content: [{ type: 'text', text }], isError };
  });
  return server;
}

async function relay(handler: McpHttpHandler, url: string, from: IncomingMessage, to: ServerResponse): Promise<void> {
  const headers = from.headers as Record<string, string>;
  const response = await handler.fetch(new Request(url, { method: 'POST', headers, body: await buffer(from) }));
  const body = await response.text();
  to.writeHead(response.status, Object.fromEntries(response.headers)).end(body);
}

/**
 * Serves the toolbox from this process, so that it needs no second program and no copy of the evidence on disk.
 * Only a client that knows the random path can reach it.
 */
export async function serveTools(
  definitions: readonly ToolDefinition[],
  call: Call,
): Promise<{ url: string; close(): void }> {
  const handler = createMcpHandler(() => mcpServer(definitions, call));
  const path = `/${randomUUID()}`;
  const listener = createServer((request, response) => {
    if (request.url !== path) response.writeHead(404).end();
    else if (request.method !== 'POST') response.writeHead(405).end();
    else relay(handler, url, request, response).catch(() => response.destroy());
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}${path}`;
  return {
    url,
    close() {
      listener.close();
      listener.closeAllConnections();
    },
  };
}
