import { asObject, asString, type JsonObject, parseObject } from '../../protocol/json.js';
import type { Emit } from './decoder.js';
import { OpenCalls } from './open-calls.js';
import { contentText, itemCall, itemResult, namedCall, type Result, saysRefused } from './tools.js';

const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d{1,10})$/m;
const HAS_HEADER = /^(?:Chunk ID|Exit code|Wall time|Script \w+)\b/;
const TIMINGS = /"(?:chunk_id|wall_time_seconds)":[^,]*,/g;

/**
 * The tool calls in a log. A call stands there as the model's request and its answer, and often as an item too. A code
 * cell counts as the items that it ran, and as a call of its own only when it ran none.
 */
export class RolloutTools {
  private readonly calls: OpenCalls;
  private cell: { id: string; source: unknown; ranTools: boolean } | undefined;
  private unnamed = 0;

  constructor(emit: Emit, conversation: string | undefined) {
    this.calls = new OpenCalls(emit, conversation);
  }

  get running(): boolean {
    return this.calls.size > 0 || this.cell !== undefined;
  }

  request(payload: JsonObject): void {
    const id = this.idOf(payload);
    const name = asString(payload.name) ?? (asString(payload.type) ?? '').replace(/_call$/, '');
    const input = payload.input ?? payload.arguments ?? payload.action;
    if (name === 'exec' && payload.type === 'custom_tool_call') {
      this.cell = { id, source: input, ranTools: false };
      return;
    }
    const fields = typeof input === 'string' && input.startsWith('{') ? parseObject(input) : undefined;
    this.calls.start(id, namedCall(name, fields ?? input));
    // The provider runs this one, so no answer follows.
    if (payload.type === 'web_search_call') this.calls.complete(id, itemResult(payload));
  }

  answer(payload: JsonObject): void {
    const id = this.idOf(payload);
    if (this.cell?.id === id) {
      if (!this.cell.ranTools) this.calls.start(id, namedCall('exec', this.cell.source));
      this.cell = undefined;
    }
    if (this.calls.has(id)) this.calls.complete(id, readAnswer(payload.output ?? payload.tools));
  }

  /** An item, or one of the `*_begin` and `*_end` events that came before items. */
  item(item: JsonObject, completed: boolean, standsAlone: boolean): void {
    const call = itemCall(item);
    if (!call) return;
    const id = this.idOf(item);
    if (!this.calls.has(id) && (this.cell || standsAlone)) {
      if (this.cell) this.cell.ranTools = true;
      this.calls.start(id, call);
    }
    if (completed) this.calls.complete(id, itemResult(item));
  }

  endTurn(): void {
    this.calls.abandon();
    this.cell = undefined;
  }

  private idOf(payload: JsonObject): string {
    return asString(payload.call_id ?? payload.id) ?? `call-${++this.unnamed}`;
  }
}

/** Without the timings that Codex adds, which would make equal results differ. */
export function readAnswer(value: unknown): Result {
  const text = contentText(asObject(value)?.content ?? value);
  const wrapped = text.startsWith('{"output"') ? parseObject(text) : undefined;
  if (wrapped) return itemResult({ output: wrapped.output, exit_code: asObject(wrapped.metadata)?.exit_code });
  if (saysRefused(text)) return { ok: false, output: text, denied: true };
  if (text.startsWith('apply_patch verification failed')) return { ok: false, output: text };
  const body = HAS_HEADER.test(text) ? text.indexOf('Output:\n') : -1;
  if (body === -1) return { output: text || value };
  const code = EXIT_CODE.exec(text.slice(0, body))?.[1];
  return itemResult({
    output: text.slice(body + 'Output:\n'.length).replace(TIMINGS, ''),
    exit_code: code === undefined ? undefined : Number(code),
    status: text.startsWith('Script failed') ? 'failed' : undefined,
  });
}
