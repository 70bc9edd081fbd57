import type { EventOf, ToolKind } from '../../protocol/events.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';

/** Without a terminal, Cline asks the model again until it calls this. */
export const SUBMIT = 'submit_and_exit';
const KINDS = new Map<unknown, ToolKind>([
  ['read_files', 'read'],
  ['search_codebase', 'read'],
  ['editor', 'edit'],
  ['apply_patch', 'edit'],
  ['run_commands', 'shell'],
  ['spawn_agent', 'delegate'],
  ['team_spawn_teammate', 'delegate'],
]);
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const EXIT_CODE = /^\[Command exited with code (\d+)\]/;
const NOT_APPROVED = /requires approval|disabled by policy|was not approved/;

export function toolCall({ toolCallId, toolName, input }: JsonObject): EventOf<'tool'> {
  const kind = KINDS.get(toolName) ?? 'other';
  const { commands } = asObject(input) ?? {};
  const isScript = kind === 'shell' && Array.isArray(commands) && commands.every((each) => typeof each === 'string');
  const paths = kind === 'read' || kind === 'edit' ? pathsOf(input) : [];
  return {
    type: 'tool',
    id: asString(toolCallId),
    name: asString(toolName) ?? 'unknown',
    kind,
    input: isScript ? { command: commands.join('\n') } : input,
    paths: paths.length > 0 ? paths : undefined,
  };
}

/** One call may hold several commands or files, and each has its own result. */
export function toolResult({ toolCallId, output, error }: JsonObject): EventOf<'tool_result'> {
  const parts = asObjects([output].flat()).filter((part) => 'success' in part);
  const failed = parts.find(({ success }) => success === false);
  const code = EXIT_CODE.exec(asString(failed?.result) ?? '')?.[1];
  const texts = parts.map((part) => part.result || part.error || '');
  return {
    type: 'tool_result',
    id: asString(toolCallId),
    ok: !error && !failed,
    output: parts.length > 0 && texts.every((text) => typeof text === 'string') ? texts.join('\n') : output,
    exit_code: code === undefined ? undefined : Number(code),
    denied: NOT_APPROVED.test(asString(error) ?? '') || undefined,
  };
}

/** The kind of sub-agent that a call starts. One from `spawn_agent` has no name. */
export function subagentOf(name: string, input: unknown): string | undefined {
  return KINDS.get(name) === 'delegate' ? (asString(asObject(input)?.agentId) ?? name) : undefined;
}

function pathsOf(input: unknown): string[] {
  const fields = asObject(input) ?? {};
  const named = [fields, ...asObjects(fields.files)].flatMap(({ path }) => asString(path) ?? []);
  const patch = asString(fields.input ?? input) ?? '';
  return [...named, ...[...patch.matchAll(PATCHED_FILE)].flatMap(([, path]) => path ?? [])];
}
