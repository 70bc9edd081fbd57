import type { Command, SteeringHost } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import { asObject, asObjects, isObject, type JsonObject } from '../../../protocol/json.js';
import { observeOnly } from '../../kit/pilot.js';
import { type ListedHook, listHooks, trustState } from '../hook-trust.js';
import type { Invocation } from '../invocation.js';
import { overrides } from '../settings.js';

export const HOOK_SERVER = 'aac_hooks';
const TIMEOUT_SECONDS = 60;

/** The fields that each hook sends. Codex fails a hook that names a field which its event lacks. */
const HOOK_FIELDS = {
  PreModelRequest: ['session_id', 'transcript_path', 'model', 'kind'],
  PostModelRequest: ['model', 'status', 'error', 'token_usage', 'response_id'],
  PreToolUse: ['tool_name', 'tool_input', 'tool_use_id'],
  PostToolUse: ['tool_response', 'tool_use_id'],
  Stop: ['last_assistant_message'],
};
type HookEvent = keyof typeof HOOK_FIELDS;

const NEEDS: [Lever, HookEvent[]][] = [
  ['meter', ['PostModelRequest']],
  ['switch', ['PreModelRequest']],
  ['effort', ['PreModelRequest']],
  ['nudge', ['PreToolUse', 'PostToolUse']],
  ['veto', ['PreToolUse']],
  ['stop', ['PreModelRequest']],
];

export interface Attachment {
  /** Options that give Codex the hooks for this run, and trust in them alone. */
  options: Command;
  levers: readonly Lever[];
}

/** Tries the options on Codex first: it refuses to start on a setting that it does not know. */
export async function attach(
  host: SteeringHost,
  invocation: Invocation,
  socket: string,
): Promise<Attachment | undefined> {
  const relay = { command: process.execPath, args: [host.builtFile('codex-hooks.cjs'), socket], required: true };
  const server = setting(`mcp_servers.${HOOK_SERVER}`, relay);
  const theirs = userHooks(invocation);
  const events = Object.keys(HOOK_FIELDS) as HookEvent[];
  const hookOptions = (chosen: HookEvent[]): Command =>
    chosen.flatMap((event) => setting(`hooks.${event}`, [...asObjects(theirs[event]), { hooks: [handler(event)] }]));

  let ours: ListedHook[];
  try {
    const settings = invocation.pick('-c', '--config', '--enable', '--disable');
    const options = [...settings, ...server, ...hookOptions(events)];
    const listed = await listHooks({ program: invocation.program, options, cwd: host.cwd, env: host.env });
    ours = listed.filter((hook) => hook.source === 'sessionFlags' && hook.server === HOOK_SERVER);
  } catch (error) {
    return observeOnly(host, 'Codex', `it takes no hooks for a run (${(error as Error).message})`);
  }

  const taken = events.filter((event) => ours.some((hook) => hook.event === event));
  if (!taken.includes('PreToolUse') || !taken.includes('PostToolUse')) {
    return observeOnly(host, 'Codex', 'its hooks are off, or it is too old for them');
  }
  const levers = NEEDS.filter(([, needed]) => needed.every((event) => taken.includes(event))).map(([lever]) => lever);
  const missing = NEEDS.map(([lever]) => lever).filter((lever) => !levers.includes(lever));
  if (missing.length > 0) host.warn(`This Codex lacks the hooks for: ${missing.join(', ')}. The other levers work.`);
  const trust = setting('hooks.state', { ...asObject(theirs.state), ...trustState(ours) });
  return { options: [...server, ...hookOptions(taken), ...trust], levers };
}

function handler(event: HookEvent): JsonObject {
  const fields = ['hook_event_name', 'turn_id', ...HOOK_FIELDS[event]];
  const input = Object.fromEntries(fields.map((field) => [field, `\${${field}}`]));
  return { type: 'mcp_tool', server: HOOK_SERVER, tool: 'hook', input, timeout: TIMEOUT_SECONDS };
}

/** Hooks and trust that the user gave with `-c`. A later `-c` replaces a value, so ours must repeat theirs. */
function userHooks(invocation: Invocation): JsonObject {
  const given = overrides(invocation);
  const byEvent = [...given].flatMap(([key, value]) => (/^hooks\.\w+$/.test(key) ? [[key.slice(6), value]] : []));
  return { ...asObject(given.get('hooks')), ...Object.fromEntries(byEvent) };
}

function setting(key: string, value: unknown): Command {
  return ['-c', `${key}=${inlineToml(value)}`];
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isObject(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const fields = Object.entries(value).map(([key, field]) => `${JSON.stringify(key)}=${inlineToml(field)}`);
  return `{${fields.join(',')}}`;
}
