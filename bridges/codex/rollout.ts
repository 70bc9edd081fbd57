import type { LineVerdict } from '../../protocol/bridge.js';
import type { ServiceTier } from '../../protocol/events.js';
import { asObject, asString, asTime, type JsonObject } from '../../protocol/json.js';
import { type Count, closeCounts, countSpend, type Spend } from '../kit/running-counts.js';
import { type Decoder, type Emit, PER_REQUEST } from './decoder.js';
import { abortedRequest, type Failure, failureEvents, readFailure, retryEvents } from './failures.js';
import { PlanUsage } from './quota.js';
import { RolloutTools } from './rollout-tools.js';
import { contentText } from './tools.js';
import { readTier, readTokens } from './usage.js';

const ITEM_OF_EVENT = new Map([
  ['exec_command', 'command_execution'],
  ['patch_apply', 'file_change'],
  ['mcp_tool_call', 'mcp_tool_call'],
]);
const ADDED_CONTEXT = /^\s*(<\w+[\s>]|# AGENTS\.md)/;

/** What it takes to go on counting from the middle of a log. */
export interface RolloutMark {
  model?: string;
  turn?: string;
  tier?: ServiceTier;
  counts?: Count[];
  record?: { id: unknown; at: unknown; request: string | undefined };
  /** A log with a `token_usage_record` for each request only repeats them in its counts. */
  hasRecords?: boolean;
}

/** A thread's log under `sessions/`, and the `{id, msg}` stream of early `exec --json`, which has the same events. */
export class Rollout implements Decoder {
  readonly visibility = PER_REQUEST;
  private readonly emit: Emit;
  private readonly plan: PlanUsage;
  private tools: RolloutTools;
  private line: JsonObject = {};
  private conversation: string | undefined;
  private forkedFrom: string | undefined;
  /** Whether the model has spoken since the last usage. */
  private owesUsage = false;
  private failure: Failure | undefined;
  /** Each text stands in the log up to three times. */
  private said: { goal?: string; message?: string } = {};

  constructor(
    emit: Emit,
    public mark: RolloutMark = {},
  ) {
    this.emit = (event) => {
      event.ts = asTime(this.line.timestamp);
      event.conversation ??= this.conversation;
      emit(event);
    };
    this.plan = new PlanUsage(this.emit);
    this.tools = new RolloutTools(this.emit, undefined);
  }

  decode(line: JsonObject): LineVerdict {
    this.line = line;
    const payload = asObject(line.payload);
    if (!payload) return this.readEarlyLine(line);
    if (line.type === 'response_item') this.readResponseItem(payload);
    else if (line.type === 'event_msg') this.readEvent(payload, false);
    else if (line.type === 'token_usage_record') this.readRecord(payload);
    else if (line.type === 'session_meta') this.startThread(payload);
    else if (line.type === 'turn_context') this.readContext(payload);
    return typeof line.type === 'string' ? 'known' : 'foreign';
  }

  finish(): void {
    this.report(closeCounts(this.mark.counts ?? []));
    if (this.owesUsage) this.emit({ type: 'gap', reason: 'The log has no usage for its last requests' });
    this.owesUsage = false;
  }

  private readEarlyLine(line: JsonObject): LineVerdict {
    const event = asObject(line.msg);
    if (event) this.readEvent(event, true);
    else if (typeof line.prompt === 'string') this.say('goal', line.prompt);
    else if ('sandbox' in line && 'model' in line) this.readContext(line);
    else if ('instructions' in line && 'id' in line) this.startThread(line);
    else if (line.record_type === undefined && !this.readResponseItem(line)) return 'foreign';
    return 'known';
  }

  private startThread(meta: JsonObject): void {
    const id = asString(meta.id ?? meta.session_id);
    if (id === this.conversation) return;
    // A fork's log goes on with a copy of its origin's, header included.
    const isCopy = id !== undefined && id === this.forkedFrom;
    this.forkedFrom = asString(meta.forked_from_id);
    if (isCopy) return;
    this.finish();
    this.tools.endTurn();
    this.conversation = id;
    this.tools = new RolloutTools(this.emit, id);
    this.mark = { model: this.mark.model };
    const spawn = asObject(asObject(asObject(meta.source)?.subagent)?.thread_spawn);
    const parent = asString(meta.parent_thread_id ?? spawn?.parent_thread_id);
    this.emit({
      type: 'hello',
      agent: 'codex',
      version: asString(meta.cli_version),
      provider: asString(meta.model_provider),
    });
    this.emit({ type: 'conversation', parent, cwd: asString(meta.cwd), model: asString(meta.model) });
  }

  /** Whatever line names the turn, the model or the tier sets it from there on. */
  private readContext(context: JsonObject): void {
    const { mark } = this;
    const model = asString(context.model) ?? mark.model;
    const tier = 'service_tier' in context ? readTier(context.service_tier) : mark.tier;
    if (model !== mark.model || tier !== mark.tier) this.emit({ type: 'conversation', model });
    Object.assign(mark, { turn: asString(context.turn_id) ?? mark.turn, model, tier });
  }

  private readResponseItem(item: JsonObject): boolean {
    const type = asString(item.type) ?? '';
    if (type.endsWith('_output')) this.tools.answer(item);
    else if (type.endsWith('_call')) {
      this.owesUsage = true;
      this.tools.request(item);
    } else if (type === 'message' && item.role === 'assistant') this.say('message', contentText(item.content));
    else if (type === 'message' && item.role === 'user') {
      // Such as the prompt of a hook that refused the turn's end: the same reply after it is another one.
      this.said.message = undefined;
      if (!isAddedContext(item)) this.say('goal', contentText(item.content));
    } else return type === 'message' || type === 'reasoning';
    return true;
  }

  private readEvent(event: JsonObject, standsAlone: boolean): void {
    switch (event.type) {
      case 'token_count':
        this.readCount(event);
        break;
      case 'item_completed':
        this.tools.item(asObject(event.item) ?? {}, true, false);
        break;
      case 'user_message':
      case 'agent_message':
        this.say(event.type === 'user_message' ? 'goal' : 'message', asString(event.message) ?? '');
        break;
      case 'session_configured':
        this.startThread(event);
        break;
      case 'thread_settings_applied':
        this.readContext({ service_tier: null, ...asObject(event.thread_settings) });
        break;
      case 'task_started':
        this.mark.turn = asString(event.turn_id);
        this.failure = undefined;
        break;
      case 'stream_error':
        retryEvents(readFailure(event), undefined).forEach(this.emit);
        break;
      case 'error':
        this.failure = readFailure(event);
        break;
      case 'task_complete':
        this.endTurn(event.error ? readFailure(event.error) : this.failure, true);
        break;
      case 'turn_aborted':
        if (!this.tools.running) this.emit(abortedRequest(undefined));
        this.endTurn(undefined, undefined);
        break;
      default:
        this.readToolEvent(event, standsAlone);
    }
  }

  private readToolEvent(event: JsonObject, standsAlone: boolean): void {
    const [, subject = '', stage] = /^(.+)_(begin|end)$/.exec(asString(event.type) ?? '') ?? [];
    const type = ITEM_OF_EVENT.get(subject);
    if (!type) return;
    this.owesUsage ||= standsAlone && stage === 'begin';
    this.tools.item({ ...event, ...asObject(event.invocation), type }, stage === 'end', standsAlone);
  }

  private readRecord(record: JsonObject): void {
    const tokens = readTokens(record.usage);
    if (!tokens) return;
    const { mark } = this;
    const [id, at] = [
      asString(record.response_id),
      asObject(record.thread_token_usage)?.total_tokens ?? this.line.timestamp,
    ];
    // A relay may give every response one ID.
    const request = id && id === mark.record?.id ? (at === mark.record.at ? mark.record.request : `${id}:${at}`) : id;
    Object.assign(mark, { hasRecords: true, record: { id, at, request } });
    this.owesUsage = false;
    this.readContext(record);
    this.emit({ type: 'usage', request, model: mark.model, tier: mark.tier, ...tokens });
  }

  private readCount(event: JsonObject): void {
    const info = asObject(event.info);
    const total = readTokens(info?.total_token_usage);
    if ('service_tier' in event) this.readContext(event);
    this.mark.counts ??= [];
    if (total) this.report(countSpend(this.mark.counts, total, readTokens(info?.last_token_usage)));
    // The earliest versions give each request's own counts, and no total.
    else if ('input_tokens' in event) this.report({ tokens: readTokens(event) });
    if (event.rate_limits) this.plan.read(event.rate_limits, asTime(this.line.timestamp));
  }

  private report({ tokens, at }: Partial<Spend> = {}): void {
    const { turn = asString(this.line.timestamp), model, tier, hasRecords } = this.mark;
    if (!tokens || hasRecords) return;
    this.owesUsage = false;
    this.emit({ type: 'usage', request: turn && at ? `${turn}:${at}` : undefined, model, tier, ...tokens });
  }

  private say(type: 'goal' | 'message', text: string): void {
    if (text === '' || this.said[type] === text) return;
    this.said[type] = text;
    this.owesUsage ||= type === 'message' && !this.mark.counts?.length && !this.mark.hasRecords;
    this.emit({ type, text });
  }

  private endTurn(failure: Failure | undefined, ok: true | undefined): void {
    this.report(closeCounts(this.mark.counts ?? []));
    this.tools.endTurn();
    this.said = {};
    this.failure = undefined;
    if (failure) failureEvents(failure, undefined).forEach(this.emit);
    this.emit({ type: 'end', ok: failure ? false : ok, error: failure?.detail });
  }
}

/** Codex adds its own context as if the user had written it. Only newer logs label it. */
function isAddedContext(message: JsonObject): boolean {
  const kinds = asObject(message.internal_chat_message_metadata_passthrough)?.content_item_kinds;
  return Array.isArray(kinds) ? !kinds.includes('user.text') : ADDED_CONTEXT.test(contentText(message.content));
}
