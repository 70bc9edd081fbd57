import type { AgentEvent, EventOf, ToolKind } from '../../protocol/events.js';
import { asAmount, asCount, asObject, asObjects, asString, asTime, type JsonObject } from '../../protocol/json.js';
import { toTokens, totalTokens } from '../../protocol/tokens.js';
import { classifyFailure, providerFault, retried } from '../kit/failure.js';

const KINDS = new Map<unknown, ToolKind>([
  ...['read', 'grep', 'find', 'ls'].map((name) => [name, 'read'] as const),
  ['edit', 'edit'],
  ['write', 'edit'],
  ['bash', 'shell'],
  ['powershell', 'shell'],
  // pi has no sub-agents of its own. This is the tool of its example extension, which others follow.
  ['subagent', 'delegate'],
]);
/** Lines that repeat a message, or say nothing of spend. */
const QUIET =
  /^(agent|turn|message|tool_execution|auto|compaction|summarization|queue|session_info|thinking_level|bash_execution|extension|custom|context_edit|model_change|label|response)(_|$)/;

export function isPiLine(line: JsonObject): boolean {
  // Older versions print no header.
  if (line.type === 'message_end') return typeof asObject(line.message)?.timestamp === 'number';
  return line.type === 'session' && [line.id, line.cwd, line.timestamp].every((value) => typeof value === 'string');
}

/** Reads pi's stream and every version of its session log, which wrap the same messages. */
export class PiDecoder {
  private session: string | undefined;
  /** The model that last answered. */
  private model: string | undefined;
  private isInTurn = false;
  private ts: number | undefined;

  constructor(private readonly onEvent: (event: AgentEvent) => void) {}

  decode(line: JsonObject): 'known' | 'foreign' {
    const message = asObject(line.message);
    this.ts = asTime(line.timestamp ?? message?.timestamp);
    switch (line.type) {
      case 'session':
        this.session = asString(line.id);
        this.emit({ type: 'conversation', cwd: asString(line.cwd) });
        return 'known';
      case 'message':
      case 'message_end':
        if (message) this.message(message);
        return message ? 'known' : 'foreign';
      case 'entry_appended':
        return this.decode(asObject(line.entry) ?? {});
      case 'compaction':
      case 'compaction_end':
      case 'auto_compaction_end':
        this.compaction(line.type === 'compaction' ? line : asObject(line.result));
        return 'known';
      case 'usage':
      case 'branch_summary':
        this.aside(line, `${line.id}:${this.ts}`);
        return 'known';
      case 'agent_settled':
        if (this.isInTurn) this.end(line.aborted === true ? 'pi was aborted' : undefined);
        return 'known';
      default:
        return QUIET.test(asString(line.type) ?? '') ? 'known' : 'foreign';
    }
  }

  private message(message: JsonObject): void {
    const text = textOf(message.content);
    if (message.role === 'assistant') this.reply(message, text);
    else if (message.role === 'user') {
      this.isInTurn = true;
      this.emit({ type: 'goal', text });
    } else if (message.role === 'toolResult') {
      const id = asString(message.toolCallId);
      const code = message.isError ? /Command exited with code (\d{1,9})$/.exec(text.slice(-40))?.[1] : undefined;
      this.aside(message, `${id}:${message.timestamp}`);
      this.emit({
        type: 'tool_result',
        id,
        ok: !message.isError,
        output: text,
        exit_code: code ? Number(code) : undefined,
      });
    }
  }

  private reply(message: JsonObject, text: string): void {
    const { stopReason, content } = message;
    const model = modelOf(message);
    // Some providers' IDs repeat, and old versions keep none.
    const usage = usageOf(message, `${asString(message.responseId) ?? 'at'}:${message.timestamp}`);
    const isBroken = stopReason === 'error' || stopReason === 'aborted';
    const blocks = asObjects(content);
    this.isInTurn = true;
    if (usage) this.emit(usage);
    else if (blocks.length > 0) {
      this.emit({ type: 'step' });
      this.emit({ type: 'gap', reason: 'pi has no usage for some replies' });
    }
    if (isBroken) {
      const detail = asString(message.errorMessage) ?? `The request ended with "${stopReason}"`;
      const status = Number(/^[45]\d\d\b/.exec(detail)?.[0]) || undefined;
      const isAfterSwitch = this.model !== undefined && this.model !== model;
      this.emit(
        stopReason === 'error' ? providerFault(classifyFailure({ detail, status }), isAfterSwitch) : retried(detail),
      );
      this.end(detail);
      return;
    }
    this.model = model;
    const calls = blocks.filter(({ type }) => type === 'toolCall');
    if (calls.length > 0) for (const call of calls) this.emit(toolOf(call));
    else {
      if (text) this.emit({ type: 'message', text });
      this.end(stopReason === 'length' ? "The reply was cut off at the model's limit" : undefined);
    }
  }

  private compaction(entry: JsonObject | undefined): void {
    if (entry?.usage) this.aside(entry, `compaction:${entry.firstKeptEntryId}:${entry.tokensBefore}`);
    else if (entry && !entry.fromHook) this.emit({ type: 'gap', reason: 'pi has no usage for a compaction' });
  }

  /** A summary, a cache warming or a tool's own request. It is paid for, but is no part of the model's context. */
  private aside(source: JsonObject, request: string): void {
    const usage = usageOf(source, request);
    if (!usage) return;
    const { ts, session: account } = this;
    const conversation = `${account ?? 'pi'}:aside`;
    if (account) this.onEvent({ type: 'conversation', ts, conversation, parent: account });
    this.onEvent({ ...usage, model: usage.model ?? this.model, ts, conversation: account && conversation, account });
  }

  private end(error: string | undefined): void {
    this.isInTurn = false;
    this.emit({ type: 'end', ok: error === undefined, error });
  }

  private emit(event: AgentEvent): void {
    this.onEvent(Object.assign(event, { ts: this.ts, conversation: this.session }));
  }
}

function usageOf(source: JsonObject, request: string): EventOf<'usage'> | undefined {
  const usage = asObject(source.usage) ?? {};
  const tokens = toTokens({
    input: asCount(usage.input),
    cache_read: asCount(usage.cacheRead),
    cache_write: asCount(usage.cacheWrite),
    cache_write_1h: asCount(usage.cacheWrite1h),
    output: asCount(usage.output),
    reasoning: asCount(usage.reasoning),
  });
  // A model that pi has no price for costs 0 there.
  const cost_usd = asAmount(asObject(usage.cost)?.total) || undefined;
  return totalTokens(tokens) > 0 ? { type: 'usage', request, model: modelOf(source), cost_usd, ...tokens } : undefined;
}

function modelOf({ provider, model }: JsonObject): string | undefined {
  return typeof provider === 'string' && typeof model === 'string' ? `${provider}/${model}` : asString(model);
}

function toolOf({ id, name, arguments: input }: JsonObject): EventOf<'tool'> {
  const path = asString(asObject(input)?.path);
  const kind = KINDS.get(name) ?? 'other';
  return {
    type: 'tool',
    id: asString(id),
    name: asString(name) ?? 'unknown',
    kind,
    input,
    paths: path ? [path] : undefined,
  };
}

function textOf(content: unknown): string {
  // An image counts by its length, so that two different ones are not the same result.
  const texts = asObjects(content).flatMap(
    ({ text, data }) => asString(text) ?? (data ? `[${String(data).length}]` : []),
  );
  return asString(content) ?? texts.join('\n');
}
