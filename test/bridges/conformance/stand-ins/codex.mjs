import { args, askHook, flag, hear, onInput, request, run, say, USAGE } from './world.mjs';

const setting = (key) => args.findLast((word) => word.startsWith(`${key}=`))?.slice(key.length + 1);
const socket = /,"([^"]+)"\]/.exec(setting('mcp_servers.aac_hooks'))[1];
const threadId = 'thread';
const state = {
  model: flag('-m') ?? 'small',
  effort: setting('model_reasoning_effort')?.replaceAll('"', ''),
  turns: 0,
};

async function turn(prompt, turn_id) {
  async function hook(hook_event_name, fields) {
    const output = await askHook(socket, { hook_event_name, thread_id: threadId, turn_id, ...fields });
    if (state.interrupted === turn_id) await new Promise(() => {});
    hear(output.hookSpecificOutput?.additionalContext ?? output.reason);
    return output;
  }
  hear(prompt);
  for (;;) {
    await hook('PreModelRequest', { kind: 'sampling', model: state.model });
    const { id, call } = request(state);
    const token_usage = { input_tokens: USAGE.input, output_tokens: USAGE.output };
    await hook('PostModelRequest', { model: state.model, response_id: id, token_usage });
    if (!call && (await hook('Stop')).decision !== 'block') return;
    if (!call) continue;
    const tool = call.subagent ? ['spawn_agent', { agent_type: call.subagent }] : ['Bash', { command: call.id }];
    const output = await hook('PreToolUse', { tool_name: tool[0], tool_input: tool[1], tool_use_id: call.id });
    const refusal = output.hookSpecificOutput?.permissionDecisionReason;
    hear(refusal);
    if (!refusal) await hook('PostToolUse', { tool_use_id: call.id, tool_response: run(call) });
  }
}

const notify = (method, id, status) => say({ method, params: { threadId, turn: { id, status } } });

const METHODS = {
  initialize: () => ({}),
  'hooks/list': () => {
    const events = args.flatMap((word) => /^hooks\.([A-Z]\w+)=/.exec(word)?.[1] ?? []);
    const ours = { source: 'sessionFlags', server: 'aac_hooks', currentHash: 'hash' };
    return { data: [{ hooks: events.map((eventName) => ({ ...ours, key: eventName, eventName })) }] };
  },
  'thread/start': () => ({ model: state.model, thread: { id: threadId } }),
  'turn/start': ({ input, model = state.model, effort }) => {
    const id = `turn-${++state.turns}`;
    Object.assign(state, { model, effort });
    notify('turn/started', id);
    say({ method: 'item/completed', params: { threadId, turnId: id, item: { type: 'userMessage', content: input } } });
    turn(input[0].text, id).then(() => notify('turn/completed', id, 'completed'));
    return { turn: { id } };
  },
  'thread/compact/start': () => {
    const id = `turn-${++state.turns}`;
    notify('turn/started', id);
    request({ model: state.model, agent: 'summary' });
    setImmediate(() => notify('turn/completed', id, 'completed'));
    return {};
  },
  'turn/settings/update': () => ({ status: 'rejected' }),
  'turn/interrupt': ({ turnId }) => {
    state.interrupted = turnId;
    notify('turn/completed', turnId, 'interrupted');
    return {};
  },
};

if (args.includes('app-server')) {
  onInput(({ id, method, params }) => id !== undefined && say({ id, result: METHODS[method](params) }));
} else {
  await turn(args.includes('resume') ? args.at(-1) : undefined, 'turn');
}
