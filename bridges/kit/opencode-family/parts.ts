import type { EventOf, ToolKind } from '../../../protocol/events.js';
import { asAmount, asCount, asObject, asString, type JsonObject } from '../../../protocol/json.js';

const KINDS = new Map<string, ToolKind>([
  ...['read', 'glob', 'grep', 'list'].map((name) => [name, 'read'] as const),
  ...['edit', 'write', 'multiedit', 'patch', 'apply_patch'].map((name) => [name, 'edit'] as const),
  ['bash', 'shell'],
  ['shell', 'shell'],
  ['task', 'delegate'],
]);
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const DENIAL = /^The user (rejected permission|has specified a rule)/;

/** The call in a `tool` part. */
export function toolCall(part: JsonObject): EventOf<'tool'> {
  const name = asString(part.tool) ?? 'unknown';
  const kind = KINDS.get(name) ?? 'other';
  const input = asObject(asObject(part.state)?.input);
  return {
    type: 'tool',
    id: asString(part.callID),
    name,
    kind,
    input,
    paths: kind === 'read' || kind === 'edit' ? pathsIn(input) : undefined,
  };
}

/** The result in a finished `tool` part. A command that fails is `completed`, with its exit code in the metadata. */
export function toolResult(part: JsonObject): EventOf<'tool_result'> {
  const state = asObject(part.state);
  const exit = asObject(state?.metadata)?.exit;
  const error = asString(state?.error);
  return {
    type: 'tool_result',
    id: asString(part.callID),
    // The exit code is null after a timeout.
    ok: state?.status === 'completed' && (exit === undefined || exit === 0) && part.tool !== 'invalid',
    output: error ?? state?.output,
    exit_code: Number.isSafeInteger(exit) ? Number(exit) : undefined,
    denied: (error !== undefined && DENIAL.test(error)) || undefined,
  };
}

/** The usage in a `step-finish` part, or `undefined` when the provider gave none. */
export function stepUsage(part: JsonObject, model?: string): EventOf<'usage'> | undefined {
  const tokens = asObject(part.tokens);
  const cache = asObject(tokens?.cache);
  const input = asCount(tokens?.input);
  const read = asCount(cache?.read);
  const write = asCount(cache?.write);
  const output = asCount(tokens?.output);
  const reasoning = asCount(tokens?.reasoning);
  if (input + read + write + output + reasoning === 0) return undefined;
  // Reasoning is counted beside the output, unless the total shows that it is inside.
  const isInside = tokens?.total === input + read + write + output && reasoning <= output;
  // Kilo's routers, such as `kilo-auto`, name the model that they chose.
  const routed = asObject(part.model);
  return {
    type: 'usage',
    model: routed ? `${routed.providerID}/${routed.modelID}` : model,
    request: asString(part.id),
    input,
    cache_read: read,
    cache_write: write,
    output: isInside ? output : asCount(output + reasoning),
    reasoning,
    // OpenCode reports 0 for a model whose price it does not know.
    cost_usd: asAmount(part.cost) || undefined,
  };
}

/** Whether OpenCode makes another request after this `step-finish` part. */
export function goesOn(part: JsonObject, calledTools: boolean): boolean {
  return calledTools || part.reason === 'tool-calls' || part.reason === 'unknown';
}

function pathsIn(input: JsonObject | undefined): string[] | undefined {
  const file = asString(input?.filePath);
  if (file !== undefined) return [file];
  const patch = asString(input?.patchText);
  return patch === undefined ? undefined : Array.from(patch.matchAll(PATCHED_FILE), (match) => match[1] ?? '');
}
