import type { EventOf } from '../../protocol/events.js';

export type FailureKind =
  'quota' | 'model_unavailable' | 'conversation_rejected' | 'transient' | 'bad_request' | 'login' | 'other';

export interface Failure {
  kind: FailureKind;
  detail: string;
}

/** What a harness tells of a request that failed. */
export interface FailureReport {
  detail: string;
  /** The provider's HTTP status. Default: the one that the text names. */
  status?: number;
  /** The error's name or code, and whatever else only serves to classify it. */
  code?: string;
}

/** A harness's own wording. The first pattern that matches wins, and over the rules that all providers share. */
export type FailureWords = readonly (readonly [RegExp, FailureKind])[];

const EVIDENCE_LENGTH = 2000;
const STATUS = /\b(?:API Error|status|HTTP):? \(?([45]\d\d)\b/i;
const UNAVAILABLE =
  /model_?not_?found|\bmodels?\b.{0,100}(not[ _]found|does not exist|not (available|supported)|do not have access)|(unknown|invalid) model/i;
const TRANSIENT =
  /rate.?limit|overloaded|high demand|(internal|server)[ _]?(error|server)|timed? ?out|ECONNRE(SET|FUSED)|fetch failed|connection.?(error|failed)|unable to connect/i;

/** Names a provider's failure. */
export function classifyFailure({ detail, status, code = '' }: FailureReport, own: FailureWords = []): Failure {
  const evidence = `${detail.slice(0, EVIDENCE_LENGTH)} ${code}`;
  const worded = own.find(([pattern]) => pattern.test(evidence))?.[1];
  return { detail, kind: worded ?? sharedKind(status ?? Number(STATUS.exec(evidence)?.[1]), evidence) };
}

/** The verdict on a failure. A model that refuses its first request after a switch has rejected the conversation. */
export function outcomeOf({ kind, detail }: Failure, isAfterSwitch = false): EventOf<'outcome'> {
  // A refused login says nothing against the model either.
  const outcome = { type: 'outcome', ok: false, transient: kind === 'transient' || kind === 'login', detail } as const;
  if (kind === 'model_unavailable' || kind === 'conversation_rejected') return { ...outcome, cause: kind };
  return kind === 'bad_request' && isAfterSwitch ? { ...outcome, cause: 'conversation_rejected' } : outcome;
}

/** The event for a failure that waiting or another model can mend. Any other only fails its turn. */
export function failureEvent(failure: Failure, isAfterSwitch = false): EventOf<'outcome' | 'quota'> | undefined {
  if (failure.kind === 'quota') return { type: 'quota', exhausted: true };
  const outcome = outcomeOf(failure, isAfterSwitch);
  return failure.kind === 'transient' || outcome.cause ? outcome : undefined;
}

/** The same for a harness whose exit code hides its errors: there, no request that failed is the model's poor work. */
export function providerFault(failure: Failure, isAfterSwitch = false): EventOf<'outcome' | 'quota'> {
  return failureEvent(failure, isAfterSwitch) ?? retried(failure.detail);
}

/** The harness will try the request again by itself. */
export function retried(detail: string | undefined): EventOf<'outcome'> {
  return { type: 'outcome', ok: false, transient: true, detail };
}

/** Whether another model could go on where this one failed. */
export function blamesModel(event: EventOf<'outcome' | 'quota'> | undefined): boolean {
  return event?.type === 'outcome' && event.cause !== undefined;
}

function sharedKind(status: number, evidence: string): FailureKind {
  if ([408, 409, 429].includes(status) || status >= 500) return 'transient';
  if (status === 404 || UNAVAILABLE.test(evidence)) return 'model_unavailable';
  if ([400, 413, 422].includes(status)) return 'bad_request';
  if ([401, 402, 403].includes(status)) return 'login';
  return TRANSIENT.test(evidence) ? 'transient' : 'other';
}
