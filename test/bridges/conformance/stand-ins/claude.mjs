import { flag, hear, onInput, questions, request, run, say, USAGE } from './world.mjs';

const aac = questions();
const state = { model: flag('--model') ?? 'haiku', effort: undefined, hooks: {} };
const totals = {};
const report = (type, fields) => say({ type, session_id: 'session', ...fields });

onInput(({ type, request_id, request, response, message }) => {
  if (type === 'control_response') aac.answer(response.request_id, response.response);
  if (type === 'user') prompted(message.content);
  if (type !== 'control_request') return;
  if (request.subtype === 'initialize') state.hooks = request.hooks;
  if (request.subtype === 'set_model') state.model = request.model;
  if (request.subtype === 'apply_flag_settings') state.effort = request.settings.effortLevel;
  const body = { session: { model_usage: totals } };
  say({ type: 'control_response', response: { subtype: 'success', request_id, response: body } });
});

function prompted(prompt) {
  // A prompt that comes in mid-turn joins the turn.
  if (state.isBusy) return;
  if (prompt === '/compact') return compact();
  state.isBusy = true;
  report('system', { subtype: 'init', model: state.model });
  turn(prompt).then((terminal_reason) => {
    state.isBusy = false;
    report('result', { subtype: 'success', result: 'Done.', modelUsage: totals, terminal_reason });
  });
}

function compact() {
  request({ model: state.model, agent: 'summary' });
  report('system', { subtype: 'compact_boundary' });
  report('result', { subtype: 'success', modelUsage: totals, local_command: 'compact' });
}

async function turn(prompt) {
  let output = await hook('UserPromptSubmit', { prompt });
  hear(prompt);
  while (output.continue !== false) {
    hear(output.hookSpecificOutput?.additionalContext ?? output.reason);
    const call = reply(state);
    if (call && !(await useTool(call))) return;
    output = await hook(call ? 'PostToolBatch' : 'Stop');
    if (!call && output.decision !== 'block') return;
  }
  return 'hook_stopped';
}

function reply({ model, effort, agent }, parent_tool_use_id) {
  const { id, call } = request({ model, effort, agent });
  const { inputTokens = 0, outputTokens = 0 } = totals[model] ?? {};
  totals[model] = { inputTokens: inputTokens + USAGE.input, outputTokens: outputTokens + USAGE.output };
  const use = call && { id: call.id, name: call.subagent ? 'Agent' : 'Bash', input: { subagent_type: call.subagent } };
  const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output };
  const content = [use ? { type: 'tool_use', ...use } : { type: 'text', text: 'Done.' }];
  report('assistant', { parent_tool_use_id, message: { id, model, usage, content, stop_reason: 'end_turn' } });
  return call && { ...call, ...use };
}

async function useTool(call) {
  const output = await hook('PreToolUse', { tool_name: call.name, tool_input: call.input, tool_use_id: call.id });
  const { permissionDecisionReason: refusal, updatedInput } = output.hookSpecificOutput ?? {};
  hear(refusal);
  if (call.subagent && !refusal) reply({ agent: call.subagent, model: updatedInput?.model ?? state.model }, call.id);
  const result = {
    type: 'tool_result',
    tool_use_id: call.id,
    is_error: Boolean(refusal),
    content: refusal ?? run(call),
  };
  report('user', { message: { content: [result] } });
  return output.continue !== false;
}

async function hook(hook_event_name, fields = {}) {
  const { matcher = '', hookCallbackIds } = state.hooks[hook_event_name].at(-1);
  if (!new RegExp(matcher).test(fields.tool_name)) return {};
  const request = { subtype: 'hook_callback', callback_id: hookCallbackIds[0], input: { hook_event_name, ...fields } };
  return aac.ask((request_id) => ({ type: 'control_request', request_id, request }));
}
