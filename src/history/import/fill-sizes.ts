import { existsSync } from 'node:fs';
import { type Database, patiently } from '../../store/database.js';
import { createSizeWriter } from '../../store/request-sizes.js';
import { readBookmarks, writeBookmarks } from './bookmarks.js';
import { findLogs } from './find-logs.js';
import { readLog } from './read-log.js';
import type { ReadOptions } from './reading.js';

/** Gives their sizes to the requests of logs that were imported without them. It adds no spend. */
export function fillSizes(db: Database, options: Omit<ReadOptions, 'readers' | 'onCharges' | 'onProgress'>): void {
  const writeSizes = db.transaction(createSizeWriter(db));
  for (const [path, bookmark] of readBookmarks(db)) {
    if (bookmark.hasSizes || bookmark.harness === undefined || !existsSync(path)) continue;
    const [file] = findLogs([path]).logs;
    if (file === undefined) continue;
    try {
      readLog(file, undefined, {
        ...options,
        // Only logs of lines were imported without sizes.
        readers: new Map(),
        onCharges: (harness, charges) => patiently(db, () => writeSizes.immediate(harness, charges)),
        onProgress: () => undefined,
      });
      patiently(db, () => writeBookmarks(db, new Map([[path, { ...bookmark, hasSizes: true }]])));
    } catch {
      // The spend of a log that can no longer be read shows as unattributed, and the next call tries again.
    }
  }
}
