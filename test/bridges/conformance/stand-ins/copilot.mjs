import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { askHook, flag, hear, request, run, USAGE } from './world.mjs';

const plugin = flag('--plugin-dir');
const { hooks } = JSON.parse(readFileSync(join(plugin, 'hooks.json'), 'utf8'));
const listeners = new Set();
const state = { model: flag('--model') ?? 'small', effort: flag('--reasoning-effort'), isEnding: false };
let nextPrompt;
let takePrompt;
const emit = (type, data = {}) => {
  for (const listener of [...listeners]) listener({ type, data });
};
const hook = (name, fields) =>
  askHook(hooks[name][0].command, { hook_event_name: name, session_id: 'session', ...fields });
const endTurn = async () => (state.isEnding = true);

globalThis.session = {
  sessionId: 'session',
  on(listener) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
  send: async ({ prompt }) => takePrompt(prompt),
  abort: endTurn,
  rpc: {
    model: { switchTo: async (to) => Object.assign(state, { model: to.modelId, effort: to.reasoningEffort }) },
    interruptMainTurn: endTurn,
    tasks: {
      async register() {
        nextPrompt = new Promise((resolve) => (takePrompt = resolve));
        return { task: { id: 'task', sequence: 0 } };
      },
      async update() {},
    },
  },
};
const sdk = join(plugin, 'node_modules/@github/copilot-sdk');
mkdirSync(sdk, { recursive: true });
writeFileSync(join(sdk, 'package.json'), JSON.stringify({ exports: { './extension': './extension.mjs' } }));
writeFileSync(join(sdk, 'extension.mjs'), 'export const joinSession = async () => globalThis.session;');
await import(join(plugin, 'extensions/aac/extension.mjs'));

async function work() {
  for (state.isEnding = false; !state.isEnding; ) {
    const { id, call } = request(state);
    const [name, tool_name, tool_input] = call?.subagent
      ? ['task', 'Agent', { agent_type: call.subagent }]
      : ['bash', 'Bash', {}];
    const usage = { inputTokens: USAGE.input, outputTokens: USAGE.output };
    emit('assistant.usage', { model: state.model, apiCallId: id, ...usage });
    emit('assistant.message', { toolRequests: call ? [{ toolCallId: call.id, name, arguments: tool_input }] : [] });
    if (!call) {
      emit('assistant.turn_end');
      return hook('Stop');
    }
    const before = await hook('PreToolUse', { tool_name, tool_input });
    const refusal = before.permissionDecisionReason;
    hear(refusal ?? before.additionalContext);
    if (refusal) emit('tool.execution_complete', { toolCallId: call.id, error: { message: refusal } });
    else {
      const tool_result = { text_result_for_llm: run(call) };
      hear((await hook('PostToolUse', { tool_name, tool_input, tool_result })).additionalContext);
    }
  }
  emit('abort');
}

for (let prompt = flag('-p'); prompt; prompt = await nextPrompt) {
  nextPrompt = undefined;
  hear((await hook('UserPromptSubmit', { prompt })).additionalContext ?? prompt);
  emit('user.message', { content: prompt });
  await work();
  await hook('SessionEnd');
  emit('assistant.idle');
}
process.exit(0);
