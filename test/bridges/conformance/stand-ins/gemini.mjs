import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { append, askHook, flag, hear, PROMPT, request, run, say, USAGE } from './world.mjs';

const folder = join(process.env.GEMINI_CLI_HOME, '.gemini');
const { hooks } = JSON.parse(readFileSync(join(folder, 'extensions/aac-run/hooks/hooks.json'), 'utf8'));
const transcript_path = join(folder, 'tmp/session.jsonl');
const write = (path, record) => append(path, { timestamp: new Date().toISOString(), ...record });
const ownModel = flag('--model', '-m') ?? 'small';
const totals = { input_tokens: 0, output_tokens: 0 };

async function hook(hook_event_name, fields = {}) {
  const [{ matcher = '*', hooks: handlers }] = hooks[hook_event_name];
  if (matcher !== '*' && !new RegExp(matcher).test(fields.tool_name)) return {};
  const output = await askHook(handlers[0].command, {
    hook_event_name,
    session_id: 'session',
    transcript_path,
    ...fields,
  });
  if (output.continue === false) finish();
  hear(output.reason);
  return output;
}

async function reply(agent, path, prompt) {
  const llm_request = { model: ownModel, messages: [{ role: 'user', content: prompt }] };
  const { model, messages } =
    (await hook('BeforeModel', { llm_request })).hookSpecificOutput?.llm_request ?? llm_request;
  hear(messages.slice(1).at(-1)?.content);
  const { id, call } = request({ model, agent });
  totals.input_tokens += USAGE.input;
  totals.output_tokens += USAGE.output;
  const record = { id, type: 'gemini', model, tokens: USAGE };
  write(path, record);
  if (!call) return false;
  const use = {
    id: call.id,
    name: call.subagent ? 'invoke_agent' : 'run_shell_command',
    args: { agent_name: call.subagent },
  };
  write(path, { ...record, toolCalls: [use] });
  const { reason } = await hook('BeforeTool', { tool_name: use.name, tool_input: use.args });
  if (call.subagent && !reason) await delegate(call.subagent);
  const result = [{ functionResponse: { response: reason ? { error: reason } : { output: run(call) } } }];
  write(path, { ...record, toolCalls: [{ ...use, status: reason ? 'error' : 'success', result }] });
  return true;
}

function delegate(agent) {
  mkdirSync(join(folder, 'tmp/session'), { recursive: true });
  const path = join(folder, `tmp/session/${agent}.jsonl`);
  write(path, { id: 'task', type: 'user', content: 'Look around' });
  return reply(agent, path, 'Look around');
}

function finish() {
  say({ type: 'result', status: 'success', stats: totals });
  process.exit(0);
}

write(transcript_path, { id: 'prompt', type: 'user', content: PROMPT });
say({ type: 'init', session_id: 'session', model: ownModel });
while ((await reply('main', transcript_path, PROMPT)) || (await hook('AfterAgent')).decision === 'block');
finish();
