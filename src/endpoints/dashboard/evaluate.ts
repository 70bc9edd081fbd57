import * as z from 'zod';
import { agentEventSchema } from '../../../protocol/any-event.js';
import { modelSchema, subagentSchema, toolSchema } from '../../../protocol/capabilities.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { oneDecision } from '../../runs/one-decision.js';
import { parseOrExplain } from '../../settings/explain-issue.js';
import { messageOf } from '../../system/setup-error.js';
import { HttpError, type ServerContext } from '../server/route.js';

/** It runs on the thread that answers hooks. */
const MAX_EVENTS = 1000;

const stateSchema = z.lazy(() =>
  z.strictObject({
    goal: z.string().optional(),
    models: z.array(modelSchema()).optional(),
    tools: z.array(toolSchema()).optional(),
    subagents: z.array(subagentSchema()).optional(),
    events: z.array(agentEventSchema).max(MAX_EVENTS).default([]),
    needs: z.string().optional(),
  }),
);

/** What an agent in this state would be told, under the server's settings. Nothing is stored. */
export async function evaluate(server: ServerContext, body: unknown): Promise<ReturnType<typeof oneDecision>> {
  const { goal, events, needs, ...offered } = readState(body);
  const opening: AgentEvent[] = [{ type: 'hello', ...offered }];
  if (goal !== undefined) opening.push({ type: 'goal', text: goal });
  return oneDecision(await server.runContext(), [...opening, ...events], { needs });
}

function readState(body: unknown): z.output<typeof stateSchema> {
  try {
    return parseOrExplain(stateSchema, body, 'the state');
  } catch (error) {
    throw new HttpError(400, messageOf(error));
  }
}
