import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { readContent } from '../changes/files.js';
import { findJournal } from '../changes/journal.js';
import { type FileChange, hashOf } from '../changes/plan.js';
import type { Catalog } from './catalog/catalog.js';
import { filesOf, listFiles, type SkillFile } from './catalog/skill-files.js';
import { type Installed, installedSkills, localEdits, noteFor } from './installed.js';
import { ownerOf, type Place, skillFolders } from './place.js';
import type { Manifest, Operation } from './schemas.js';
import { skillsOf, validateStack } from './validate.js';

interface Slot {
  target: string;
  skill: string;
  folder: string;
}

export interface Difference extends Slot {
  /** `edited`: aac's own, with local edits. `foreign`: someone else's, and not the same as the catalog's. */
  state: Operation['action'] | 'current' | 'edited' | 'foreign';
  /** The files that differ. */
  paths: string[];
  changes: FileChange[];
}

export interface StackDiff {
  in_step: boolean;
  problems: string[];
  skills: Omit<Difference, 'changes'>[];
}

/** What the manifest wants against what is installed, without any file's content. Read-only. */
export function diffStack(manifest: Manifest, catalog: Catalog, place: Place): StackDiff {
  const { problems, warnings } = validateStack(manifest, catalog, place);
  const isInterrupted = findJournal(place.data) !== undefined;
  if (isInterrupted) problems.push('an earlier change is unfinished; run `aac recover`');
  const compared = warnings.length === 0 && !isInterrupted ? differences(manifest, catalog, place) : [];
  const skills = compared.map(({ changes: _, ...difference }) => difference);
  const faults = [...problems, ...warnings];
  return { in_step: faults.length === 0 && skills.every(({ state }) => state === 'current'), problems: faults, skills };
}

export function differences(manifest: Manifest, catalog: Catalog, place: Place): Difference[] {
  const own = installedSkills(place.data, ownerOf(place, manifest.scope));
  const byFolder = new Map<string, Difference>();
  for (const skill of skillsOf(manifest, catalog)) {
    const files = filesOf(catalog.root, skill);
    for (const target of [...manifest.targets].sort()) {
      const folder = join(skillFolders(place, target, manifest.scope)[0] ?? '', skill.id);
      if (!byFolder.has(folder))
        byFolder.set(folder, compare({ target, skill: skill.id, folder }, files, own.get(folder)));
    }
  }
  for (const installed of own.values()) {
    const { target, skill, folder } = installed;
    if (!byFolder.has(folder)) byFolder.set(folder, compare({ target, skill, folder }, [], installed));
  }
  return [...byFolder.values()];
}

function compare(slot: Slot, wanted: readonly SkillFile[], installed: Installed | undefined): Difference {
  const found = lstatSync(slot.folder, { throwIfNoEntry: false });
  const isTaken = found !== undefined && (!found.isDirectory() || listFiles(slot.folder).length > 0);
  if (isTaken && !installed) {
    const paths = wanted
      .filter(({ path, content }) => found.isFile() || !readContent(join(slot.folder, path))?.equals(content))
      .map(({ path }) => join(slot.folder, path));
    return { ...slot, state: paths.length > 0 ? 'foreign' : 'current', paths, changes: [] };
  }
  const edits = installed ? localEdits(installed) : [];
  if (edits.length > 0) return { ...slot, state: 'edited', paths: edits, changes: [] };
  const changes = changesFor(slot, wanted, installed);
  const paths = changes.filter(({ before, after }) => hashOf(before) !== hashOf(after)).map(({ path }) => path);
  const action = wanted.length === 0 ? 'remove' : isTaken ? 'update' : 'install';
  return { ...slot, state: paths.length > 0 ? action : 'current', paths, changes };
}

function changesFor(slot: Slot, wanted: readonly SkillFile[], installed: Installed | undefined): FileChange[] {
  const writes = wanted.map(({ path, content, executable }) => ({
    path: join(slot.folder, path),
    after: content,
    mode: executable ? 0o755 : 0o644,
    note: noteFor(slot.target, slot.skill, path),
  }));
  const deletions = (installed?.files ?? [])
    .filter((file) => !writes.some(({ path }) => path === file.path))
    .map(({ path }) => ({ path, after: null }));
  return [...deletions, ...writes].map((change) => ({ ...change, before: readContent(change.path) }));
}
