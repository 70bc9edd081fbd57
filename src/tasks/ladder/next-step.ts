import { isModelAction } from '../../../protocol/actions.js';
import type { MadeDecision } from '../../controller/advance.js';
import { rungsOf } from '../../controller/rules/routing.js';

/** A policy may ask for retries without end. */
const MAX_RETRIES = 3;

/** How far a task has come. */
export interface Standing {
  tried: ReadonlySet<string>;
  /** The last attempt failed, and is worth a repair note. */
  mayRepair?: boolean;
  /** Set when the last attempt met a provider's error: how often it has been retried. */
  retries?: number;
}

export type Step = { kind: 'start'; rung: string } | { kind: 'repair' | 'retry' };

/**
 * What a decision comes to, for a real task and a simulated one alike. A policy with no opinion leaves the ladder to be
 * climbed in order, and one that names a rung which has failed ends the task.
 */
export function nextStep({ decision, input }: MadeDecision, { tried, mayRepair, retries }: Standing): Step | undefined {
  if (input === undefined || decision.action === 'STOP' || decision.action === 'DONE') return undefined;
  const open = rungsOf(input).flatMap(({ resource, blocked }) =>
    resource === undefined || tried.has(resource) || blocked === 'not_permitted' ? [] : resource,
  );
  const named = isModelAction(decision.action) ? decision.resource : undefined;
  if (named !== undefined && open.includes(named)) return { kind: 'start', rung: named };
  if (mayRepair) return { kind: 'repair' };
  if (retries !== undefined) return decision.fallback || retries >= MAX_RETRIES ? undefined : { kind: 'retry' };
  const [rung] = open;
  return named === undefined && rung !== undefined ? { kind: 'start', rung } : undefined;
}
