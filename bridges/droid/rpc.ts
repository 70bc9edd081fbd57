import { asObject, asObjects, asString, type JsonObject, valueAt } from '../../protocol/json.js';
import { classifyFailure, type FailureKind, failureEvent, providerFault, retried } from '../kit/failure.js';
import { type DroidSession, statusIn } from './droid-session.js';

const FINISHED = new Set<unknown>(['completed', 'spec_handoff']);
const CUT_SHORT = new Set<unknown>(['cancelled', 'process_exit']);
const FAILURES = new Map<unknown, FailureKind>([
  ['model_usage_exhausted', 'quota'],
  ['model_authentication_failed', 'login'],
  ['model_provider_unreachable', 'transient'],
  ['model_provider_unavailable', 'transient'],
  ['model_rate_limited', 'transient'],
]);

/** Reads what `-o stream-jsonrpc` sends to its client. */
export class DroidRpc {
  #error: string | undefined;

  constructor(private readonly session: DroidSession) {}

  decode(line: JsonObject): void {
    const { session } = this;
    const result = asObject(line.result);
    if (result?.session !== undefined) {
      const model = asString(valueAt(result, ['settings', 'modelId']));
      session.open(asString(result.sessionId), model, result.tokenUsage);
    }
    const event = asObject(valueAt(line, ['params', 'notification']));
    if (event === undefined) return;
    const id = asString(valueAt(line, ['params', 'sessionId']) ?? event.sessionId);
    // The answer to loading a session does not name it.
    session.id ??= id;
    if (id !== undefined && id !== session.id) return;
    if (event.type === 'create_message') this.#message(asObject(event.message) ?? {});
    else if (event.type === 'tool_result') session.result(asString(event.toolUseId), !event.isError, event.content);
    else if (event.type === 'session_token_usage_changed') session.count(event);
    else if (event.type === 'error') this.#error = asString(event.message);
    else if (event.type === 'agent_turn_completed') this.#complete(event);
  }

  /** A call is announced again and again while its input streams in, and only its message has it once and whole. */
  #message({ role, content, modelId, visibility }: JsonObject): void {
    const { session } = this;
    if (visibility === 'llm_only' || visibility === 'user_only') return;
    session.isWorking ||= role === 'user';
    if (role !== 'assistant') return;
    session.useModel(asString(modelId));
    session.emit({ type: 'step' });
    for (const block of asObjects(content)) {
      if (block.type === 'tool_use') session.call(asString(block.id), asString(block.name), block.input);
      else if (typeof block.text === 'string') session.emit({ type: 'message', text: block.text });
    }
  }

  #complete({ reason, cumulativeTokenUsage }: JsonObject): void {
    this.session.count({ tokenUsage: cumulativeTokenUsage });
    const detail = FINISHED.has(reason) ? undefined : (this.#error ?? `Droid ended the turn as ${reason}`);
    this.#error = undefined;
    if (detail !== undefined) {
      const kind = FAILURES.get(reason) ?? classifyFailure({ detail, status: statusIn(detail) }).kind;
      const eventFor = String(reason).startsWith('model_') ? providerFault : failureEvent;
      const failure = CUT_SHORT.has(reason) ? retried(detail) : eventFor({ kind, detail });
      if (failure) this.session.emit(failure);
    }
    this.session.end(detail);
  }
}
