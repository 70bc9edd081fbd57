import type { AgentEvent, EventOf } from '../../protocol/events.js';
import { asObject, asString } from '../../protocol/json.js';

// `exec` gives only the message, so each pattern covers Codex's error code and its wording.
const PLAN_EXHAUSTED = /hit your usage limit|usage_?limit_?(reached|exceeded)|out of credits/i;
const KEY_EXHAUSTED = /quota exceeded|insufficient_quota|spend_?limit/i;
const MODEL_UNAVAILABLE =
  /model_?not_?found|\bmodel\b.{0,100}(does not exist|not found|is not supported|not available|do not have access)/i;
const CONVERSATION_REJECTED =
  /encrypted[_ ]content|context_?(window|length)_?exceeded|context window|without its required|no tool (call|output) found/i;
const TRANSIENT =
  /reconnecting|rate.?limit|status:? (408|429|5\d\d)|overloaded|high demand|at capacity|disconnected|connection.?failed|timed out|internal_?server|TooManyFailedAttempts|flex_?unavailable/i;
const CUT_STREAM = /stream disconnected before completion/i;

export interface Failure {
  message: string;
  /** The message with its code and details, to classify. */
  evidence: string;
}

export function readFailure(value: unknown): Failure {
  const error = asObject(value) ?? { message: value };
  const message = asString(error.message) ?? 'Codex reported an error';
  const info = error.codexErrorInfo ?? error.codex_error_info;
  const code = asString(info) ?? Object.keys(asObject(info) ?? {})[0];
  return { message, evidence: [code, message.slice(0, 2000), asString(error.additionalDetails)].join(' ') };
}

/** What an error that ended a turn means for the controller. */
export function failureEvents({ message, evidence }: Failure, conversation: string | undefined): AgentEvent[] {
  const outcome: EventOf<'outcome'> = { type: 'outcome', conversation, ok: false, detail: message };
  if (KEY_EXHAUSTED.test(evidence)) return [{ type: 'quota', conversation, exhausted: true }];
  if (PLAN_EXHAUSTED.test(evidence)) {
    return [
      { type: 'hello', billing: 'plan' },
      { type: 'quota', conversation, exhausted: true },
    ];
  }
  if (CONVERSATION_REJECTED.test(evidence)) return [{ ...outcome, cause: 'conversation_rejected' }];
  if (MODEL_UNAVAILABLE.test(evidence)) return [{ ...outcome, cause: 'model_unavailable' }];
  // Anything else, such as a bad key, is no fault of the model either: the turn's `end` carries it.
  return TRANSIENT.test(evidence) ? [{ ...outcome, transient: true }] : [];
}

/** Whether another model could go on where this one failed. */
export function blamesModel(events: readonly AgentEvent[]): boolean {
  return events.some((event) => event.type === 'outcome' && event.cause !== undefined);
}

/** An error after which Codex tries again by itself. */
export function retryEvents(failure: Failure, conversation: string | undefined): AgentEvent[] {
  const outcome: AgentEvent = { type: 'outcome', conversation, ok: false, transient: true, detail: failure.message };
  return wasCut(failure) ? [outcome, abortedRequest(conversation)] : [outcome];
}

export function wasCut({ evidence }: Failure): boolean {
  return CUT_STREAM.test(evidence);
}

export function abortedRequest(conversation: string | undefined): AgentEvent {
  return { type: 'gap', conversation, reason: 'Codex reports no usage for a request that was cut short' };
}
