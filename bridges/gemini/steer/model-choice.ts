import type { Decision } from '../../../protocol/decision.js';
import type { ReceiptStatus } from '../../../protocol/events.js';
import { parseRung } from '../../../protocol/rungs.js';

type Receipt = (decision: Decision, status: ReceiptStatus, detail?: string) => void;

/** The model that aac has put a conversation on. A hook changes one request only, so each request asks again. */
export class ModelChoice {
  private confirmedRung: string | undefined;
  private pending: { decision: Decision; rung: string } | undefined;
  /** What Gemini CLI would have used for the latest request. */
  private harnessModel: string | undefined;
  private lastReplyModel: string | undefined;

  constructor(private readonly receipt: Receipt) {}

  /** `undefined` leaves the choice to Gemini CLI. */
  get model(): string | undefined {
    const rung = this.pending?.rung ?? this.confirmedRung;
    return rung && parseRung(rung).model;
  }

  /** The switch that no reply has confirmed yet. */
  get unconfirmed(): Decision | undefined {
    return this.pending?.decision;
  }

  choose(decision: Decision, rung: string): void {
    if (this.pending) this.receipt(this.pending.decision, 'advisory', 'A later decision took its place');
    this.pending = { decision, rung };
  }

  modelFor(harnessModel: string | undefined): string | undefined {
    this.harnessModel = harnessModel;
    return this.model ?? harnessModel;
  }

  replied(model: string | undefined): void {
    if (model === undefined) return;
    const { pending } = this;
    if (pending && this.tookEffect(pending.rung, model)) {
      this.receipt(pending.decision, 'applied');
      this.confirmedRung = pending.rung;
      this.pending = undefined;
    } else if (pending) this.failed(`Gemini CLI stayed on ${model}`);
    this.lastReplyModel = model;
  }

  /** The model cannot be used: go back to the one before it, or else to Gemini CLI's own choice. */
  failed(detail: string): void {
    if (this.pending) this.receipt(this.pending.decision, 'refused', detail);
    else this.confirmedRung = undefined;
    this.pending = undefined;
  }

  /** Gemini CLI resolves short and superseded names, so a reply need not bear the name that was asked for. */
  private tookEffect(rung: string, model: string): boolean {
    if (rung === model || rung === this.confirmedRung) return true;
    if (model === this.lastReplyModel) return false;
    return model !== this.harnessModel || familyOf(rung) === familyOf(model);
  }
}

function familyOf(id: string): string {
  return /flash-lite|flash|pro/.exec(id)?.[0] ?? parseRung(id).model;
}
