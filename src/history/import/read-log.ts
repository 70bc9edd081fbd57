import { statSync } from 'node:fs';
import type { LoggedSession, LogReader } from '../../../protocol/logs.js';
import type { Bookmark } from './bookmarks.js';
import type { LogFile } from './find-logs.js';
import { LogMeter } from './log-meter.js';
import { readLines } from './read-lines.js';
import type { LogReading, ReadOptions } from './reading.js';
import { eventsOf, type LogReaders, OpenLog } from './saved-log.js';

/** Reads a log through the reader that claims it, or else line by line through the bridge that knows its lines. */
export function readLog(file: LogFile, earlier: Bookmark | undefined, options: ReadOptions): LogReading {
  const log = new OpenLog(file.path, file.isNamed, options.maxLineBytes);
  try {
    const claimant = log.claimant(options.readers);
    if (claimant) return readSessions(log, claimant, file, earlier, options);
    return file.mayBeAnything ? emptyReading(file) : readLines(log, file, earlier, options);
  } finally {
    log.close();
  }
}

export function isUnchanged(
  { path, size, modified }: LogFile,
  bookmark: Bookmark | undefined,
  readers: LogReaders,
): boolean {
  if (bookmark?.size !== size || bookmark.modified !== modified) return false;
  const { harness = '', companions } = bookmark;
  return companions === undefined || String(companions) === String(companionTimes(readers.get(harness), path));
}

function readSessions(
  log: OpenLog,
  [harness, reader]: [string, LogReader],
  file: LogFile,
  earlier: Bookmark | undefined,
  options: ReadOptions,
): LogReading {
  const reading = emptyReading(file);
  const companions = companionTimes(reader, file.path);
  const imported = new Set(earlier?.revisions);
  const revisions: string[] = [];
  for (const session of reader.sessions(log)) {
    const revision = session.revision && `${session.id} ${session.revision}`;
    if (revision) revisions.push(revision);
    if ((revision && imported.has(revision)) || isInLiveTotal(session, harness, options)) {
      reading.usage = 'requests';
      continue;
    }
    const meter = new LogMeter(options.prices, Math.max(file.modified, ...companions));
    const conversation = session.hasOtherLiveId ? liveIdOf(session, harness, options) : undefined;
    for (const event of eventsOf(session, conversation)) meter.feed(event, 0);
    options.onCharges(harness, meter.take());
    reading.doubts.set(`${file.path}\n${session.id}`, { from: 0, doubts: meter.doubts });
    if (reading.usage !== 'requests') reading.usage = meter.usage ?? reading.usage;
  }
  options.onProgress(file.size);
  return {
    ...reading,
    bookmark: { ...reading.bookmark, harness, companions, revisions },
    unreadLines: log.tally.malformed + log.tally.oversize,
  };
}

function liveIdOf(session: LoggedSession, harness: string, { liveRuns }: ReadOptions): string | undefined {
  for (const event of session.events()) if (event.type === 'usage') return liveRuns?.conversationOf(harness, event);
  return undefined;
}

function isInLiveTotal(session: LoggedSession, harness: string, { liveRuns }: ReadOptions): boolean {
  if (session.includedIn === undefined) return false;
  const began = [...session.events()].find(({ ts }) => ts !== undefined)?.ts;
  return began !== undefined && liveRuns?.wasRecording(harness, session.includedIn, began) === true;
}

function emptyReading({ size, modified }: LogFile): LogReading {
  const bookmark = { size, modified, offset: 0, fingerprint: '', rewind: { offset: 0 } };
  return { bookmark, doubts: new Map(), unreadLines: 0, usage: undefined };
}

/** An empty file counts as none, because reading a database may leave an empty journal beside it. */
function companionTimes(reader: LogReader | undefined, path: string): number[] {
  return (reader?.companions?.(path) ?? []).map((companion) => {
    const found = statSync(companion, { throwIfNoEntry: false });
    return found && (found.size > 0 || found.isDirectory()) ? found.mtimeMs : 0;
  });
}
