import { args, hear, PROMPT, request, run, USAGE } from './world.mjs';

// It stands in for Kilo too, whose running turn takes no notice of a new message.
const { OPENCODE_CONFIG_CONTENT, KILO_CONFIG_CONTENT } = process.env;
const sessionID = 'session';
const message = { agent: 'build', model: { providerID: 'p', modelID: 'small' } };
let isAborted = false;
const client = {
  config: { providers: async () => ({ data: {} }) },
  session: {
    async abort() {
      isAborted = true;
    },
    async prompt({ body: { model, variant, parts } }) {
      if (KILO_CONFIG_CONTENT) return {};
      message.model = { ...model, variant };
      hear(parts[0].text);
      return {};
    },
  },
};
const { default: load } = await import(JSON.parse(KILO_CONFIG_CONTENT ?? OPENCODE_CONFIG_CONTENT).plugin[0]);
const hooks = await load({ client });
// Like OpenCode, this does not wait for the hook.
const update = (part) => void hooks.event({ event: { type: 'message.part.updated', properties: { sessionID, part } } });

const text = args.includes('--session') ? args.at(-1) : PROMPT;
await hooks['chat.message']({ sessionID }, { message, parts: [{ type: 'text', text }] });
hear(text);
for (let goesOn = true; goesOn; ) {
  const messages = [{ info: { id: 'prompt', sessionID, role: 'user' }, parts: [] }];
  await hooks['experimental.chat.messages.transform']({}, { messages });
  hear(messages[1]?.parts[0].text);
  const { providerID, modelID, variant } = message.model;
  await hooks['chat.params']({ sessionID, agent: 'build', model: { providerID, id: modelID }, message });
  if (isAborted) break;
  const { id, call } = request({ model: `${providerID}/${modelID}`, effort: variant });
  update({ type: 'step-start' });
  if (call) await useTool(call);
  update({ type: 'step-finish', id, reason: call ? 'tool-calls' : 'stop', tokens: USAGE });
  goesOn = call !== undefined;
}
await hooks.dispose();

async function useTool(call) {
  const use = { tool: call.subagent ? 'task' : 'bash', callID: call.id };
  const input = { subagent_type: call.subagent };
  const state = await hooks['tool.execute.before']({ ...use, sessionID }, { args: input }).then(
    () => ({ status: 'completed', output: run(call) }),
    (error) => ({ status: 'error', error: error.message }),
  );
  hear(state.error);
  update({ type: 'tool', ...use, state: { ...state, input } });
}
