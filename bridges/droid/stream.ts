import type { Host, LineVerdict } from '../../protocol/bridge.js';
import { asCount, asObject, asString, asTime, type JsonObject } from '../../protocol/json.js';
import { classifyFailure, failureEvent, providerFault, retried } from '../kit/failure.js';
import { EARLIER, MODEL, readCommand } from './command.js';
import { type DroidSession, statusIn, tokensOf } from './droid-session.js';
import { findSessionState, readSettings } from './settings.js';

/** Without `--model`, the first line names Droid's own default, even when the user's settings choose another. */
const DEFAULT_MODEL = 'gpt-5.6-sol';
/** Droid ends a turn at this many identical calls in a row. */
const LOOP_LENGTH = 6;

/** Reads `-o stream-json` and `-o json`. Their only usage is a closing total, so the session's own file is followed. */
export class DroidStream {
  #stateFile: string | undefined;
  #replies = 0;
  #reply: { id: unknown; calls: boolean } | undefined;
  #error: string | undefined;

  constructor(
    private readonly host: Host,
    private readonly session: DroidSession,
  ) {}

  decode(line: JsonObject): LineVerdict {
    const { session } = this;
    session.ts = asTime(line.timestamp);
    if (line.type === 'system') this.#open(line);
    else if (line.type === 'message' && line.role === 'user') session.isWorking = true;
    else if (line.type === 'message' || line.type === 'reasoning' || line.type === 'tool_call') this.#takeReply(line);
    else if (line.type === 'tool_result') {
      this.look();
      session.result(asString(line.id), line.isError !== true, asObject(line.error)?.message ?? line.value);
    } else if (line.type === 'error') this.#fail(line);
    else if (line.type === 'completion' || line.type === 'result') this.#complete(line);
    else return 'foreign';
    return 'known';
  }

  /** Counts what the session's file has gained. In a recording or a pipe, that file may be far ahead of the stream. */
  look(): void {
    const state = this.host.command && this.#readState(this.session.id);
    if (!state) return;
    this.session.useModel(asString(state.model));
    this.session.count(state);
  }

  #readState(id: string | undefined): JsonObject | undefined {
    this.#stateFile ??= id === undefined ? undefined : findSessionState(this.host.env, id);
    return readSettings(this.#stateFile);
  }

  #open(line: JsonObject): void {
    const id = asString(line.session_id);
    if (id === this.session.id) return;
    this.#stateFile = undefined;
    const [state, command] = [this.#readState(id), readCommand(this.host.command ?? [])];
    const named = line.model === DEFAULT_MODEL ? undefined : asString(line.model);
    const model = command.value(...MODEL) ?? asString(state?.model) ?? named;
    this.session.open(id, model, command.has(...EARLIER) ? state?.tokenUsage : undefined);
  }

  #takeReply(line: JsonObject): void {
    const id = line.messageId ?? line.id;
    if (id !== this.#reply?.id) {
      this.#replies += 1;
      this.#error = undefined;
      this.session.emit({ type: 'step' });
      this.look();
    }
    this.#reply = { id, calls: line.type === 'tool_call' };
    if (line.type === 'tool_call') this.session.call(asString(line.id), asString(line.toolName), line.parameters);
    else if (line.type === 'message') this.session.emit({ type: 'message', text: asString(line.text) ?? '' });
  }

  /** The agent's loop tells the cause, and the command then only says that it failed. */
  #fail(line: JsonObject): void {
    const detail = asString(line.message) ?? 'Droid gave no reason';
    const eventFor = line.source === 'agent_loop' ? providerFault : failureEvent;
    const failure = this.#error === undefined && eventFor(classifyFailure({ detail, status: statusIn(detail) }));
    if (failure) this.session.emit(failure);
    this.#error ??= detail;
    if (line.source !== 'cli') return;
    this.look();
    this.session.end(this.#error);
  }

  #complete(line: JsonObject): void {
    const { session } = this;
    this.#open(line);
    this.look();
    session.total(tokensOf(line.usage));
    if (typeof line.result === 'string' && !line.is_error) session.emit({ type: 'message', text: line.result });
    if (line.is_error) this.#fail({ message: line.result });
    // A turn that was ended for the model looks like any other, but no reply follows its last tool call.
    const wasCut = this.#reply?.calls === true && asCount(line.numTurns) <= this.#replies;
    session.end(this.#error ?? (wasCut ? this.#explainCut() : undefined));
    [this.#replies, this.#reply, this.#error] = [0, undefined, undefined];
  }

  #explainCut(): string {
    const times = this.session.latest?.times ?? 0;
    if (times >= LOOP_LENGTH) return `Droid ended the turn after ${times} identical calls`;
    const detail = 'Droid ended the turn before the model had answered';
    this.session.emit(retried(detail));
    return detail;
  }
}
