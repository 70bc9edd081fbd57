import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { asObject, asObjects, asString, asTime, type JsonObject } from '../../../protocol/json.js';
import { isDenial, toolEvent, toolKind } from '../tools.js';
import { disjointTokens } from '../usage.js';

const FINISHED = new Set<unknown>(['success', 'error', 'cancelled']);
const SHELL_REPORT = /^(?:<untrusted_context[^>]*>\n)?Output: /;
/** The lines that Gemini CLI puts after a command's output, last first. */
const SHELL_TRAILERS = ['</untrusted_context>', 'Process Group PGID: ', 'Background PIDs: ', 'Signal: ', 'Exit Code: '];

/** What a reader has reported, as plain data that another process can go on with. */
export interface TranscriptMemory {
  reply?: string;
  reported: Set<string>;
  running: Set<string>;
}

export function createTranscriptMemory(): TranscriptMemory {
  return { reported: new Set(), running: new Set() };
}

/** Turns the records of a session's transcript into events. A reply is written again whenever it changes. */
export class TranscriptReader {
  /** The first thing that the model was asked. */
  prompt: string | undefined;
  /** Whether the model has ever replied. Until then Gemini CLI cannot resume the session. */
  isResumable = false;

  /** Records from before `since` are the earlier runs of a resumed session. */
  constructor(
    private readonly since: number,
    private readonly memory = createTranscriptMemory(),
  ) {}

  get hasRunningTools(): boolean {
    return this.memory.running.size > 0;
  }

  *read(record: JsonObject): Generator<AgentEvent> {
    const id = asString(record.id);
    this.isResumable ||= record.type === 'gemini';
    if (id === undefined || (asTime(record.timestamp) ?? 0) < this.since) return;
    this.prompt ??= promptOf(record);
    // What Gemini CLI says in the model's place has neither.
    if (record.type !== 'gemini' || (record.model === undefined && !record.tokens)) return;

    if (id !== this.memory.reply) this.memory.running.clear();
    this.memory.reply = id;
    if (this.isNew(id)) {
      yield usageEvent(id, record);
      if (!record.tokens) yield { type: 'gap', reason: 'A reply came without its usage' };
      const text = textOf(record.content);
      if (text !== '') yield { type: 'message', text };
    }
    const calls = asObjects(record.toolCalls).map((call) => ({ call, key: `${id}/${asString(call.id)}` }));
    for (const { call, key } of calls) {
      if (!this.isNew(key)) continue;
      this.memory.running.add(key);
      yield toolEvent(asString(call.id), asString(call.name) ?? 'unknown', call.args);
    }
    for (const { call, key } of calls) {
      if (FINISHED.has(call.status) && this.memory.running.delete(key)) yield resultEvent(call);
    }
  }

  private isNew(key: string): boolean {
    return this.memory.reported.size < this.memory.reported.add(key).size;
  }
}

/** What the user asked, if the record is that. Gemini CLI also speaks in the user's place. */
export function promptOf(record: JsonObject): string | undefined {
  const text = record.type === 'user' ? textOf(record.displayContent ?? record.content) : '';
  return text === '' || text.startsWith('<session_context>') ? undefined : text;
}

function usageEvent(request: string, record: JsonObject): EventOf<'usage'> {
  const { input, cached, output, thoughts } = asObject(record.tokens) ?? {};
  return { type: 'usage', request, model: asString(record.model), ...disjointTokens(input, cached, output, thoughts) };
}

function resultEvent(call: JsonObject): EventOf<'tool_result'> {
  const result = { type: 'tool_result', id: asString(call.id) } as const;
  const kind = toolKind(asString(call.name) ?? '');
  const response = asObject(asObject(asObjects(call.result)[0]?.functionResponse)?.response);
  if (call.status !== 'success') {
    const error = asString(response?.error) ?? asString(call.resultDisplay) ?? '';
    return { ...result, ok: false, output: error, denied: isDenial(kind, error) || undefined };
  }
  const output = asString(response?.output);
  if (kind !== 'shell') return { ...result, ok: true, output: output ?? response };
  return { ...result, ...shellResult(output ?? '') };
}

/** The report names the exit code only when it is not 0, and ends with process IDs that would hide a repeat. */
function shellResult(report: string): Partial<EventOf<'tool_result'>> {
  const [opening] = SHELL_REPORT.exec(report) ?? [];
  if (opening === undefined) return { output: report };
  // The user's own hooks may have added to it.
  const lines = (report.slice(opening.length).split('\n\n<hook_context>')[0] ?? '').split('\n');
  const [, group, , signal, code] = SHELL_TRAILERS.map((label) =>
    lines.at(-1)?.startsWith(label) ? lines.pop()?.slice(label.length) : undefined,
  );
  const output = lines.join('\n');
  if (code !== undefined && /^-?\d{1,10}$/.test(code)) return { ok: false, exit_code: Number(code), output };
  if (signal !== undefined) return { ok: false, output };
  return group === undefined ? { output } : { ok: true, exit_code: 0, output };
}

function textOf(content: unknown): string {
  const parts = asObjects(content).map((part) => asString(part.text) ?? '');
  return asString(content) ?? parts.join('');
}
