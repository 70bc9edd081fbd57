import { lstatSync, mkdirSync, mkdtempSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { KEPT } from '../saved/task-folder.js';
import { pathText } from './files/disk.js';

/** Copies work that cannot be part of a result into a new folder that outlasts the task. Gives that folder. */
export async function keepAside(taskFolder: string, root: string, paths: readonly string[]): Promise<string> {
  mkdirSync(join(taskFolder, KEPT), { recursive: true, mode: 0o700 });
  const place = mkdtempSync(join(taskFolder, KEPT, 'attempt-'));
  const filter = (source: string): boolean => {
    const stats = lstatSync(source);
    return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
  };
  for (const path of paths.map(pathText).filter((each) => lstatSync(join(root, each), { throwIfNoEntry: false })))
    await cp(join(root, path), join(place, path), { recursive: true, verbatimSymlinks: true, filter });
  return place;
}
