import { lstatSync } from 'node:fs';
import { join, sep } from 'node:path';
import { readContent } from '../changes/files.js';
import { hashOf } from '../changes/plan.js';
import { type WrittenFile, writtenFiles } from '../changes/record.js';
import { listFiles } from './catalog/skill-files.js';

/** A skill's folder that aac wrote. */
export interface Installed {
  target: string;
  skill: string;
  folder: string;
  files: WrittenFile[];
}

export function noteFor(target: string, skill: string, pathInSkill: string): string {
  return `${target}/${skill}/${pathInSkill}`;
}

/** By folder, for one stack or for all. */
export function installedSkills(data: string, owner?: string): Map<string, Installed> {
  const byFolder = new Map<string, Installed>();
  for (const file of writtenFiles(data, owner).filter((each) => each.owner.startsWith('stack:'))) {
    const [target = '', skill = '', ...inside] = (file.note ?? '').split('/');
    const folder = file.path.slice(0, -inside.join(sep).length - 1);
    const installed = byFolder.get(folder) ?? { target, skill, folder, files: [] };
    installed.files.push(file);
    byFolder.set(folder, installed);
  }
  return byFolder;
}

/** The files that were changed, added or deleted since aac wrote them. Deleting all of them is not an edit. */
export function localEdits({ folder, files }: Installed): string[] {
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) return [folder];
  const present = listFiles(folder).map((path) => join(folder, path));
  if (present.length === 0) return [];
  const added = present.filter((path) => !files.some((file) => file.path === path));
  const isIntact = ({ path, hash }: WrittenFile): boolean =>
    present.includes(path) && lstatSync(path).isFile() && hashOf(readContent(path)) === hash;
  return [...files.filter((file) => !isIntact(file)).map(({ path }) => path), ...added];
}
