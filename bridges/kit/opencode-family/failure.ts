import type { EventOf } from '../../../protocol/events.js';
import { asAmount, asObject, asString } from '../../../protocol/json.js';
import { classifyFailure, outcomeOf } from '../failure.js';
import type { Fork } from './fork.js';

/** After an overflow, OpenCode compacts the conversation and goes on. */
const NO_FAILURE = ['MessageAbortedError', 'ContextOverflowError'];

export interface Failure {
  detail: string;
  outcome?: EventOf<'outcome'>;
}

export function denied({ title }: Fork): EventOf<'end'> {
  return { type: 'end', ok: false, error: `${title}'s permissions refused a tool call` };
}

/** Reads a `{name, data}` error. Kilo also ends a run with a bare text, which is about the run and not a request. */
export function readFailure(error: unknown, isAfterSwitch = false): Failure {
  if (typeof error === 'string') return { detail: error };
  const code = asString(asObject(error)?.name);
  const data = asObject(asObject(error)?.data);
  const detail = asString(data?.message) ?? code ?? 'Unknown error';
  if (NO_FAILURE.includes(code ?? '')) return { detail };
  const { kind } = classifyFailure({ detail, code, status: asAmount(data?.statusCode) }, [[/ProviderAuth/, 'login']]);
  const isRetryable = kind === 'other' && data?.isRetryable === true;
  return { detail, outcome: outcomeOf({ detail, kind: isRetryable ? 'transient' : kind }, isAfterSwitch) };
}
