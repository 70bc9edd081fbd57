import { flag, hear, PROMPT, request, run, USAGE } from './world.mjs';

const [handlers, entries] = [new Map(), []];
const models = ['small', 'large'].map((id) => ({ provider: 'p', id }));
let [model, level, isAborted] = [models[0], 'off', false];
const context = {
  cwd: process.cwd(),
  model,
  sessionManager: { getSessionId: () => 'session', getEntries: () => entries },
  modelRegistry: { getAvailable: () => models },
  abort: () => (isAborted = true),
};
await (await import(flag('--extension'))).default({
  on: (type, handler) => handlers.set(type, handler),
  async setModel(next) {
    model = next;
    return true;
  },
  getThinkingLevel: () => level,
  setThinkingLevel: (next) => (level = next),
});
const fire = (type, event) => handlers.get(type)({ type, ...event }, context);
const store = (message) => entries.push({ type: 'message', message });

hear((await fire('before_agent_start', { prompt: PROMPT }))?.message.content);
for (let goesOn = true; goesOn; ) {
  await fire('turn_start');
  if (isAborted) break;
  const { id, call } = request({ model: `p/${model.id}`, effort: level === 'off' ? undefined : level });
  const [toolName, input] = call?.subagent ? ['subagent', { agent: call.subagent }] : ['bash', {}];
  const content = call ? [{ type: 'toolCall', id: call.id, name: toolName, arguments: input }] : [];
  store({ role: 'assistant', responseId: id, provider: 'p', model: model.id, usage: USAGE, content });
  if (call) {
    const { block, reason } = (await fire('tool_call', { toolName, input })) ?? {};
    hear(reason);
    store({ role: 'toolResult', toolCallId: call.id, isError: block, content: reason ?? run(call) });
  }
  const added = await (call ? fire('turn_end', { toolResults: [{}] }) : fire('agent_before_settle'));
  hear(added?.entries[0].content);
  goesOn = Boolean(call ?? added);
}
await fire('agent_settled', { aborted: isAborted });
