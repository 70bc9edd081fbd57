import type { AgentEvent, ToolKind } from '../../protocol/events.js';
import { asObject, asString, type JsonObject } from '../../protocol/json.js';
import { isDocument } from './closing.js';
import { isDenial, toolEvent, toolKind } from './tools.js';

const TYPES = new Set<unknown>(['init', 'message', 'tool_use', 'tool_result', 'error', 'result']);
const MAX_MESSAGE = 1024 * 1024;
const MAX_RUNNING = 1000;

export function isGeminiLine(line: JsonObject): boolean {
  if (typeof line.timestamp !== 'string') return isDocument(line);
  if (line.type === 'init') return typeof line.session_id === 'string';
  if (line.type === 'result') return asObject(line.stats) !== undefined;
  return (line.type === 'tool_use' || line.type === 'tool_result') && typeof line.tool_id === 'string';
}

export function isStreamLine(line: JsonObject): boolean {
  return TYPES.has(line.type);
}

/** The steps, messages and tool calls in `--output-format stream-json`. */
export class StepReader {
  private text = '';
  private isInStep = false;
  private readonly running = new Map<string | undefined, ToolKind>();

  constructor(private readonly emit: (event: AgentEvent) => void) {}

  read(line: JsonObject): void {
    if (line.type === 'message') this.message(line);
    else if (line.type === 'tool_use') this.toolUse(line);
    else if (line.type === 'tool_result') this.toolResult(line);
    else if (line.type !== 'error') this.endStep();
  }

  endStep(): void {
    this.flushMessage();
    this.isInStep = false;
  }

  private message(line: JsonObject): void {
    const text = asString(line.content) ?? '';
    if (line.role === 'user') {
      this.endStep();
      this.emit({ type: 'goal', text });
      return;
    }
    this.beginStep();
    if (this.text.length < MAX_MESSAGE) this.text += text;
    if (line.delta !== true) this.flushMessage();
  }

  private toolUse(line: JsonObject): void {
    const id = asString(line.tool_id);
    const name = asString(line.tool_name) ?? 'unknown';
    this.beginStep();
    this.flushMessage();
    if (this.running.size >= MAX_RUNNING) this.running.clear();
    this.running.set(id, toolKind(name));
    this.emit(toolEvent(id, name, line.parameters));
  }

  private toolResult(line: JsonObject): void {
    const id = asString(line.tool_id);
    const kind = this.running.get(id);
    this.running.delete(id);
    this.endStep();
    if (line.status === 'error') {
      const error = asString(asObject(line.error)?.message) ?? asString(line.output) ?? '';
      this.emit({ type: 'tool_result', id, ok: false, output: error, denied: isDenial(kind, error) || undefined });
    } else {
      // A command that fails is a `success` too.
      this.emit({ type: 'tool_result', id, ok: kind === 'shell' ? undefined : true, output: line.output });
    }
  }

  /** The stream does not mark requests. One begins when the model speaks after a prompt or a tool's result. */
  private beginStep(): void {
    if (!this.isInStep) this.emit({ type: 'step' });
    this.isInStep = true;
  }

  private flushMessage(): void {
    if (this.text !== '') this.emit({ type: 'message', text: this.text });
    this.text = '';
  }
}
