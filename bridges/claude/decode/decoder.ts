import type { LineVerdict } from '../../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { Recent } from '../../kit/recent.js';
import { Conversations } from './conversations.js';
import { errorOf, type Failure, failureOf, retryOf } from './failures.js';
import { QUIET_TYPES } from './line-types.js';
import { Messages } from './messages.js';
import { withoutContextSize } from './model-names.js';
import type { Emit, Place } from './place.js';
import { billingOf, quotasOfEvent } from './plan.js';
import { type Report, Requests } from './requests.js';
import { textOf } from './tools.js';
import { Totals } from './totals.js';

const ELSEWHERE = 'The requests of sub-agents are in transcripts of their own';

/** Decodes `stream-json`, the `json` result and transcripts, which share their messages. */
export class Decoder {
  readonly conversations: Conversations;
  /** The model was changed, and the new one has not answered yet. */
  justSwitched = false;
  /** Why the provider ended the current or last turn. */
  failure: Failure | undefined;
  private readonly requests: Requests;
  private readonly messages: Messages;
  private account: { session: string | undefined; totals: Totals } | undefined;
  private turn: 'closed' | 'started' | 'spending' = 'closed';
  private endedReply: unknown;
  /** The conversations whose last request failed. */
  private readonly troubled = new Recent<true>();

  constructor(
    private readonly emit: Emit,
    /** What the user's command or settings call the first model. */
    private alias?: string,
    /** Each conversation's latest request, for a decoder that goes on where another left off. */
    latest?: Map<string, Report>,
  ) {
    this.conversations = new Conversations(emit);
    this.requests = new Requests(emit, this.conversations, latest);
    this.messages = new Messages(emit, this.conversations, this.requests);
  }

  /** Totals that were read before the first line belong to the session that it names. */
  get totals(): Totals {
    const { session } = this.conversations;
    if (this.account) this.account.session ??= session;
    if (!this.account || this.account.session !== session) {
      this.account = { session, totals: new Totals(this.emit, this.requests) };
    }
    return this.account.totals;
  }

  decode(line: JsonObject): LineVerdict {
    switch (line.type) {
      case 'assistant':
      case 'user':
        return this.message(line);
      case 'progress':
        this.progress(line, asObject(line.data) ?? {});
        return 'known';
      case 'stream_event':
        this.streamEvent(line);
        return 'known';
      case 'system':
        this.system(line);
        return 'known';
      case 'result':
        // A transcript has a line of this type for a workflow's value.
        if (!('agentId' in line)) this.result(line, this.conversations.locate(line));
        return 'known';
      case 'rate_limit_event':
        this.rateLimit(line);
        return 'known';
      case 'cost-state':
        this.costState(line, this.conversations.locate(line));
        return 'known';
      default:
        return QUIET_TYPES.has(line.type) ? 'known' : 'foreign';
    }
  }

  goal(text: string): void {
    this.messages.goal(text);
  }

  /** The result of a failed turn that will be taken up again, so that the work has not ended. */
  interimResult(line: JsonObject): void {
    this.totals.result(line, this.conversations.locate(line));
  }

  finish(): void {
    if (this.turn !== 'closed') this.gap('Claude Code ended before it reported the totals of its turn');
    for (const conversation of this.messages.mentionedAgents.keys()) {
      if (!this.conversations.has(conversation)) this.emit({ type: 'gap', conversation, reason: ELSEWHERE });
    }
  }

  private message(line: JsonObject): LineVerdict {
    const message = asObject(line.message);
    if (!message) return 'foreign';
    const place = this.conversations.locate(line);
    if (line.type === 'user') this.messages.user(message, line, place);
    else if (message.model === '<synthetic>') this.syntheticReply(message, line, place);
    else this.reply(message, line, place);
    return 'known';
  }

  /** Some versions keep a sub-agent's lines only here, wrapped, in its caller's transcript. */
  private progress({ sessionId, cwd, timestamp }: JsonObject, { type, message, agentId }: JsonObject): void {
    if (type === 'agent_progress')
      this.decode({ timestamp, ...asObject(message), sessionId, cwd, agentId, isSidechain: true });
  }

  private reply(message: JsonObject, line: JsonObject, place: Place): void {
    if (this.troubled.delete(place.conversation ?? '')) this.emit({ type: 'outcome', ...place, ok: true });
    const request = this.requests.message(message, line, place);
    this.messages.assistant(message, place);
    const isMain = this.conversations.isMain(place);
    if (isMain) this.justSwitched = false;
    if (!isTranscript(line)) this.turn = 'spending';
    else if (isMain && message.stop_reason === 'end_turn' && textOf(message.content)) {
      // A transcript has no results, and repeats the stop reason on each block.
      if (request === undefined || request !== this.endedReply) this.emit({ type: 'end', ...place, ok: true });
      this.endedReply = request;
    }
  }

  /** No model wrote it: it carries an error, or stands in for a reply that was not needed. */
  private syntheticReply(message: JsonObject, line: JsonObject, place: Place): void {
    if (!(line.is_api_error_message || line.isApiErrorMessage || line.error)) return;
    const text = textOf(message.content);
    this.fail(line, text, place);
    if (isTranscript(line) && this.conversations.isMain(place)) {
      this.emit({ type: 'end', ...place, ok: false, error: text });
    }
  }

  private streamEvent(line: JsonObject): void {
    const event = asObject(line.event);
    if (event?.type !== 'message_start' && event?.type !== 'message_delta') return;
    this.turn = 'spending';
    this.requests.streamEvent(event, line, this.conversations.locate(line));
  }

  private system(line: JsonObject): void {
    if (line.subtype === 'init') this.init(line, this.conversations.locate(line));
    else if (line.subtype === 'api_retry' || line.subtype === 'api_error') {
      this.report(retryOf(line), this.conversations.locate(line));
    } else if (line.subtype === 'model_fallback') {
      this.emit({ type: 'conversation', ...this.conversations.locate(line), model: asString(line.fallback_model) });
    } else if (line.subtype === 'task_started' && line.task_type === 'local_agent') {
      const { ts } = this.conversations.locate(line);
      if (typeof line.task_id === 'string') this.conversations.start(line.task_id, asString(line.tool_use_id), ts);
    }
  }

  private init(line: JsonObject, place: Place): void {
    const model = typeof line.model === 'string' ? withoutContextSize(line.model) : undefined;
    const version = asString(line.claude_code_version);
    const billing = billingOf(line);
    const aliases = model && this.alias && this.alias !== model ? { [this.alias]: model } : undefined;
    this.emit({
      type: 'hello',
      ...place,
      ...(version && { version }),
      ...(billing && { billing }),
      ...(aliases && { aliases }),
    });
    this.emit({ type: 'conversation', ...place, model });
    this.alias = undefined;
    this.failure = undefined;
    if (this.turn === 'closed') this.turn = 'started';
  }

  private result(line: JsonObject, place: Place): void {
    const failed = line.is_error === true || (asString(line.subtype)?.startsWith('error') ?? false);
    const error = failed ? errorOf(line) : undefined;
    if (error === undefined) this.messages.answer(line, place);
    else if (!this.failure) this.fail(line, error, place);
    this.emit({ type: 'end', ...place, ok: !failed, error });
    const hasTotals = this.totals.result(line, place);
    if (line.terminal_reason === 'aborted_streaming') this.gap('A reply was cut off, so its output is an estimate');
    else if (failed && !hasTotals && this.turn === 'spending') this.gap('Claude Code lost the totals of its turn');
    this.turn = 'closed';
  }

  private fail(line: JsonObject, text: string, place: Place): void {
    const isMain = this.conversations.isMain(place);
    const failure = failureOf(line, text, isMain && this.justSwitched);
    if (isMain) this.failure = failure;
    if (failure) this.report(failure, place);
  }

  private report(failure: Failure, place: Place): void {
    this.troubled.set(place.conversation ?? '', true);
    this.emit({ ...failure, ...place });
  }

  private rateLimit(line: JsonObject): void {
    const place = this.conversations.locate(line);
    this.emit({ type: 'hello', ...place, billing: 'plan' });
    for (const quota of quotasOfEvent(asObject(line.rate_limit_info) ?? {})) this.emit({ ...quota, ...place });
  }

  private costState(line: JsonObject, place: Place): void {
    if (this.totals.costState(line, place)) this.messages.mentionedAgents.clear();
  }

  private gap(reason: string): void {
    this.emit({ type: 'gap', conversation: this.conversations.session, reason });
  }
}

function isTranscript(line: JsonObject): boolean {
  return line.sessionId !== undefined;
}
