import type { EventOf } from '../../protocol/events.js';
import { asAmount, asObject, asString } from '../../protocol/json.js';

export const DENIED = "OpenCode's permissions refused a tool call";

const UNAVAILABLE = /model.{0,80}(not[ _]found|does not exist|not (available|supported))|(unknown|invalid) model/i;
const NETWORK = /rate.?limit|overloaded|timed? ?out|ECONNRESET|ECONNREFUSED|unable to connect|fetch failed/i;

export interface Failure {
  detail: string;
  /** `invalid`: the provider refused what was sent. `overflow`: OpenCode compacts the conversation and goes on. */
  kind: 'aborted' | 'transient' | 'unavailable' | 'invalid' | 'overflow' | 'other';
}

/** Reads OpenCode's `{name, data}` error. */
export function readFailure(error: unknown): Failure {
  const name = asString(asObject(error)?.name);
  const data = asObject(asObject(error)?.data);
  const detail = asString(data?.message) ?? name ?? 'Unknown error';
  const status = asAmount(data?.statusCode) ?? 0;
  if (name === 'MessageAbortedError') return { detail, kind: 'aborted' };
  if (name === 'ContextOverflowError') return { detail, kind: 'overflow' };
  if (status === 408 || status === 429 || status >= 500) return { detail, kind: 'transient' };
  if (status === 404 || name === 'ProviderModelNotFoundError' || UNAVAILABLE.test(detail)) {
    return { detail, kind: 'unavailable' };
  }
  if (status === 400 || status === 422) return { detail, kind: 'invalid' };
  // A missing or refused login is not the model's failure either.
  const isLogin = status === 401 || status === 402 || status === 403 || name === 'ProviderAuthError';
  return { detail, kind: isLogin || data?.isRetryable === true || NETWORK.test(detail) ? 'transient' : 'other' };
}

/** A model that refuses the first request after a switch has rejected the conversation. */
export function outcomeOf({ kind, detail }: Failure, isAfterSwitch = false): EventOf<'outcome'> | undefined {
  if (kind === 'aborted' || kind === 'overflow') return undefined;
  const outcome = { type: 'outcome', ok: false, transient: kind === 'transient', detail } as const;
  if (kind === 'unavailable') return { ...outcome, cause: 'model_unavailable' };
  return kind === 'invalid' && isAfterSwitch ? { ...outcome, cause: 'conversation_rejected' } : outcome;
}
