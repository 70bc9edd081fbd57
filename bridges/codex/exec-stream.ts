import type { LineVerdict, Visibility } from '../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../protocol/json.js';
import type { Decoder, Emit } from './decoder.js';
import { failureEvents, readFailure, retryEvents } from './failures.js';
import { OpenCalls } from './open-calls.js';
import { itemCall, itemResult } from './tools.js';
import { readTokens } from './usage.js';

export const PER_TURN: Visibility = { usage: 'turn', steps: true, runningTools: true, remedy: 'add --steer' };

/** `codex exec --json`. It hides requests, so a step is a tool call or the final answer. */
export class ExecStream implements Decoder {
  readonly visibility = PER_TURN;
  private conversation: string | undefined;
  private calls: OpenCalls;
  private inTurn = false;
  private answered = false;

  constructor(
    private readonly emit: Emit,
    private readonly model?: string,
  ) {
    this.calls = new OpenCalls(emit, undefined);
  }

  decode(line: JsonObject): LineVerdict {
    switch (line.type) {
      case 'item.started':
      case 'item.completed':
        this.readItem(asObject(line.item) ?? {}, line.type === 'item.completed');
        break;
      case 'item.updated':
        break;
      case 'thread.started':
      case 'session.created':
        this.startThread(line);
        break;
      case 'turn.started':
        this.inTurn = true;
        break;
      case 'turn.completed':
        this.completeTurn(line.usage);
        break;
      case 'turn.failed':
        this.failTurn(line.error);
        break;
      case 'error':
        this.readError(line);
        break;
      default:
        return 'foreign';
    }
    return 'known';
  }

  finish(): void {
    if (this.inTurn) this.gap('Codex ended before it reported the usage of its turn');
    this.inTurn = false;
  }

  private startThread(line: JsonObject): void {
    const conversation = asString(line.thread_id ?? line.session_id);
    // The next total of the same thread includes what its unfinished turn had spent.
    if (conversation !== this.conversation) this.finish();
    this.calls.abandon();
    this.conversation = conversation;
    this.calls = new OpenCalls(this.emit, conversation);
    this.inTurn = true;
    this.emit({ type: 'conversation', conversation, model: asString(line.model) ?? this.model });
  }

  private readItem(item: JsonObject, completed: boolean): void {
    const { conversation } = this;
    const call = itemCall(item);
    if (call) {
      const id = asString(item.id) ?? '';
      this.inTurn = true;
      this.answered = false;
      if (!this.calls.has(id)) {
        this.emit({ type: 'step', conversation });
        this.calls.start(id, call);
        if (call.kind === 'delegate') this.gap('codex exec does not report the usage of sub-agents');
      }
      if (completed) this.calls.complete(id, itemResult(item));
    } else if (completed && (item.type === 'agent_message' || item.item_type === 'assistant_message')) {
      this.answered = true;
      this.emit({ type: 'message', conversation, text: asString(item.text) ?? '' });
    }
  }

  /** A fatal error comes again in `turn.failed`, and others are mere warnings. */
  private readError(line: JsonObject): void {
    const failure = readFailure(line);
    if (!/^reconnecting|retrying/i.test(failure.detail)) return;
    for (const event of retryEvents(failure, this.conversation)) this.emit(event);
  }

  private completeTurn(usage: unknown): void {
    const { conversation } = this;
    this.calls.abandon();
    if (this.answered) this.emit({ type: 'step', conversation });
    this.endTurn(true);
    const total = readTokens(usage);
    if (total) this.emit({ type: 'usage', conversation, scope: 'conversation', ...total });
    else this.gap('Codex reported no usage for a turn');
  }

  private failTurn(error: unknown): void {
    const failure = readFailure(error);
    this.calls.abandon();
    for (const event of failureEvents(failure, this.conversation)) this.emit(event);
    this.endTurn(false, failure.detail);
    this.gap('codex exec reports no usage for a turn that failed');
  }

  private endTurn(ok: boolean, error?: string): void {
    this.inTurn = false;
    this.answered = false;
    this.emit({ type: 'end', conversation: this.conversation, ok, error });
  }

  private gap(reason: string): void {
    this.emit({ type: 'gap', conversation: this.conversation, reason });
  }
}
