import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hear, request, run, say, USAGE } from './world.mjs';

const { hooks } = (await import(pathToFileURL(join(process.env.CLINE_DIR, 'plugins/aac/aac.js')))).default;
const who = { agentId: 'agent', conversationId: 'session', parentAgentId: null };
const tell = (type, fields) => say({ type: 'agent_event', event: { type, ...fields, ...who } });
let finishReason = 'aborted';

for (let iteration = 1; ; iteration++) {
  const snapshot = { ...who, iteration };
  tell('iteration_start', { iteration });
  const answer = await hooks.beforeModel({ snapshot, request: { messages: [{ id: `message-${iteration}` }] } });
  if (answer?.stop) break;
  hear(answer?.messages[1]?.content[0].text);
  const { call } = request({ model: 'small' });
  tell('usage', { inputTokens: USAGE.input, outputTokens: USAGE.output });
  if (!call) {
    finishReason = 'completed';
    break;
  }
  const toolName = call.subagent ? 'team_spawn_teammate' : 'run_commands';
  const tool = { contentType: 'tool', toolName, toolCallId: call.id, input: { agentId: call.subagent } };
  const refusal = (await hooks.beforeTool({ snapshot, toolCall: tool }))?.reason;
  hear(refusal);
  tell('content_start', tool);
  tell('content_end', { ...tool, error: refusal, output: refusal ?? run(call) });
}
say({ type: 'run_result', finishReason, model: { id: 'small' } });
