import { isModelAction } from '../../../protocol/actions.js';
import type { Decision } from '../../../protocol/decision.js';
import type { ReceiptStatus } from '../../../protocol/events.js';
import { parseRung } from '../../../protocol/rungs.js';
import type { Emit } from '../decoder.js';

export type Switch = Decision & { resource: string };

export function isSwitch(decision: Decision): decision is Switch {
  return isModelAction(decision.action) && decision.resource !== undefined;
}

/** One thread's decisions on their way to Codex. Each gets its receipt only when Codex shows that it took effect. */
export class Orders {
  /** The rung that aac has put the thread on. */
  rung: string | undefined;
  /** A switch that waits for a point at which the turn can be started again. */
  wanted: Switch | undefined;
  private unconfirmed: Switch | undefined;
  private unsent: Decision[] = [];
  private sent: Decision[] = [];
  private stop: Decision | undefined;

  constructor(private readonly emit: Emit) {}

  get isSwitching(): boolean {
    return this.wanted !== undefined || this.unconfirmed !== undefined;
  }

  addMessage(decision: Decision): void {
    if (decision.message) this.unsent.push(decision);
  }

  /** The text that the model has not been given yet. */
  takeMessages(): string | undefined {
    const text = this.unsent.map(({ message }) => message).join('\n\n');
    this.sent.push(...this.unsent.splice(0).filter((decision) => !isSwitch(decision)));
    return text || undefined;
  }

  switchMade(decision: Switch): void {
    this.wanted = undefined;
    this.unconfirmed = decision;
    this.rung = decision.resource;
  }

  stopAsked(decision: Decision): void {
    this.stop ??= decision;
  }

  /** Codex is about to ask this model. */
  confirmModel(model: string | undefined): void {
    const decision = this.unconfirmed;
    if (!decision) return;
    this.unconfirmed = undefined;
    if (parseRung(decision.resource).model === model) this.receipt(decision, 'applied');
    else this.refuseSwitch(decision, `Codex went on with ${model}`);
  }

  confirmMessages(): void {
    for (const decision of this.sent.splice(0)) this.receipt(decision, 'applied');
  }

  endTurn(): void {
    for (const decision of [...this.unsent.splice(0), ...this.sent.splice(0)]) {
      if (!isSwitch(decision)) this.receipt(decision, 'refused', 'The turn ended first');
    }
    if (this.unconfirmed) this.refuseSwitch(this.unconfirmed, 'Codex made no request on it');
    if (this.stop) this.receipt(this.stop, 'applied');
    this.wanted = this.unconfirmed = this.stop = undefined;
  }

  receipt({ id, conversation }: Decision, status: ReceiptStatus, detail?: string): void {
    this.emit({ type: 'receipt', conversation, decision: id, status, detail });
  }

  private refuseSwitch(decision: Switch, detail: string): void {
    this.rung = undefined;
    this.receipt(decision, 'refused', detail);
  }
}
