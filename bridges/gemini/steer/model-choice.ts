import type { Decision } from '../../../protocol/decision.js';
import type { ReceiptStatus } from '../../../protocol/events.js';
import { parseRung } from '../../../protocol/rungs.js';

type Receipt = (decision: Decision, status: ReceiptStatus, detail?: string) => void;

/** The model that aac has put a conversation on. A hook changes one request only, so each request asks again. */
export class ModelChoice {
  private confirmed: string | undefined;
  private pending: { decision: Decision; model: string } | undefined;
  /** What Gemini CLI would have used for the latest request. */
  private harnessModel: string | undefined;

  constructor(private readonly receipt: Receipt) {}

  /** `undefined` leaves the choice to Gemini CLI. */
  get model(): string | undefined {
    return this.pending?.model ?? this.confirmed;
  }

  /** The switch that no reply has confirmed yet. */
  get unconfirmed(): Decision | undefined {
    return this.pending?.decision;
  }

  choose(decision: Decision, rung: string): void {
    if (this.pending) this.receipt(this.pending.decision, 'advisory', 'A later decision took its place');
    this.pending = { decision, model: parseRung(rung).model };
  }

  modelFor(harnessModel: string | undefined): string | undefined {
    this.harnessModel = harnessModel;
    return this.model ?? harnessModel;
  }

  replied(model: string | undefined): void {
    if (this.pending === undefined || model === undefined) return;
    // Gemini CLI resolves short and superseded names, so a reply need not bear the name that was asked for.
    const wanted = this.pending.model;
    const isIgnored = model === this.harnessModel && model !== wanted && !isAliasOf(wanted, model);
    if (isIgnored) this.failed(`Gemini CLI stayed on ${model}`);
    else {
      this.receipt(this.pending.decision, 'applied');
      this.confirmed = wanted;
      this.pending = undefined;
    }
  }

  /** The model cannot be used: go back to the one before it, or else to Gemini CLI's own choice. */
  failed(detail: string): void {
    if (this.pending) this.receipt(this.pending.decision, 'refused', detail);
    else this.confirmed = undefined;
    this.pending = undefined;
  }
}

/** `flash` and `gemini-3.5-flash` both stand for the newest Flash that the account has. */
function isAliasOf(name: string, model: string): boolean {
  const family = (id: string): string | undefined => /flash-lite|flash|pro/.exec(id)?.[0];
  return family(name) !== undefined && family(name) === family(model);
}
