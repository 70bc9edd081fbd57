import type { EventOf, ToolKind } from '../../protocol/events.js';
import { asObject, asString } from '../../protocol/json.js';

const KINDS = new Map<string, ToolKind>([
  ['read_file', 'read'],
  ['read_many_files', 'read'],
  ['list_directory', 'read'],
  ['glob', 'read'],
  ['grep_search', 'read'],
  ['search_file_content', 'read'],
  ['replace', 'edit'],
  ['write_file', 'edit'],
  ['run_shell_command', 'shell'],
  ['invoke_agent', 'delegate'],
]);
const DENIAL = /^Tool execution (blocked|denied|for ".*" (denied|requires user confirmation))/;
const NOT_OFFERED = /^Tool "[^"]*" not found/;

export function toolKind(name: string): ToolKind {
  return KINDS.get(name) ?? 'other';
}

export function toolEvent(id: string | undefined, name: string, args: unknown): EventOf<'tool'> {
  const kind = toolKind(name);
  const fields = asObject(args);
  const path = kind === 'other' ? undefined : asString(fields?.file_path ?? fields?.absolute_path);
  return { type: 'tool', id, name, input: args, kind, paths: path === undefined ? undefined : [path] };
}

/** A headless run is not even offered the tools that it would have to ask about. */
export function isDenial(kind: ToolKind | undefined, error: string): boolean {
  return DENIAL.test(error) || ((kind === 'edit' || kind === 'shell') && NOT_OFFERED.test(error));
}
