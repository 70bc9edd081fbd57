import type { Attributes } from '@opentelemetry/api';
import { providerOf } from '../../../bridges/kit/providers.js';
import type { Summary } from '../../../protocol/summary.js';
import type { Tokens } from '../../../protocol/tokens.js';
import type { MadeDecision } from '../../controller/advance.js';
import { type Charge, UNNAMED_MODEL } from '../../controller/meter.js';

export function chatAttributes({ model, request, account, tokens, usd, basis, remainder }: Charge): Attributes {
  return {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': providerOf(model),
    'gen_ai.request.model': model === UNNAMED_MODEL ? undefined : model,
    'gen_ai.response.id': remainder ? undefined : request,
    'gen_ai.conversation.id': account || undefined,
    ...usageAttributes(tokens),
    'aac.cost.usd': usd ?? undefined,
    'aac.cost.basis': basis,
    'aac.usage.from_total': remainder || undefined,
  };
}

export function summaryAttributes(summary: Summary): Attributes {
  const { tokens, cost, decisions, overhead, models } = summary;
  return {
    'gen_ai.provider.name': providerOf(models[0] ?? ''),
    'gen_ai.request.model': models.length === 1 && models[0] !== UNNAMED_MODEL ? models[0] : undefined,
    'gen_ai.conversation.id': summary.conversation ?? undefined,
    ...(models.length > 0 ? usageAttributes(tokens) : {}),
    'error.type': summary.status === 'completed' ? undefined : (summary.stop_reason ?? summary.status),
    'aac.bridge': summary.bridge,
    'aac.status': summary.status,
    'aac.stop_reason': summary.stop_reason ?? undefined,
    'aac.exit_code': summary.exit_code ?? undefined,
    'aac.steps': summary.steps,
    'aac.tool_calls': summary.tool_calls,
    'aac.usage.complete': tokens.complete,
    'aac.cost.usd': cost.usd ?? undefined,
    'aac.cost.basis': cost.basis,
    'aac.decisions.total': decisions.total,
    'aac.decisions.applied': decisions.applied,
    'aac.overhead.ms': overhead.total_ms,
    'aac.overhead.usd': overhead.usd,
  };
}

/** Without the decision's message, which can quote a command. */
export function decisionAttributes({ seq, decision }: MadeDecision, latencyMs: number): Attributes {
  return {
    'aac.decision.seq': seq,
    'aac.decision.action': decision.action,
    'aac.decision.resource': decision.resource,
    'aac.decision.reason': decision.reason,
    'aac.decision.confidence': decision.confidence,
    'aac.decision.expected_cost': decision.expected_cost,
    'aac.decision.cost_unit': decision.cost_unit,
    'aac.decision.fallback': decision.fallback,
    'aac.decision.latency_ms': latencyMs,
  };
}

/** Our buckets are disjoint, while the conventions' input includes what is read from the cache or written to it. */
function usageAttributes(tokens: Omit<Tokens, 'cache_write_1h'>): Attributes {
  return {
    'gen_ai.usage.input_tokens': tokens.input + tokens.cache_read + tokens.cache_write,
    'gen_ai.usage.cache_read.input_tokens': tokens.cache_read,
    'gen_ai.usage.cache_creation.input_tokens': tokens.cache_write,
    'gen_ai.usage.output_tokens': tokens.output,
    'gen_ai.usage.reasoning.output_tokens': tokens.reasoning,
  };
}
