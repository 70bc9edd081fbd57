import { isModelAction } from '../../protocol/actions.js';
import type { Lever } from '../../protocol/capabilities.js';
import type { Decision } from '../../protocol/decision.js';
import type { ReceiptStatus } from '../../protocol/events.js';

type Receipt = (status: ReceiptStatus, detail?: string) => void;

/** The lever that carries out a decision, or `undefined` for one that only means "go on". */
export function leverOf({ action, resource, message }: Decision): Lever | undefined {
  if (action === 'STOP') return 'stop';
  if (action === 'COMPACT') return 'compact';
  if (isModelAction(action) && resource !== undefined) return 'switch';
  return message ? 'nudge' : undefined;
}

/** A decision on its way into a harness. It waits, is sent, and is settled by one receipt. */
export class Order {
  stage: 'waiting' | 'sent' | 'settled' = 'waiting';

  constructor(
    readonly lever: Lever,
    readonly decision: Decision,
    /** Absent for the message that goes along with another order, whose receipt it shares. */
    private readonly receipt?: Receipt,
  ) {}

  /** What the decision names, such as the rung of a switch. */
  get resource(): string {
    return this.decision.resource ?? '';
  }

  settle(status: ReceiptStatus, detail?: string): void {
    if (this.stage !== 'settled') this.receipt?.(status, detail);
    this.stage = 'settled';
  }
}
