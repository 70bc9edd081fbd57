import type { AgentEvent } from '../../protocol/events.js';
import { asObject, valueAt } from '../../protocol/json.js';
import type { LogReader, SavedLog } from '../../protocol/logs.js';
import { CopilotDecoder } from './decoder.js';

/** A log is read whole, because what an older version's total means depends on the totals before it. */
export const logReader: LogReader = {
  claims: ({ head }) => asObject(head)?.type === 'session.start' && typeof sessionOf(head) === 'string',
  sessions: (log) => [{ id: String(sessionOf(log.head)), events: () => eventsOf(log) }],
};

function sessionOf(head: unknown): unknown {
  return valueAt(head, ['data', 'sessionId']);
}

function* eventsOf(log: SavedLog): Generator<AgentEvent> {
  const events: AgentEvent[] = [];
  const decoder = new CopilotDecoder((event) => void events.push(event));
  for (const line of log.lines()) {
    decoder.decode(line);
    yield* events.splice(0);
  }
  decoder.finish();
  yield* events;
}
