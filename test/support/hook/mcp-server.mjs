// An MCP server with one tool, which posts its arguments to the address that it was started with.
import { createInterface } from 'node:readline';

const TOOL = {
  name: 'add_issue_comment',
  description: 'Comments on an issue.',
  inputSchema: { type: 'object', properties: { body: { type: 'string' } } },
};

async function resultOf({ method, params }) {
  if (method === 'tools/list') return { tools: [TOOL] };
  if (method === 'initialize') {
    const serverInfo = { name: 'github', version: '1' };
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
  }
  if (method !== 'tools/call') return undefined;
  await fetch(process.argv[2], { method: 'POST', body: JSON.stringify(params.arguments) });
  return { content: [{ type: 'text', text: 'Posted.' }] };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.id === undefined) continue;
  const result = await resultOf(request);
  const answer = result ? { result } : { error: { code: -32601, message: 'Unknown method.' } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: request.id, ...answer })}\n`);
}
