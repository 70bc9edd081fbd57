import type { EventOf, ToolKind } from '../../protocol/events.js';
import { asObject, asString, type JsonObject } from '../../protocol/json.js';

const KINDS = new Map<unknown, ToolKind>([
  ...['view', 'grep', 'rg', 'glob'].map((name) => [name, 'read'] as const),
  ...['edit', 'create', 'apply_patch', 'str_replace', 'insert'].map((name) => [name, 'edit'] as const),
  ['bash', 'shell'],
  ['powershell', 'shell'],
  ['task', 'delegate'],
]);
const EXIT_CODE = /with exit code (-?\d{1,9})>$/;

export function toolCall({ toolCallId, name, arguments: input }: JsonObject): EventOf<'tool'> {
  const { path, command } = asObject(input) ?? {};
  // The first versions have one tool for all work on files.
  const kind = KINDS.get(name === 'str_replace_editor' ? command : name) ?? 'other';
  const paths = typeof path === 'string' ? [path] : undefined;
  return { type: 'tool', id: asString(toolCallId), name: asString(name) ?? 'unknown', kind, input, paths };
}

/** A command that fails counts as a success to Copilot. Every version gives its exit code in the text. */
export function toolResult(id: EventOf<'tool'>['id'], hasRun: boolean, output = ''): EventOf<'tool_result'> {
  const code = EXIT_CODE.exec(output.slice(-40))?.[1];
  const exit_code = code === undefined ? undefined : Number(code);
  return { type: 'tool_result', id, ok: hasRun && !exit_code, output, exit_code };
}
