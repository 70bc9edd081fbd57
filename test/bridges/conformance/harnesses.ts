import { acme } from '../../../bridges/example/index.js';
import { HARNESS_BRIDGES } from '../../../bridges/index.js';
import { native } from '../../../bridges/native/index.js';
import type { Bridge } from '../../../protocol/bridge.js';

export const PROMPT = 'Fix the build';
export const BRIDGES = [...HARNESS_BRIDGES, native, acme];

/** A stand-in for a harness: a small program that speaks its control channel, with a scripted model behind it. */
export interface Harness {
  title: string;
  bridge: Bridge['name'];
  /** The file in `stand-ins/`, and its arguments. */
  command: string[];
  /** Default: `small` and `large`. */
  models?: [string, string];
  /** What the user's settings call its shell tool, and the tool that delegates. */
  shell?: string;
  delegates?: string[];
  /** The sub-agent whose model aac may choose. Default: any. */
  subagent?: string;
  /** Levers of the bridge that this way of starting the harness does not have. */
  lacks?: Bridge['levers'];
  /** For a harness that a client drives: what it sends first, and then for each line that it gets. `null` hangs up. */
  client?(line?: Record<string, unknown>): object[] | null;
}

const codex = { bridge: 'codex', shell: 'shell', delegates: ['spawn_agent'] };
const droid = { bridge: 'droid', shell: 'Execute', delegates: ['Task'] };
const fork = { models: ['p/small', 'p/large'], shell: 'bash', delegates: ['task'] };

function appServerClient(line) {
  if (!line) return [{ id: 1, method: 'thread/start', params: {} }];
  const params = { threadId: 'thread', input: [{ type: 'text', text: PROMPT }] };
  if (line.id === 1) return [{ id: 2, method: 'turn/start', params }];
  return line.method === 'turn/completed' ? null : [];
}

function droidClient(line) {
  const request = (id, params) => [{ jsonrpc: '2.0', type: 'request', id, method: `droid.${id}`, params }];
  if (!line) return request('initialize_session', {});
  if (line.id === 'initialize_session') return request('add_user_message', { text: PROMPT });
  return line.params?.notification?.type === 'agent_turn_completed' ? null : [];
}

function editor(line) {
  if (!line) return [{ jsonrpc: '2.0', id: 1, method: 'session/new', params: {} }];
  const params = { sessionId: 'session', prompt: [{ type: 'text', text: PROMPT }] };
  if (line.id === 1) return [{ jsonrpc: '2.0', id: 2, method: 'session/prompt', params }];
  if (line.method === 'fs/read_text_file') return [{ jsonrpc: '2.0', id: line.id, result: {} }];
  return line.id === 2 ? null : [];
}

export const HARNESSES: Harness[] = [
  {
    title: 'Claude Code',
    bridge: 'claude',
    command: ['claude.mjs', '-p', PROMPT],
    models: ['haiku', 'opus'],
    shell: 'Bash',
    delegates: ['Agent', 'Task'],
    subagent: 'general-purpose',
  },
  { ...codex, title: 'codex exec', command: ['codex.mjs', 'exec', PROMPT], lacks: ['compact'] },
  { ...codex, title: 'codex app-server', command: ['codex.mjs', 'app-server'], client: appServerClient },
  {
    title: 'Gemini CLI',
    bridge: 'gemini',
    command: ['gemini.mjs', '-p', PROMPT],
    shell: 'run_shell_command',
    delegates: ['invoke_agent'],
  },
  { ...fork, title: 'OpenCode', bridge: 'opencode', command: ['opencode.mjs', 'run', PROMPT] },
  { ...fork, title: 'Kilo', bridge: 'kilo', command: ['kilo.mjs', 'run', PROMPT] },
  { ...fork, title: 'pi', bridge: 'pi', command: ['pi.mjs', '--mode', 'json', PROMPT], delegates: ['subagent'] },
  {
    title: 'Copilot',
    bridge: 'copilot',
    command: ['copilot.mjs', '-p', PROMPT],
    shell: 'bash',
    delegates: ['task', 'Agent'],
  },
  {
    title: 'Cline',
    bridge: 'cline',
    command: ['cline.mjs', '--json', PROMPT],
    shell: 'run_commands',
    delegates: ['team_spawn_teammate'],
  },
  { ...droid, title: 'droid exec', command: ['droid.mjs', 'exec', '-o', 'stream-json', PROMPT], lacks: ['switch'] },
  {
    ...droid,
    title: 'Droid over JSON-RPC',
    command: ['droid.mjs', 'exec', '--input-format', 'stream-jsonrpc', '-o', 'stream-jsonrpc'],
    client: droidClient,
  },
  { title: 'Qwen Code', bridge: 'qwen', command: ['qwen.mjs', '-o', 'stream-json', PROMPT] },
  { title: 'an ACP agent', bridge: 'acp', command: ['some-acp.mjs'], client: editor },
  { title: 'a native agent', bridge: 'native', command: ['native.mjs'], shell: 'shell', delegates: ['spawn'] },
  {
    title: "the manual's example",
    bridge: 'acme',
    command: ['acme.mjs', PROMPT],
    shell: 'shell',
    delegates: ['spawn'],
  },
];
