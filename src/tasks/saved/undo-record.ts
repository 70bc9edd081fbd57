import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { writeAtomically } from '../../system/write-atomically.js';
import type { Edit } from '../workspaces/files/edits.js';
import { storedIds, taskFolder, UNDO } from './task-folder.js';

/** A record holds whole files, private ones too, so it does not stay for ever. */
export const UNDO_DAYS = 30;

/** What an applied result did to a folder. It needs no repository. */
export interface UndoRecord {
  root: string;
  edits: Edit[];
}

export function saveUndo(home: string, id: string, record: UndoRecord): void {
  writeAtomically(undoFile(home, id), serialize(record));
  for (const { task, at } of listUndoable(home)) if (Date.now() - at > UNDO_DAYS * 86_400_000) dropUndo(home, task);
}

export function readUndo(home: string, id: string): UndoRecord | undefined {
  return existsSync(undoFile(home, id)) ? (deserialize(readFileSync(undoFile(home, id))) as UndoRecord) : undefined;
}

export function dropUndo(home: string, id: string): void {
  rmSync(undoFile(home, id), { force: true });
}

/** The tasks that have a record, the one that was applied last first. */
export function listUndoable(home: string): { task: string; at: number }[] {
  return storedIds(home)
    .flatMap((task) => {
      const stats = statSync(undoFile(home, task), { throwIfNoEntry: false });
      return stats ? { task, at: stats.mtimeMs } : [];
    })
    .sort((a, b) => b.at - a.at);
}

function undoFile(home: string, id: string): string {
  return join(taskFolder(home, id), UNDO);
}
