import { existsSync } from 'node:fs';
import { HARNESS_BRIDGES } from '../../bridges/index.js';
import { IMPORT_SCHEMA } from '../history/import/bookmarks.js';
import { type ImportResult, importLogs } from '../history/import/import-logs.js';
import { loadLogReaders } from '../history/import/saved-log.js';
import { priceSources } from '../runs/context.js';
import type { LoadedSettings } from '../settings/loaded.js';
import { openDatabase } from '../store/database.js';
import { messageOf } from '../system/setup-error.js';
import { plainLine } from '../system/text/plain-text.js';
import { note } from './output.js';

export const LOGGING_BRIDGES = HARNESS_BRIDGES.filter((bridge) => bridge.logFolders);

export function usualLogFolders(): string[] {
  return [...new Set(LOGGING_BRIDGES.flatMap((bridge) => bridge.logFolders?.(process.env) ?? []))];
}

/** Imports what is new below these paths, with a progress bar on a terminal, and names each log that fails. */
export async function readLogs(
  { home, settings }: LoadedSettings,
  paths: readonly string[],
  reread = false,
): Promise<ImportResult> {
  const readers = await loadLogReaders(LOGGING_BRIDGES);
  const db = openDatabase(home, IMPORT_SCHEMA);
  const bar = process.stderr.isTTY ? await progressBar() : undefined;
  let result: ImportResult;
  try {
    result = importLogs(db, {
      paths: paths.filter((path) => existsSync(path)),
      bridges: LOGGING_BRIDGES,
      readers,
      prices: priceSources(settings, home),
      maxLineBytes: settings.runtime.max_line_bytes,
      reread,
      onProgress: bar?.show,
    });
  } finally {
    bar?.close();
    db.close();
  }
  for (const { path, error } of result.failures) note(plainLine(`cannot import ${path}: ${error}`));
  return result;
}

/** Brings the store up to date for a command that then reads it. If that fails, what is stored is still worth showing. */
export async function catchUp(loaded: LoadedSettings): Promise<void> {
  const folders = usualLogFolders().filter((path) => existsSync(path));
  if (folders.length === 0) return;
  await readLogs(loaded, folders).catch((error) => note(`warning: new logs are left out: ${messageOf(error)}`));
}

async function progressBar(): Promise<{ show(done: number, all: number): void; close(): void }> {
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = 'Importing {bar} {percentage}%  {value} of {total} MB';
  // With line wrapping left alone, an interrupted import leaves the terminal as it was.
  const bar = new SingleBar({ format, barsize: 30, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
  let isStarted = false;
  return {
    show(done, all) {
      if (!isStarted) bar.start(Math.ceil(all / 1e6), 0);
      isStarted = true;
      bar.update(Math.floor(done / 1e6));
    },
    close: () => bar.stop(),
  };
}
