import { readFileSync } from 'node:fs';
import { askHook, hear, request, run, say, USAGE } from './world.mjs';

const { hooks } = JSON.parse(readFileSync(process.env.QWEN_CODE_SYSTEM_DEFAULTS_PATH, 'utf8'));
const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output };

say({ type: 'system', subtype: 'init', session_id: 'session', model: 'small', qwen_code_version: '0' });
for (;;) {
  const { id, call } = request({ model: 'small' });
  const content = call ? [{ type: 'tool_use', id: call.id, name: 'run_shell_command' }] : [];
  say({ type: 'assistant', message: { id, model: 'small', usage, content } });
  if (!call) break;
  const tool_calls = [{ tool_use_id: call.id, status: 'success', tool_response: { result_display: run(call) } }];
  hear((await askHook(hooks.PostToolBatch[0].hooks[0].command, { tool_calls })).hookSpecificOutput?.additionalContext);
}
say({ type: 'result' });
