import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { askHook, flag, hear, onInput, request, run, say, USAGE } from './world.mjs';

const { hooks } = JSON.parse(readFileSync(flag('--settings'), 'utf8'));
const isRpc = flag('-o') === 'stream-jsonrpc';
const folder = join(process.env.HOME, '.factory/sessions/project');
const session_id = 'session';
const usage = (times) => ({ inputTokens: USAGE.input * times, outputTokens: USAGE.output * times });
const notify = (notification) => say({ jsonrpc: '2.0', type: 'notification', params: { notification } });
const tell = (line, notification) => (isRpc ? notify(notification) : say(line));
const hook = (hook_event_name, fields) =>
  askHook(hooks[hook_event_name][0].hooks[0].command, { hook_event_name, session_id, ...fields });
let modelId = 'small';

async function work() {
  tell({ type: 'message', role: 'user' }, { type: 'create_message', message: { role: 'user' } });
  for (let turns = 1; ; turns++) {
    const { id, call } = request({ model: modelId });
    const [name, input] = call?.subagent ? ['Task', { subagent_type: call.subagent }] : ['Execute', { command: id }];
    const block = call ? { type: 'tool_use', id: call.id, name, input } : { type: 'text', text: 'Done.' };
    const state = { model: modelId, tokenUsage: usage(turns), lastCallTokenUsage: usage(1) };
    writeFileSync(join(folder, `${session_id}.settings.json`), JSON.stringify(state));
    if (isRpc) notify({ type: 'session_token_usage_changed', ...state });
    tell(
      call
        ? { type: 'tool_call', id: call.id, messageId: id, toolName: name, parameters: input }
        : { type: 'message', role: 'assistant', id, text: block.text },
      { type: 'create_message', message: { role: 'assistant', modelId, content: [block] } },
    );
    if (call && (await use(call, { tool_name: name, tool_input: input }))) continue;
    const completion = { type: 'completion', session_id, numTurns: turns, usage: usage(turns) };
    return tell(completion, { type: 'agent_turn_completed', reason: call ? 'cancelled' : 'completed' });
  }
}

/** Tells whether the turn goes on. */
async function use(call, tool) {
  const before = await hook('PreToolUse', tool);
  if (before.continue === false) return false;
  const refusal = before.hookSpecificOutput?.permissionDecisionReason;
  const value = refusal ?? run(call);
  const after = refusal ? {} : await hook('PostToolUse', { ...tool, tool_response: value });
  if (after.continue === false) return false;
  hear(refusal ?? after.hookSpecificOutput?.additionalContext);
  const result = { type: 'tool_result', isError: Boolean(refusal) };
  tell({ ...result, id: call.id, value }, { ...result, toolUseId: call.id, content: value });
  return true;
}

mkdirSync(folder, { recursive: true });
if (isRpc) {
  onInput(({ id, method, params }) => {
    modelId = params.modelId ?? modelId;
    const opened = { sessionId: session_id, session: {}, settings: { modelId } };
    say({ jsonrpc: '2.0', type: 'response', id, result: method === 'droid.initialize_session' ? opened : {} });
    if (method === 'droid.add_user_message') void work();
  });
} else {
  say({ type: 'system', subtype: 'init', session_id, model: modelId });
  await work();
}
