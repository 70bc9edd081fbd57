import { hear, onInput, questions, request, run, say } from './world.mjs';

const sessionId = 'session';
const editor = questions();
const state = { model: 'small', effort: 'low', isCancelled: false };
const select = (id, category, values) => ({
  id,
  category,
  currentValue: state[id],
  options: values.map((value) => ({ value })),
});
const menu = () => ({
  sessionId,
  configOptions: [select('model', 'model', ['small', 'large']), select('effort', 'thought_level', ['low', 'high'])],
});
const update = (update) => say({ jsonrpc: '2.0', method: 'session/update', params: { sessionId, update } });

const METHODS = {
  'session/new': menu,
  'session/set_config_option'({ configId, value }) {
    state[configId] = value;
    return menu();
  },
  async 'session/prompt'({ prompt }) {
    state.isCancelled = false;
    hear(prompt.at(-1).text);
    while (!state.isCancelled) {
      const { call } = request({ model: state.model, effort: state.effort === 'low' ? undefined : state.effort });
      if (!call) return { stopReason: 'end_turn' };
      update({
        sessionUpdate: 'tool_call',
        toolCallId: call.id,
        kind: 'execute',
        status: 'completed',
        rawOutput: run(call),
      });
      // Nothing holds an ACP agent. A cancel for this step arrives before the editor's answer to a later question.
      await editor.ask((id) => ({ jsonrpc: '2.0', id, method: 'fs/read_text_file', params: { sessionId } }));
    }
    return { stopReason: 'cancelled' };
  },
};

onInput(async ({ id, method, params }) => {
  if (method === undefined) editor.answer(id);
  else if (method === 'session/cancel') state.isCancelled = true;
  else say({ jsonrpc: '2.0', id, result: await METHODS[method](params) });
});
