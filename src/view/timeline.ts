import { isModelAction } from '../../protocol/actions.js';
import type { Decision } from '../../protocol/decision.js';
import type { ReceiptStatus } from '../../protocol/events.js';
import type { MadeDecision } from '../controller/advance.js';
import type { Logged } from '../controller/log.js';
import { recall } from '../controller/recent.js';
import type { State } from '../controller/state.js';
import type { Entry } from '../supervisor/loop/observer.js';

const KEPT = 40;

export interface Step {
  kind: 'step';
  number: number;
  call: Logged<'tool'>;
  result?: Logged<'tool_result'>;
  model: string | undefined;
  isDelegated: boolean;
  /** The decision that followed, if it changed nothing. */
  routine?: Decision;
}

export interface Turn {
  kind: 'decision';
  seq: number;
  decision: Decision;
  /** `enforced` is a stop that aac carries out itself. */
  status: ReceiptStatus | 'enforced';
  detail?: string;
}

export interface Remark {
  kind: 'message' | 'failure';
  text: string;
}

export type Moment = Step | Turn | Remark;

/** The last moments of a run. It is fed on the hot path, so it keeps references and formats nothing. */
export class Timeline {
  readonly moments: Moment[] = [];
  /** How many there have been in all. */
  count = 0;
  /** The main conversation's last message, whole. */
  answer?: string;
  /** The loop that the agent is in, from the first decision that answered it. */
  loop?: { labels: readonly string[]; repeats: number; turn: Turn };
  #lastTurn?: Turn;

  take({ event, source, made, receipt, stop }: Entry, state: State): void {
    const isMain = event.conversation === undefined || event.conversation === state.mainId;
    if (event.type === 'tool') this.#addStep(event, state, isMain);
    else if (event.type === 'tool_result') this.#addResult(event);
    else if (event.type === 'message' && event.text !== '') {
      this.#add({ kind: 'message', text: event.text });
      if (isMain) this.answer = source?.type === 'message' ? source.text : event.text;
    } else if (event.type === 'outcome' && !event.ok) {
      this.#add({ kind: 'failure', text: event.detail ?? (event.transient ? 'the provider failed' : 'failed') });
    }
    if (made) this.#addDecision(made, stop !== undefined);
    const turn = receipt && this.moments.findLast((m): m is Turn => m.kind === 'decision' && m.seq === receipt.seq);
    if (turn && turn.status !== 'enforced') Object.assign(turn, { status: receipt.status, detail: receipt.detail });
  }

  #addStep(call: Logged<'tool'>, state: State, isMain: boolean): void {
    const conversation = isMain ? state.main : recall(state.others, call.conversation ?? '');
    const chosen = conversation?.lastDecision;
    const needsNoModel = chosen?.resource === call.name && !isModelAction(chosen.action);
    const model = needsNoModel ? undefined : (conversation?.model ?? state.config.default_model);
    this.#add({ kind: 'step', number: state.toolCalls, call, model, isDelegated: (conversation?.depth ?? 0) > 0 });
  }

  #addResult(result: Logged<'tool_result'>): void {
    const step = this.moments.findLast(
      (m): m is Step => m.kind === 'step' && m.call.id === result.id && m.call.conversation === result.conversation,
    );
    if (step) step.result = result;
  }

  #addDecision({ decision, seq, input }: MadeDecision, isEnforced: boolean): void {
    const loop = input?.situation.loop;
    if (input && loop === undefined && decision.action !== 'DONE') this.loop = undefined;
    if (loop && this.loop) this.loop.repeats = loop.repeats;
    if (!isEnforced && this.#changesNothing(decision)) {
      const step = this.moments.findLast((moment) => moment.kind === 'step');
      if (step) step.routine = decision;
      return;
    }
    const turn: Turn = { kind: 'decision', seq, decision, status: isEnforced ? 'enforced' : 'advisory' };
    if (loop && decision.reason.includes('loop')) this.loop = { labels: loop.labels, repeats: loop.repeats, turn };
    this.#lastTurn = turn;
    this.#add(turn);
  }

  #changesNothing({ action, resource, message }: Decision): boolean {
    if (action === 'CONTINUE') return true;
    if (message !== undefined) return false;
    const last = this.#lastTurn?.decision;
    const goesOn = isModelAction(action) || action === 'STOP' || action === 'FALLBACK_TO_HARNESS';
    return goesOn && last?.action === action && last.resource === resource;
  }

  #add(moment: Moment): void {
    this.count += 1;
    if (this.moments.push(moment) > 2 * KEPT) this.moments.splice(0, KEPT);
  }
}
