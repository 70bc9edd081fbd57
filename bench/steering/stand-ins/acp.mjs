// An ACP agent whose every step is one tool call that asks for permission. Its answer has each step's milliseconds.
import { on } from 'node:events';
import { createInterface } from 'node:readline';

const lines = on(createInterface({ input: process.stdin }), 'line');
const receive = async () => JSON.parse((await lines.next()).value[0]);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

const { id, params } = await receive();
const { sessionId } = params;
const update = (update) => send({ method: 'session/update', params: { sessionId, update } });
const times = [];
for (let step = 0; step < 300; step++) {
  const began = performance.now();
  const toolCallId = `call_${step}`;
  update({ sessionUpdate: 'tool_call', toolCallId, kind: 'execute', status: 'pending', title: `echo ${step}` });
  send({ id: step, method: 'session/request_permission', params: { sessionId, toolCall: { toolCallId } } });
  await receive();
  update({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed', rawOutput: `${step}\n`.repeat(500) });
  times.push(performance.now() - began);
}
send({ id, result: { stopReason: 'end_turn', times } });
