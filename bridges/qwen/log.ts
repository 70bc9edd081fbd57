import type { AgentEvent, EventOf } from '../../protocol/events.js';
import { asCount, asObject, asObjects, asString, asTime, type JsonObject, valueAt } from '../../protocol/json.js';
import type { LogReader, SavedLog } from '../../protocol/logs.js';
import { isOlderLog, recordsOfOlderLog } from './older-log.js';
import { steadyOutput, tokensOf, toolCall } from './stream.js';

/** Stands for the requests that Qwen Code makes for itself, such as a compaction. */
const SIDE_CALLS = 'side calls';

export const logReader: LogReader = {
  claims({ head }) {
    const record = asObject(head) ?? {};
    // Claude Code's records have the same envelope.
    const isOwn = Array.isArray(asObject(record.message)?.parts) || 'systemPayload' in record;
    return ((isOwn && 'uuid' in record) || isOlderLog(record)) && typeof record.sessionId === 'string';
  },
  sessions: (log) => [{ id: String(asObject(log.head)?.sessionId), events: () => eventsOf(log) }],
};

/** A reply has its usage. Telemetry repeats that, and alone has side calls and, in this file, sub-agents. */
function* eventsOf(log: SavedLog): Generator<AgentEvent> {
  const head = asObject(log.head) ?? {};
  const { cwd, sessionId, agentId } = head;
  const records = (): Iterable<JsonObject> => (isOlderLog(head) ? recordsOfOlderLog(head) : log.lines());
  const account = String(sessionId);
  const agent = asString(agentId);
  yield { type: 'conversation', cwd: asString(cwd) };
  if (agent) yield { type: 'conversation', conversation: agent, parent: account };
  const replies = new Set<string | undefined>();
  const nameReply = requestNamer();
  for (const record of records()) replies.add(nameReply(replyUsage(record))?.request);
  const [nameReplyAgain, nameTelemetry] = [requestNamer(), requestNamer()];
  for (const record of records()) {
    const ts = asTime(record.timestamp);
    const telemetry = asObject(valueAt(record, ['systemPayload', 'uiEvent'])) ?? {};
    const reply = nameReplyAgain(replyUsage(record));
    const call = nameTelemetry(telemetryUsage(telemetry));
    if (reply) yield { ...reply, ts, conversation: agent, account };
    if (call && !replies.has(call.request)) {
      const conversation = asString(telemetry.subagent_id ?? telemetry.subagent_name) ?? SIDE_CALLS;
      yield { ...call, ts, conversation, account };
    }
    for (const event of contentOf(record)) yield { ...event, ts, conversation: agent };
  }
}

/** The reports of one request share no ID, so it is named by its counts and by how often they came before. */
function requestNamer(): (usage: EventOf<'usage'> | undefined) => EventOf<'usage'> | undefined {
  const seen = new Map<string, number>();
  return (usage) => {
    if (usage === undefined) return undefined;
    const counts = `${usage.input}:${usage.cache_read}:${usage.output}`;
    seen.set(counts, (seen.get(counts) ?? 0) + 1);
    return { ...usage, request: `${counts}:${seen.get(counts)}` };
  };
}

function replyUsage({ usageMetadata, model }: JsonObject): EventOf<'usage'> | undefined {
  const counts = asObject(usageMetadata) ?? {};
  return telemetryUsage({
    model,
    input_token_count: counts.promptTokenCount,
    cached_content_token_count: counts.cachedContentTokenCount,
    output_token_count: counts.candidatesTokenCount,
    thoughts_token_count: counts.thoughtsTokenCount,
    total_token_count: counts.totalTokenCount,
  });
}

function telemetryUsage(event: JsonObject): EventOf<'usage'> | undefined {
  const tokens = tokensOf({
    input_tokens: event.input_token_count,
    cache_read_input_tokens: event.cached_content_token_count,
    output_tokens: event.output_token_count,
    total_tokens: event.total_token_count,
  });
  if (tokens === undefined) return undefined;
  const reasoning = Math.min(tokens.output, asCount(event.thoughts_token_count));
  return { type: 'usage', model: asString(event.model), ...tokens, reasoning };
}

function* contentOf(record: JsonObject): Generator<AgentEvent> {
  const parts = asObjects(asObject(record.message)?.parts);
  const text = parts.map((part) => (part.thought ? '' : (asString(part.text) ?? ''))).join('');
  if (text !== '' && record.type === 'assistant') yield { type: 'message', text };
  if (text !== '' && record.type === 'user' && record.subtype === undefined) yield { type: 'goal', text };
  for (const part of parts) {
    const [call, result] = [asObject(part.functionCall), asObject(part.functionResponse)];
    if (call) yield toolCall({ ...call, input: call.args });
    if (result === undefined) continue;
    const { error, output } = asObject(result.response) ?? {};
    yield {
      type: 'tool_result',
      id: asString(result.id),
      ok: error === undefined,
      output: steadyOutput(error ?? output),
    };
  }
}
