import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asObject, asObjects, type JsonObject, parseObject } from '../../../../protocol/json.js';
import type { LoggedSession, LogReader, SavedLog } from '../../../../protocol/logs.js';
import { readHarnessSettings } from '../../harness-settings.js';
import { entriesOf } from '../../log-places.js';
import { type Fork, isKiloLine, KILO } from '../fork.js';
import { databaseSessions, isSessionDatabase } from './database.js';
import { sessionEvents } from './session.js';

/** Reads the database, the output of `export`, and the `storage` folder of the versions that had no database. */
export function logReader(fork: Fork): LogReader {
  return {
    claims: (log) =>
      (isSessionDatabase(log) || fileSession(fork, log) !== undefined) && isKilos(log) === (fork === KILO),
    companions(path) {
      if (!path.endsWith('.json')) return [`${path}-wal`];
      const folder = join(storageOf(path), 'message', basename(path, '.json'));
      return [folder, ...entriesOf(folder).slice(-1)];
    },
    sessions(log) {
      const session = fileSession(fork, log);
      return session ? [session] : databaseSessions(fork, log);
    },
  };
}

function isKilos({ path, head, tables }: SavedLog): boolean {
  const parts = asObjects(asObject(head)?.messages).flatMap((message) => asObjects(message.parts));
  return (
    tables.some((name) => name.startsWith(KILO.name)) ||
    [basename(path), basename(dirname(storageOf(path)))].some((name) => name.startsWith(KILO.name)) ||
    parts.some((part) => part.type === 'step-finish' && isKiloLine({ type: 'step_finish', part }))
  );
}

function fileSession(fork: Fork, { path, head, isNamed }: SavedLog): LoggedSession | undefined {
  const document = asObject(head) ?? {};
  const storage = storageOf(path);
  const session = (id: unknown, info: JsonObject, messages: () => Iterable<JsonObject>): LoggedSession => ({
    id: String(id),
    events: () => sessionEvents(fork, info, messages()),
  });
  const withParts = (info: JsonObject): JsonObject => ({ info, parts: objectsIn(join(storage, 'part'), info.id) });
  const exported = asObject(document.info);
  if (exported && isSessionInfo(exported)) return session(exported.id, exported, () => asObjects(document.messages));
  if (isSessionInfo(document))
    return session(document.id, document, () => objectsIn(join(storage, 'message'), document.id).map(withParts));
  // A reply is read with its session, unless it has come without that.
  const isReply = document.role === 'assistant' && typeof document.sessionID === 'string' && 'modelID' in document;
  const isAlone = isReply && (isNamed || !existsSync(join(storage, 'session')));
  return isAlone ? session(document.sessionID, {}, () => [withParts(document)]) : undefined;
}

function isSessionInfo(value: JsonObject): boolean {
  return typeof value.id === 'string' && 'projectID' in value && 'title' in value && 'time' in value;
}

/** Sessions, messages and parts are each two folders down, as in `storage/session/PROJECT/SESSION.json`. */
function storageOf(path: string): string {
  return join(path, '..', '..', '..');
}

function objectsIn(folder: string, owner: unknown): JsonObject[] {
  const paths = entriesOf(join(folder, basename(String(owner))));
  return asObjects(paths.map((path) => readHarnessSettings(path, parseObject)));
}
