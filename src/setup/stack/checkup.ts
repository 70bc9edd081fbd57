import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { diffStack } from './diff.js';
import { openStack } from './manifest.js';
import type { Place } from './place.js';
import { MANIFEST_NAME } from './schemas.js';

export interface StackFinding {
  problem: string;
  /** The command that mends it, or shows how. */
  remedy: string;
}

const SAYINGS = {
  install: 'is not installed',
  update: 'differs from the catalog',
  remove: 'is installed but no longer in the manifest',
  edited: 'has local edits',
  foreign: 'is taken by a skill that aac did not install',
};

/** What is wrong with the project's stack; `undefined` when it has none. Read-only, and it never throws. */
export async function checkStack(place: Place, configuredCatalog?: string): Promise<StackFinding[] | undefined> {
  const path = join(place.project, MANIFEST_NAME);
  if (!existsSync(path)) return undefined;
  try {
    const { manifest, catalog } = await openStack(path, { configured: configuredCatalog });
    const { problems, skills } = diffStack(manifest, catalog, place);
    return [
      ...problems.map((problem) => ({ problem, remedy: 'aac stack validate' })),
      ...skills.flatMap(({ state, skill, target }) => {
        if (state === 'current') return [];
        const remedy = state === 'edited' || state === 'foreign' ? 'aac stack diff' : 'aac stack apply';
        return { problem: `${skill} for ${target} ${SAYINGS[state]}`, remedy };
      }),
    ];
  } catch (error) {
    return [{ problem: (error as Error).message, remedy: 'aac stack validate' }];
  }
}
