import type { AgentEvent } from '../../../../protocol/events.js';
import { asObject, asObjects, asString, asTime, type JsonObject, valueAt } from '../../../../protocol/json.js';
import type { Fork } from '../fork.js';
import { stepUsage } from '../parts.js';
import { StepLog } from '../step-log.js';

/** A session has this title until a request, or its user, has given it another. */
const UNTITLED = /^New session - /;

/** The events of a session in the shape of `opencode export`: its `info`, and messages of `info` and `parts`. */
export function* sessionEvents(fork: Fork, session: JsonObject, messages: Iterable<JsonObject>): Generator<AgentEvent> {
  const begun = timeOf(session, 'created');
  const events: AgentEvent[] = [];
  const steps = new StepLog(fork, (event) => void events.push(event));
  let cwd = asString(session.directory);
  yield { type: 'conversation', ts: begun, parent: asString(session.parentID), cwd };
  if (!session.parentID && typeof session.title === 'string' && !UNTITLED.test(session.title))
    yield { type: 'gap', reason: `${fork.title} does not log the request that titles a conversation` };
  for (const message of messages) {
    const [info, parts] = [asObject(message.info) ?? {}, asObjects(message.parts)];
    const created = timeOf(info, 'created');
    // A fork begins with copies of its origin's messages, under new IDs and with their first times.
    if (created !== undefined && begun !== undefined && created < begun) continue;
    if (cwd === undefined) {
      cwd = asString(valueAt(info, ['path', 'cwd']));
      events.push({ type: 'conversation', cwd });
    }
    if (info.role === 'assistant') readReply(info, parts, steps);
    else if (info.role === 'user') {
      const texts = parts.filter((part) => part.type === 'text' && part.synthetic !== true);
      events.push({ type: 'goal', text: texts.map((part) => asString(part.text) ?? '').join('\n') });
    }
    const ts = timeOf(info, 'completed') ?? created;
    for (const event of events.splice(0)) yield Object.assign(event, { ts });
  }
}

/** A step's part has the ID that a live run knows its request by. A message has only its last step's tokens. */
function readReply(info: JsonObject, parts: JsonObject[], steps: StepLog): void {
  const whole = { type: 'step-finish', id: info.id, tokens: info.tokens, cost: info.cost };
  const hasSteps = parts.some((part) => part.type === 'step-finish' && stepUsage(part));
  const isWhole = !hasSteps && stepUsage(whole) !== undefined;
  steps.model =
    typeof info.modelID === 'string' ? [info.providerID, info.modelID].filter(Boolean).join('/') : undefined;
  for (const part of isWhole ? [...parts.filter(({ type }) => !String(type).startsWith('step-')), whole] : parts)
    steps.read(part);
  steps.abandon();
}

export function timeOf(info: JsonObject, moment: 'created' | 'completed'): number | undefined {
  return asTime(asObject(info.time)?.[moment]);
}
