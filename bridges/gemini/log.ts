import { basename, dirname, join } from 'node:path';
import type { AgentEvent } from '../../protocol/events.js';
import { asObject, asObjects, asString, asTime, type JsonObject } from '../../protocol/json.js';
import type { LogReader, SavedLog } from '../../protocol/logs.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { promptOf, TranscriptReader } from './steer/transcript.js';

const SUBAGENT_GAP = "A sub-agent's requests are in a log of their own";

/** A session is one JSON document in older versions, and a line for each change in newer ones. */
export const logReader: LogReader = {
  claims({ head }) {
    const { sessionId, projectHash, messages } = asObject(head) ?? {};
    // A fork of Gemini CLI writes the same document, with its own name on the replies.
    const isOfFork = asObjects(messages).some(({ type, model }) => model !== undefined && type !== 'gemini');
    return typeof sessionId === 'string' && typeof projectHash === 'string' && !isOfFork;
  },
  sessions: (log) => [{ id: String(asObject(log.head)?.sessionId), events: () => eventsOf(log) }],
};

function* eventsOf(log: SavedLog): Generator<AgentEvent> {
  const header = asObject(log.head) ?? {};
  const folder = dirname(log.path);
  // A sub-agent's log is in a folder with the name of its session.
  const parent = header.kind === 'subagent' && basename(folder) !== 'chats' ? basename(folder) : undefined;
  const marker = join(folder, parent ? '../..' : '..', '.project_root');
  const cwd = readHarnessSettings(marker, (text) => text.trim());
  if (parent) yield { type: 'conversation', conversation: parent, cwd };
  yield { type: 'conversation', ts: asTime(header.startTime), parent, cwd };
  const transcript = new TranscriptReader(0);
  for (const record of latestRecords(Array.isArray(header.messages) ? [header] : log.lines())) {
    const ts = asTime(record.timestamp);
    const text = promptOf(record);
    if (text !== undefined) yield { type: 'goal', ts, text };
    for (const event of transcript.read(record))
      yield { ...event, ts, ...(event.type === 'usage' && { account: parent }) };
    for (const { agentId } of asObjects(record.toolCalls))
      if (typeof agentId === 'string') yield { type: 'gap', conversation: agentId, reason: SUBAGENT_GAP };
  }
}

/** Each message at its fullest. One that a rewind or a compaction has dropped was paid for all the same. */
function latestRecords(lines: Iterable<JsonObject>): Iterable<JsonObject> {
  const records = new Map<unknown, JsonObject>();
  for (const line of lines) {
    for (const record of [line, ...asObjects((asObject(line.$set) ?? line).messages)]) {
      const earlier = records.get(record.id);
      if (asString(record.id))
        records.set(record.id, { ...earlier, ...record, tokens: record.tokens ?? earlier?.tokens });
    }
  }
  return records.values();
}
