import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../../protocol/json.js';
import type { LoggedSession, SavedLog } from '../../../../protocol/logs.js';
import type { Fork } from '../fork.js';
import { sessionEvents, timeOf } from './session.js';

/** The second of each pair is that of OpenCode 2. A database may have both. */
const SESSION_TABLES = ['session', 'session_v2'];
const MESSAGE_TABLES = ['message', 'session_message'];

export function isSessionDatabase(log: SavedLog): boolean {
  const columnsOf = (table: string): unknown[] =>
    log.query('SELECT name FROM pragma_table_info(?)', table).map(({ name }) => name);
  return present(log, MESSAGE_TABLES).some((table) =>
    ['session_id', 'data'].every((name) => columnsOf(table).includes(name)),
  );
}

export function* databaseSessions(fork: Fork, log: SavedLog): Generator<LoggedSession> {
  const tables = log.tables;
  const rows = present(log, SESSION_TABLES).flatMap((table) => log.query(`SELECT * FROM ${table}`));
  const sessions = new Map(rows.map((row) => [row.id, row]));
  const messages = present(log, MESSAGE_TABLES).map((table) => `SELECT session_id, time_updated FROM ${table}`);
  const changes = log.query(`
    SELECT session_id AS id, count(*) || ' ' || total(time_updated) AS revision
    FROM (${messages.join(' UNION ALL ')}) GROUP BY session_id ORDER BY min(time_updated)`);
  for (const change of changes) {
    const id = String(change.id);
    const { directory, title, parent_id: parentID, time_created: created } = sessions.get(id) ?? {};
    const info = { directory, title, parentID, time: { created } };
    yield {
      id,
      revision: String(change.revision),
      events: () => sessionEvents(fork, info, messagesOf(log, tables, id)),
    };
  }
}

function* messagesOf(log: SavedLog, tables: readonly string[], session: string): Generator<JsonObject> {
  const select = (table: string, owner: string, id: string, order: string): JsonObject[] => {
    const rows = tables.includes(table)
      ? log.query(`SELECT * FROM ${table} WHERE ${owner} = ? ORDER BY ${order}`, id)
      : [];
    return rows.map(({ id, type, data }) => ({ type, ...parseObject(String(data)), id }));
  };
  let readUntil = 0;
  for (const info of select('message', 'session_id', session, 'time_created, id')) {
    readUntil = Math.max(readUntil, timeOf(info, 'completed') ?? timeOf(info, 'created') ?? 0);
    yield { info, parts: select('part', 'message_id', String(info.id), 'id') };
  }
  // The newer table may repeat what the older one has.
  for (const message of select('session_message', 'session_id', session, 'time_created, id'))
    if ((timeOf(message, 'created') ?? 0) > readUntil) yield inOlderShape(message);
}

/** A message of OpenCode 2 holds its own parts, and a compaction has usage as a reply does. */
function inOlderShape(message: JsonObject): JsonObject {
  const { id: modelID, providerID } = asObject(message.model) ?? {};
  const info = { ...message, role: message.tokens ? 'assistant' : message.type, modelID, providerID };
  if (message.type === 'user') return { info, parts: [{ type: 'text', text: message.text }] };
  const parts = asObjects(message.content).map((part) => {
    const state = asObject(part.state) ?? {};
    const output = asObjects(state.content).map(({ text }) => asString(text) ?? '');
    const error = asObject(state.error)?.message;
    return { ...part, tool: part.name, callID: part.id, state: { ...state, output: output.join('\n'), error } };
  });
  return { info, parts: [{ type: 'step-start' }, ...parts] };
}

function present({ tables }: SavedLog, names: string[]): string[] {
  return names.filter((name) => tables.includes(name));
}
