// A small model that is stuck in a loop, and a large one that takes over. A local server plays both, so it needs no network.
// On Node 22.18 or later, after `npm install @anthropic-ai/claude-agent-sdk`: see "Try an example" in docs/sdks.md.
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { query } from '@anthropic-ai/claude-agent-sdk';
import { withAac } from 'aac-proxy/claude-agent';

const provider = createServer(async (request, response) => {
  const { model = '' } = JSON.parse((await text(request)) || '{}');
  const id = crypto.randomUUID();
  const isStuck = model.includes('haiku');
  const content_block = isStuck ? { type: 'tool_use', id, name: 'Read', input: {} } : { type: 'text', text: '' };
  const delta = isStuck
    ? { type: 'input_json_delta', partial_json: '{"file_path":"no-such-file"}' }
    : { type: 'text_delta', text: 'The large model found the cause.' };
  const events = [
    { type: 'message_start', message: { id, model, role: 'assistant', content: [], usage: { input_tokens: 1000 } } },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isStuck ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 100 } },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
});
await once(provider.listen(0, '127.0.0.1').unref(), 'listening');
const env = {
  PATH: process.env.PATH,
  CLAUDE_CONFIG_DIR: mkdtempSync(join(tmpdir(), 'example-')),
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  ANTHROPIC_BASE_URL: `http://127.0.0.1:${(provider.address() as AddressInfo).port}`,
  ANTHROPIC_API_KEY: 'none',
};

for await (const message of query({
  prompt: 'Fix the failing test.',
  options: withAac({ env, allowedTools: ['Read'], permissionMode: 'default' }, { models: ['haiku', 'opus'] }),
})) {
  if (message.type === 'result' && message.subtype === 'success') console.log(message.result);
}
