import { isModelAction } from '../../../protocol/actions.js';
import type { SteeringHost } from '../../../protocol/bridge.js';
import type { Decision } from '../../../protocol/decision.js';
import type { Conversation } from './conversation.js';

type Cause = 'model_unavailable' | 'conversation_rejected';

export interface Recovery {
  model: string;
  /** Absent when the conversation only goes back to the model that it had before a switch. */
  decision?: Decision;
}

/** Gemini CLI has exited on an error. If another model would help, this says which. */
export async function recover(
  host: SteeringHost,
  main: Conversation,
  cause: Cause,
  detail: string,
): Promise<Recovery | undefined> {
  const followsSwitch = main.choice.unconfirmed !== undefined && main.models.size > 0;
  abandonModel(host, main, cause, detail);

  const decision = await main.decide({ point: 'step' });
  if (decision.action === 'STOP') return undefined;
  if (isModelAction(decision.action) && decision.resource) return { model: decision.resource, decision };
  const before = followsSwitch ? (main.choice.model ?? [...main.models].at(-1)) : undefined;
  return before === undefined ? undefined : { model: before };
}

export function abandonModel(host: SteeringHost, conversation: Conversation, cause: Cause, detail: string): void {
  const { choice, request } = conversation;
  const problem = cause === 'model_unavailable' ? 'is unavailable' : 'rejected the conversation';
  host.warn(`${request?.model ?? 'The model'} ${problem}: ${detail}`);
  conversation.emit({ type: 'outcome', ok: false, cause, decision: choice.unconfirmed?.id, detail });
  choice.failed(detail);
  conversation.request = undefined;
}
