import type { Decision } from './decision.js';

/** No opinion: the harness does what it would have done without aac. */
export function fallbackDecision(id: Decision['id'], reason: string): Decision {
  return {
    id,
    action: 'FALLBACK_TO_HARNESS',
    confidence: 0,
    expected_cost: 0,
    cost_unit: 'weight',
    expected_success: 0,
    reason,
    fallback: true,
  };
}
