import type { Bridge } from '../../../protocol/bridge.js';
import type { Addition } from '../../../protocol/install.js';
import { packageFile } from '../../system/package/paths.js';
import { messageOf } from '../../system/setup-error.js';
import type { FileChange } from '../changes/plan.js';
import { exactUndo, type WrittenFile, writtenFiles } from '../changes/record.js';
import { draftFile, nameOf, noteOf } from './draft.js';
import { type InstallTarget, programsFor } from './install-target.js';

/** What is to change for one harness. */
export interface HarnessPlan {
  harness: string;
  changes: FileChange[];
  /** What its files lack now. */
  missing: Addition[];
  notes: string[];
  /** Why its hooks will not run. */
  obstacle?: string;
  /** Why files of it are left alone. */
  error?: string;
}

/** All of a harness's files change, or none. It writes nothing and never rejects. */
export async function planInstall(target: InstallTarget, bridge: Bridge): Promise<HarnessPlan> {
  const harness = bridge.name;
  const records = recordsOf(target, harness);
  const draft = (file: string, additions: readonly Addition[]): ReturnType<typeof draftFile> =>
    draftFile(
      harness,
      file,
      additions,
      records.find(({ path }) => path === file),
    );
  try {
    const installer = await bridge.installer?.();
    const {
      additions: planned = [],
      notes = [],
      obstacle,
    } = (await installer?.plan({
      ...target,
      programs: programsFor(harness),
      builtFile: (name) => packageFile(`dist/${name}`),
      preview: (file, wanted) => draft(file, wanted).text,
    })) ?? {};
    // A harness that cannot be asked just now keeps the trust that it was given.
    const keepsTrust = obstacle !== undefined && !planned.some(isTrust);
    const earlier = keepsTrust ? records.flatMap((record) => noteOf(record).made.filter(isTrust)) : [];
    const additions = [...planned, ...earlier];
    const files = new Set([...additions.map(({ file }) => file), ...records.map(({ path }) => path)]);
    const drafts = [...files].map((file) =>
      draft(
        file,
        additions.filter((addition) => addition.file === file),
      ),
    );
    const taken = drafts.flatMap((each) => each.taken);
    const takenHook = taken.find(({ purpose }) => purpose === 'hooks');
    return {
      harness,
      changes: drafts.map(({ change }) => change),
      missing: drafts.flatMap(({ added }) => added),
      notes: [...notes, ...taken.map((addition) => `${nameOf(addition)} is your own, so it stays.`)],
      obstacle: obstacle ?? (takenHook && `${nameOf(takenHook)} is not aac's`),
    };
  } catch (error) {
    return { harness, changes: [], missing: [], notes: [], error: messageOf(error) };
  }
}

/** Goes by the record alone, so it works for a harness whose bridge is gone. */
export function planUninstall(target: InstallTarget, harness: string): HarnessPlan {
  const plan: HarnessPlan = { harness, changes: [], missing: [], notes: [] };
  for (const record of recordsOf(target, harness)) {
    try {
      const exact = exactUndo(target.data, record);
      const { change, lost } = exact ? { change: exact, lost: [] } : draftFile(harness, record.path, [], record);
      plan.changes.push(change);
      plan.notes.push(...lost.map((addition) => `${nameOf(addition)} was edited, so what is left of it stays.`));
    } catch (error) {
      plan.error = messageOf(error);
    }
  }
  return plan;
}

export function installedHarnesses({ data, owner }: InstallTarget): string[] {
  return [...new Set(writtenFiles(data, owner).map((file) => noteOf(file).harness))];
}

export function recordsOf({ data, owner }: InstallTarget, harness: string): WrittenFile[] {
  return writtenFiles(data, owner).filter((file) => noteOf(file).harness === harness);
}

function isTrust({ purpose }: Addition): boolean {
  return purpose === 'trust';
}
