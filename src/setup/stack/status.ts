import { basename, join } from 'node:path';
import { readText } from '../../system/text/read-text.js';
import { describeSkill, findSkillFolders } from './catalog/folder.js';
import { type Installed, installedSkills, localEdits } from './installed.js';
import { type Place, type Scope, skillFolders, targetNames } from './place.js';
import { SCOPES } from './schemas.js';
import { SKILL_FILE, tokensPerRequest } from './skill.js';

export interface InstalledSkill {
  id: string;
  scope: Scope;
  folder: string;
  origin: 'aac' | 'aac, edited' | 'other';
  /** An estimate; null when its SKILL.md cannot be read. */
  tokens_per_request: number | null;
}

export interface HarnessStatus {
  harness: string;
  skills: InstalledSkill[];
  tokens_per_request: number;
}

/** The skills in each harness's folders, whoever put them there. */
export function stackStatus(place: Place): HarnessStatus[] {
  const own = installedSkills(place.data);
  return targetNames(place).map((harness) => {
    // In the home folder both scopes are the same folders.
    const scopes = new Map(
      SCOPES.flatMap((scope) => skillFolders(place, harness, scope).map((root) => [root, scope] as const)),
    );
    const skills = [...scopes].flatMap(([root, scope]) =>
      findSkillFolders(root).map((path) => describe(join(root, path), scope, own.get(join(root, path)))),
    );
    return {
      harness,
      skills,
      tokens_per_request: skills.reduce((sum, each) => sum + (each.tokens_per_request ?? 0), 0),
    };
  });
}

function describe(folder: string, scope: Scope, installed: Installed | undefined): InstalledSkill {
  const origin = !installed ? 'other' : localEdits(installed).length > 0 ? 'aac, edited' : 'aac';
  return { id: basename(folder), scope, folder, origin, tokens_per_request: tokensOf(folder) };
}

function tokensOf(folder: string): number | null {
  try {
    return tokensPerRequest(describeSkill(basename(folder), readText(join(folder, SKILL_FILE))));
  } catch {
    return null;
  }
}
