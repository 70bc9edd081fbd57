import type { EventOf, ToolKind } from '../../../protocol/events.js';
import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import type { Place } from './place.js';

/** One tool, under its present name and its former one. */
export const DELEGATING_TOOLS = ['Agent', 'Task'];
const TOOLS_BY_KIND = {
  read: ['Read', 'NotebookRead', 'Glob', 'Grep', 'LS'],
  edit: ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'],
  shell: ['Bash', 'PowerShell'],
  delegate: DELEGATING_TOOLS,
};
const KINDS = new Map(
  Object.entries(TOOLS_BY_KIND).flatMap(([kind, names]) => names.map((name) => [name, kind as ToolKind] as const)),
);
const DENIAL =
  /^(Claude requested permissions? to|Permission (to use|denied by user)|The user doesn't want to proceed)/;

export function kindOf(tool: string): ToolKind {
  return KINDS.get(tool) ?? 'other';
}

export function toolCall(block: JsonObject, { conversation, ts }: Place): EventOf<'tool'> {
  const name = asString(block.name) ?? 'unknown';
  const kind = kindOf(name);
  const input = asObject(block.input);
  const path = kind === 'other' ? undefined : asString(input?.file_path ?? input?.notebook_path);
  return {
    type: 'tool',
    conversation,
    ts,
    id: asString(block.id),
    name,
    kind,
    input: block.input,
    paths: path === undefined ? undefined : [path],
  };
}

export function toolResult(block: JsonObject, line: JsonObject, { conversation, ts }: Place): EventOf<'tool_result'> {
  const id = asString(block.tool_use_id);
  const output = outputOf(block.content);
  if (block.is_error !== true) return { type: 'tool_result', conversation, ts, id, ok: true, output };
  const text = asString(output) ?? '';
  const exitCode = /^Exit code (\d{1,9})\b/.exec(text)?.[1];
  return {
    type: 'tool_result',
    conversation,
    ts,
    id,
    ok: false,
    output,
    exit_code: exitCode === undefined ? undefined : Number(exitCode),
    denied: wasDenied(id, line, text) || undefined,
  };
}

/** The text of a message's content, which is a string or a list of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return asObjects(content)
    .flatMap((block) => (block.type === 'text' ? (asString(block.text) ?? []) : []))
    .join('\n');
}

/** Images stay in, so that two different screenshots are two different results. */
function outputOf(content: unknown): unknown {
  return Array.isArray(content) && asObjects(content).every(({ type }) => type === 'text') ? textOf(content) : content;
}

function wasDenied(id: string | undefined, line: JsonObject, text: string): boolean {
  const meta = asObjects(line.tool_result_meta).find((entry) => entry.id === id);
  const permission = asObject(meta?.permission_decision ?? line.permissionDecision);
  if (meta || permission) return permission?.decision === 'reject';
  return line.toolDenialKind !== undefined || DENIAL.test(text);
}
