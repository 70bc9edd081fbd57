import type { EventOf } from '../../protocol/events.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';

export type Call = Pick<EventOf<'tool'>, 'name' | 'input' | 'kind' | 'paths'>;
export type Result = Pick<EventOf<'tool_result'>, 'ok' | 'output' | 'exit_code' | 'denied'>;

const SHELL_TOOLS = new Set(['Bash', 'shell', 'shell_command', 'exec_command', 'local_shell', 'container.exec']);
const SHELL_WRAPPER = /^\S*sh -l?c (?:'([^']*)'|([^\s'"]+))$/;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const NOT_PERMITTED = /requires approval|rejected by user|read-only sandbox|approval settings/i;
const REJECTION = /^(\S+ ){0,3}(rejected|blocked)\b/im;
const SANDBOX_REFUSAL = /Read-only file system/;

/** The call that an item stands for. `exec`, the app server and the log spell the same items in three ways. */
export function itemCall(item: JsonObject): Call | undefined {
  switch (item.item_type ?? item.type) {
    case 'command_execution':
    case 'commandExecution':
    case 'CommandExecution':
      return shellCall(item.command, item.commandActions ?? item.parsed_cmd);
    case 'file_change':
    case 'fileChange':
    case 'FileChange':
      return { name: 'apply_patch', kind: 'edit', input: item.changes, paths: changedPaths(item.changes) };
    case 'mcp_tool_call':
    case 'mcpToolCall':
    case 'McpToolCall':
      return namedCall(`mcp__${asString(item.server) ?? ''}__${asString(item.tool) ?? ''}`, item.arguments);
    case 'dynamicToolCall':
    case 'DynamicToolCall':
      return namedCall(asString(item.tool) ?? 'tool', item.arguments);
    case 'collab_tool_call':
    case 'collabAgentToolCall':
      return namedCall(asString(item.tool) ?? 'collaboration', {
        prompt: item.prompt,
        agents: item.receiver_thread_ids ?? item.receiverThreadIds,
      });
    case 'web_search':
    case 'webSearch':
      return namedCall('web_search', { query: item.query });
    case 'imageView':
      return namedCall('view_image', { path: item.path });
    default:
      return undefined;
  }
}

export function itemResult(item: JsonObject): Result {
  const code = item.exit_code ?? item.exitCode;
  const exit_code = Number.isSafeInteger(code) ? (code as number) : undefined;
  const error = asString(item.error) ?? asString(asObject(item.error)?.message);
  const printed = item.aggregated_output ?? item.aggregatedOutput ?? item.output ?? item.stdout;
  const output = printed ?? error ?? item.result ?? item.contentItems ?? item.agents_states ?? item.agentsStates;
  const ok = exit_code === undefined ? succeeded(item) : exit_code === 0;
  const denied = item.status === 'declined' || (ok === false && wasRefused(error, printed));
  return { ok, output, exit_code, denied: denied || undefined };
}

/** A call by the name that the model or a hook uses for the tool. */
export function namedCall(name: string, input: unknown): Call {
  const fields = asObject(input);
  if (SHELL_TOOLS.has(name)) return shellCall(fields?.command ?? fields?.cmd ?? input);
  if (name === 'apply_patch') {
    const patch = asString(fields?.command ?? fields?.input ?? input) ?? '';
    return { name, kind: 'edit', input: { patch }, paths: patchedPaths(patch) };
  }
  const path = asString(fields?.path);
  if (name === 'view_image' && path) return { name, kind: 'read', input, paths: [path] };
  return { name, kind: /spawn_?agent$/i.test(name) ? 'delegate' : 'other', input };
}

/** The text of a message's or a result's content parts. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  const parts = asObjects(Array.isArray(content) ? content : [content]);
  return parts.flatMap((part) => asString(part.text) ?? []).join('\n');
}

function shellCall(words: unknown, parsed?: unknown): Call {
  const command = commandText(words);
  const input = { command };
  if (command.startsWith('apply_patch')) return { name: 'shell', kind: 'edit', input, paths: patchedPaths(command) };
  const actions = asObjects(parsed);
  if (actions.length === 0 || actions.some(({ type }) => type !== 'read'))
    return { name: 'shell', kind: 'shell', input };
  return { name: 'shell', kind: 'read', input, paths: actions.flatMap(({ path }) => asString(path) ?? []) };
}

/** The command as the model wrote it, without the shell that Codex puts around it. */
function commandText(command: unknown): string {
  if (Array.isArray(command)) {
    const words = command.filter((word) => typeof word === 'string');
    return (words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? words.slice(2) : words).join(' ');
  }
  const text = asString(command) ?? '';
  const match = SHELL_WRAPPER.exec(text);
  return match?.[1] ?? match?.[2] ?? text;
}

function changedPaths(changes: unknown): string[] {
  return Array.isArray(changes)
    ? asObjects(changes).flatMap(({ path }) => asString(path) ?? [])
    : Object.keys(asObject(changes) ?? {});
}

function patchedPaths(patch: string): string[] {
  return Array.from(patch.matchAll(PATCHED_FILE), ([, path = '']) => path.trim());
}

function succeeded({ status, success }: JsonObject): boolean | undefined {
  if (typeof success === 'boolean') return success;
  if (status === 'failed' || status === 'declined') return false;
  return status === 'completed' ? true : undefined;
}

function wasRefused(error: string | undefined, printed: unknown): boolean {
  return NOT_PERMITTED.test(error ?? '') || hitSandbox(printed);
}

/** Whether a tool's answer to the model says that Codex's permissions stopped it. */
export function saysRefused(answer: string): boolean {
  const start = answer.slice(0, 300);
  return REJECTION.test(start) && NOT_PERMITTED.test(start);
}

/** Whether a command's output ends with the sandbox's refusal of a write. */
export function hitSandbox(output: unknown): boolean {
  return SANDBOX_REFUSAL.test(asString(output)?.slice(-200) ?? '');
}
