// An MCP server that Codex starts once for a thread and calls for each hook, so that no process is spawned in a step.
// It lists no tools, so the model never sees it.

import split2 from 'split2';
import { asObject, type JsonObject, parseObject } from '../../../protocol/json.js';
import { askSupervisor } from '../../kit/hook-socket.js';

const METHOD_NOT_FOUND = -32601;
const [socket = ''] = process.argv.slice(2);

process.stdout.on('error', () => process.exit());
process.stdin
  .pipe(split2())
  .on('data', (line: string) => void answer(parseObject(line) ?? {}))
  .on('end', () => process.exit());

async function answer({ id, method, params }: JsonObject): Promise<void> {
  if (id === undefined || method === undefined) return;
  const result = await resultOf(method, asObject(params) ?? {});
  const body = result ? { result } : { error: { code: METHOD_NOT_FOUND, message: 'Method not found' } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...body })}\n`);
}

async function resultOf(method: unknown, params: JsonObject): Promise<JsonObject | undefined> {
  if (method === 'tools/call') {
    const payload = { thread_id: asObject(params._meta)?.threadId, ...asObject(params.arguments) };
    const opinion = await askSupervisor(socket, payload);
    return { content: [{ type: 'text', text: Object.keys(opinion).length > 0 ? JSON.stringify(opinion) : '' }] };
  }
  if (method === 'tools/list') return { tools: [] };
  if (method === 'ping') return {};
  if (method !== 'initialize') return undefined;
  const serverInfo = { name: 'aac', version: '1' };
  return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
}
