import { realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseObject } from '../../../../protocol/json.js';
import { SetupError } from '../../../system/setup-error.js';
import { INPUT_LIMITS } from '../../../system/text/input-limits.js';
import { readText } from '../../../system/text/read-text.js';
import { sha256 } from '../../changes/plan.js';
import type { SkillsById } from '../policy.js';
import { SKILL_ID } from '../schemas.js';
import { compareText, LIMITS, SKILL_FILE, type Skill } from '../skill.js';
import { skillFrom } from './metadata.js';

export interface Refusal {
  id: string;
  reason: string;
}

export interface Listing {
  skills: Skill[];
  refused: Refusal[];
  /** By skill, a hash of its files. An index has none. */
  contents?: Map<string, string>;
}

export interface Catalog {
  /** The folder that skills' paths start from. */
  root: string;
  /** Of the content, whatever its order and wherever it lies. */
  digest: string;
  /** Sorted by ID. */
  skills: readonly Skill[];
  byId: SkillsById;
  refused: readonly Refusal[];
}

/** Reads a folder of skills or a JSONL index. Nothing in it is run. */
export async function loadCatalog(path: string): Promise<Catalog> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new SetupError(`there is no catalog at ${path}; name a folder of skills or a JSONL index`);
  if (!found.isDirectory()) return catalogOf(realpathSync(dirname(path)), readIndex(path));
  const { readFolderCatalog } = await import('./folder.js');
  const root = realpathSync(path);
  return catalogOf(root, readFolderCatalog(root));
}

export function catalogOf(root: string, listing: Listing): Catalog {
  const refused = [...listing.refused];
  const byId = new Map<string, Skill>();
  const ambiguous = new Set<string>();
  for (const skill of [...listing.skills].sort((a, b) => compareText(a.id, b.id))) {
    const twin = byId.get(skill.id);
    const reason = refusalOf(skill);
    if (reason) refused.push({ id: skill.id, reason });
    else if (twin && JSON.stringify(twin) !== JSON.stringify(skill)) ambiguous.add(skill.id);
    else byId.set(skill.id, skill);
  }
  for (const id of ambiguous) {
    byId.delete(id);
    refused.push({ id, reason: 'two different skills have this ID' });
  }
  const skills = [...byId.values()];
  const digest = sha256(JSON.stringify([skills, skills.flatMap(({ id }) => listing.contents?.get(id) ?? [])]));
  refused.sort((a, b) => compareText(a.id, b.id) || compareText(a.reason, b.reason));
  return { root, digest, skills, byId, refused };
}

/** Why an ID names no usable skill. */
export function whyMissing(catalog: Catalog, id: string): string {
  const refusal = catalog.refused.find((each) => each.id === id);
  return refusal ? `${id} is refused: ${refusal.reason}` : `${id} is not in the catalog`;
}

function refusalOf({ id, bytes }: Skill): string | undefined {
  if (!SKILL_ID.test(id)) return 'its ID is not a plain folder name';
  if ((bytes ?? 0) > LIMITS.skillFileBytes) return `its ${SKILL_FILE} is over ${LIMITS.skillFileBytes} bytes`;
  return undefined;
}

function readIndex(path: string): Listing {
  const skills: Skill[] = [];
  const lines = readText(path, undefined, INPUT_LIMITS.skillIndex).split(/\r\n?|\n/);
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const fields = parseObject(line.trim());
    if (typeof fields?.id !== 'string') {
      throw new SetupError(`${path}, line ${index + 1}: expected one JSON object with an "id"`);
    }
    skills.push(skillFrom(fields.id, fields));
  }
  if (skills.length === 0) throw new SetupError(`${path} lists no skill`);
  return { skills, refused: [] };
}
