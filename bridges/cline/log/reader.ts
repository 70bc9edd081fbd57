import { basename, dirname, join } from 'node:path';
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../protocol/json.js';
import type { LoggedSession, LogReader, SavedLog } from '../../../protocol/logs.js';
import { readHarnessSettings } from '../../kit/harness-settings.js';
import { sessionEvents } from './session.js';
import { taskEvents } from './task.js';

/** Reads a session's messages, and the tasks that the editor's extension and the first CLI kept. */
export const logReader: LogReader = {
  claims: (log) => sessionOf(log) !== undefined,
  companions: (path) => [detailsOf(path)],
  sessions: (log) => [sessionOf(log) ?? []].flat(),
};

function sessionOf({ path, head }: SavedLog): LoggedSession | undefined {
  const details = (): JsonObject => readHarnessSettings(detailsOf(path), parseObject) ?? {};
  if (Array.isArray(head)) {
    const entries = asObjects(head);
    const isTask = entries.some(({ say }) => say === 'api_req_started');
    const id = isTaskFile(path) ? basename(dirname(path)) : String(entries[0]?.ts);
    return isTask ? { id, events: () => taskEvents(entries, details()) } : undefined;
  }
  const document = asObject(head) ?? {};
  const id = asString(document.sessionId);
  if (id === undefined || !Array.isArray(document.messages) || !('updated_at' in document)) return undefined;
  return { id, hasOtherLiveId: true, events: () => sessionEvents(id, asObjects(document.messages), details()) };
}

/** A session's folder has the name of its manifest. */
function detailsOf(path: string): string {
  const folder = dirname(path);
  return join(folder, isTaskFile(path) ? 'task_metadata.json' : `${basename(folder)}.json`);
}

function isTaskFile(path: string): boolean {
  return basename(path).startsWith('ui_messages.');
}
