import type { Host, LineVerdict } from '../../protocol/bridge.js';
import type { EventOf, ToolKind } from '../../protocol/events.js';
import { asCount, asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { classifyFailure, failureEvent } from '../kit/failure.js';

const KINDS = new Map<unknown, ToolKind>([
  ['read_file', 'read'],
  ['glob', 'read'],
  ['grep_search', 'read'],
  ['edit', 'edit'],
  ['notebook_edit', 'edit'],
  ['write_file', 'edit'],
  ['run_shell_command', 'shell'],
  ['agent', 'delegate'],
]);
const MAX_RUNNING = 1000;
const LOOP_GAP = {
  type: 'gap',
  reason: 'Qwen Code does not count the request at which its loop check ends a run',
} as const;

/** Reads `--output-format stream-json`. */
export class QwenStream {
  /** The conversation of each tool call that has no result yet. */
  readonly running = new Map<string | undefined, string | undefined>();
  session: string | undefined;
  #owesTotal = false;

  constructor(private readonly host: Pick<Host, 'emit'>) {}

  decode(line: JsonObject): LineVerdict {
    // A sub-agent is known only by the call that started it.
    const conversation = asString(line.parent_tool_use_id) ?? this.session;
    const message = asObject(line.message) ?? {};
    if (line.type === 'assistant') this.#assistant(message, conversation);
    else if (line.type === 'user') this.#user(message, conversation);
    else if (line.type === 'result') this.#result(line);
    else if (line.type === 'system' && line.subtype === 'init') this.#init(line);
    else if (line.type !== 'system' && line.type !== 'stream_event') return 'foreign';
    return 'known';
  }

  /** Counts once, whether the stream or a hook tells it first. */
  toolResult(id: string | undefined, ok: boolean, output: unknown): void {
    const conversation = this.running.get(id);
    if (!this.running.delete(id)) return;
    this.host.emit({ type: 'tool_result', conversation, id, ok, output: steadyOutput(output) });
  }

  finish(): void {
    if (!this.#owesTotal) return;
    this.host.emit({
      type: 'gap',
      reason: 'Qwen Code ended before its total, which alone has sub-agents and side calls',
    });
  }

  #init(line: JsonObject): void {
    this.session = asString(line.session_id);
    this.#owesTotal = true;
    this.host.emit({ type: 'hello', version: asString(line.qwen_code_version) });
    this.host.emit({ type: 'conversation', conversation: this.session, model: asString(line.model) });
  }

  /** A reply comes as one message for each kind of block, and only the last has its usage. */
  #assistant(message: JsonObject, conversation: string | undefined): void {
    this.#owesTotal = true;
    const tokens = tokensOf(message.usage);
    const [model, request] = [asString(message.model), asString(message.id)];
    if (tokens) this.host.emit({ type: 'usage', conversation, model, request, ...tokens });
    for (const block of asObjects(message.content)) {
      if (typeof block.text === 'string') this.host.emit({ type: 'message', conversation, text: block.text });
      if (block.type !== 'tool_use') continue;
      if (this.running.size >= MAX_RUNNING) this.running.clear();
      this.running.set(asString(block.id), conversation);
      this.host.emit({ ...toolCall(block), conversation });
    }
  }

  #user(message: JsonObject, conversation: string | undefined): void {
    for (const block of asObjects(message.content)) {
      if (block.type === 'tool_result') this.toolResult(asString(block.tool_use_id), !block.is_error, block.content);
      else if (conversation !== this.session) {
        this.host.emit({ type: 'conversation', conversation, parent: this.running.get(conversation) ?? this.session });
      }
    }
  }

  /** The total goes on from where a resumed session left off. */
  #result(line: JsonObject): void {
    const conversation = this.session;
    const error = asString(asObject(line.error)?.message);
    const tokens = tokensOf(line.usage);
    const failure = error?.startsWith('[API Error') && failureEvent(classifyFailure({ detail: error }));
    this.#owesTotal = false;
    if (tokens) this.host.emit({ type: 'usage', conversation, scope: 'conversation', ...tokens });
    if (error?.startsWith('Loop detection')) this.host.emit(LOOP_GAP);
    if (failure) this.host.emit({ ...failure, conversation });
    this.host.emit({ type: 'end', conversation, ok: line.is_error !== true, error });
  }
}

/** Its input includes what was cached. Some providers leave reasoning out of the output, but not out of the total. */
export function tokensOf(usage: unknown): Record<'input' | 'cache_read' | 'output', number> | undefined {
  const counts = asObject(usage) ?? {};
  const [prompt, cached] = [asCount(counts.input_tokens), asCount(counts.cache_read_input_tokens)];
  const output = Math.max(asCount(counts.output_tokens), asCount(counts.total_tokens) - prompt);
  return prompt + output === 0 ? undefined : { input: Math.max(0, prompt - cached), cache_read: cached, output };
}

/** A command's report ends with its process group, which differs every time. */
export function steadyOutput(output: unknown): unknown {
  return typeof output === 'string' ? output.replace(/\nProcess Group PGID: .*/, '') : output;
}

export function toolCall(block: JsonObject): EventOf<'tool'> {
  const kind = KINDS.get(block.name) ?? 'other';
  const { input } = block;
  const path = asString(asObject(input)?.file_path);
  const name = asString(block.name) ?? 'unknown';
  return { type: 'tool', id: asString(block.id), name, kind, input, paths: path === undefined ? undefined : [path] };
}
